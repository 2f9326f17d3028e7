from datetime import timedelta

from django.db import connection
from django.utils import timezone

from cases import casework
from cases.compiled import compiled
from cases.models.case import Assignment, Case


@compiled
def opened(reference, creator_id, since):
    return Case.objects.filter(reference=reference, created_by=creator_id, created_at__gte=since)


def yesterday():
    return timezone.now() - timedelta(days=1)


def test_each_call_uses_its_own_values(analyst, stranger):
    ours = casework.open_case(analyst, reference="A")
    theirs = casework.open_case(stranger, reference="100% 'B'")
    for _ in range(3):
        assert opened("A", analyst.pk, yesterday()) == [ours]
        assert opened("100% 'B'", stranger.pk, yesterday()) == [theirs]
        assert opened("A", stranger.pk, yesterday()) == []
        assert opened("A", analyst.pk, ours.created_at + timedelta(microseconds=1)) == []


def test_the_queryset_is_built_once_but_the_database_is_asked_each_time(case, analyst):
    built = []

    @compiled
    def team(case_id):
        built.append(case_id)
        return Assignment.objects.filter(case=case_id).select_related("user")

    assert [member.user for member in team(case.pk)] == [analyst]
    casework.assign(None, case, analyst, None)
    assert team(case.pk) == []
    assert len(built) == 1


def test_none_means_null(case, analyst):
    by_system = casework.open_case(None, reference=case.reference)
    assert opened(case.reference, analyst.pk, yesterday()) == [case]
    assert opened(case.reference, None, yesterday()) == [by_system]


def test_values_that_no_placeholder_can_take_get_the_usual_answer(case, analyst):
    assert compiled(lambda pk: Case.objects.filter(pk=pk))(10**30) == []
    assert opened(case.reference, analyst, yesterday()) == [case]


def test_it_outlives_a_lost_connection(committing_db, case, analyst):
    assert opened(case.reference, analyst.pk, yesterday()) == [case]
    connection.close()
    assert opened(case.reference, analyst.pk, yesterday()) == [case]


@compiled
def among(ids):
    return Case.objects.filter(pk__in=ids).exclude(title__contains="100%s").order_by("pk")


def test_tuples_of_any_length_and_constants_with_a_percent_sign(db):
    one, two, left_out = (
        casework.open_case(None, reference="A", title=title) for title in ("", "100", "a 100%s b")
    )
    assert among((one.pk, two.pk)) == [one, two]
    assert among((two.pk, left_out.pk)) == [two]
    assert among((one.pk,)) == [one]
    assert among(()) == []
    assert among(tuple(range(one.pk, one.pk + 500))) == [one, two]


def test_rows_equal_those_of_the_plain_queryset(case):
    (found,) = among((case.pk,))
    assert vars(found) | {"_state": None} == vars(Case.objects.get()) | {"_state": None}
