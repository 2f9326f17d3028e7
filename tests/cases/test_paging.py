import pytest

from cases.models.case import Case
from cases.paging import Paginator


@pytest.mark.django_db
@pytest.mark.parametrize(("cases", "pages"), [(0, 1), (2, 1), (3, 1), (4, 2), (7, 3)])
def test_only_a_list_longer_than_a_page_is_counted(django_assert_num_queries, cases, pages):
    Case.objects.bulk_create(Case(reference=str(n)) for n in range(cases))
    paginator = Paginator(Case.objects.all(), 3)
    with django_assert_num_queries(1 if pages == 1 else 2):
        page = paginator.get_page(None)
        assert (len(page), paginator.count, paginator.num_pages) == (min(cases, 3), cases, pages)
    assert page.has_next() == (pages > 1)
    assert paginator.get_page("99").number == pages
