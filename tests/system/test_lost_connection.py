SCRIPT = """
from django.db import close_old_connections, connection
from cases import access, casework
manager, case = User.objects.get(), casework.open_case(None, reference="FVC-1")
access.get_case(manager, case.pk, "see")
assert connection.is_usable()
pid = connection.connection.info.backend_pid
connection.copy().cursor().execute("SELECT pg_terminate_backend(%s, 60000)", [pid])
close_old_connections()
print(access.get_case(manager, case.pk, "see").reference)
"""


def test_a_connection_that_the_server_has_just_ended_is_replaced(make_site, postgres):
    site = make_site(DATABASE_URL=postgres.url)
    site.manager_token()
    done = site.command("shell", "-v0", "-c", SCRIPT)
    assert done.stdout.strip() == "FVC-1", done.stderr
