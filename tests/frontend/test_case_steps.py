import re

from cases import casework, recordings


def progress(client, case):
    """The steps shown as done, and the one offered next."""
    page = client.get(f"/cases/{case.pk}/").text
    done = re.findall(r'>([\w-]+)<span class="unseen"> \(done\)', page)
    return done, re.findall(r"Next: (\w+)", page)


def test_the_steps_follow_this_case_alone(client, analyst, case, questioned, known, population):
    client.force_login(analyst)
    assert progress(client, case) == (["Propositions", "Recordings", "Population"], ["Comparison"])
    recordings.withdraw(analyst, known, reason="The wrong interview")
    assert progress(client, case) == (["Propositions", "Population"], ["Recordings"])
    for kind in ("comparison", "disputed"):
        assert progress(client, casework.open_case(analyst, reference="B", kind=kind)) == ([], [])


def test_the_list_of_cases_names_each_team(client, manager, case, reviewer):
    casework.open_case(None, reference="Unassigned")
    client.force_login(manager)
    page = client.get("/").text
    assert "<td>Analyst, Reviewer</td>" in page
    assert page.count("Nobody yet") == 1
