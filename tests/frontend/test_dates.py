from datetime import UTC, datetime

from django.template import Context, Template
from django.utils import timezone


def test_the_quick_date_filters_print_what_djangos_does_in_the_labs_zone():
    late = datetime(2027, 3, 8, 23, 30, 5, tzinfo=UTC)
    context = Context({"at": late, "due": late.date(), "none": None})
    ours = Template("{{ at|day }}/{{ due|day }}/{{ none|day }}/{{ at|to_the_second }}")
    djangos = Template('{{ at|date }}/{{ due }}//{{ at|date:"j M Y, H:i:s" }}')
    with timezone.override("Asia/Tokyo"):
        assert ours.render(context) == djangos.render(context)
        assert ours.render(context).endswith("9 Mar 2027, 08:30:05")
