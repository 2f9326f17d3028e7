from pathlib import Path

import pytest

from analysis.comparison.declarations import not_validated_for
from analysis.comparison.settings import Declared
from analysis.sources import Member, Source

SPELLINGS = {
    "iso": ("2020-03-14", "2020-09-14", "2028-03-14"),
    "day first": ("14/03/2020", "14/09/2020", "14/03/2028"),
    "month name": ("14 Mar 2020", "14 Sep 2020", "14 Mar 2028"),
    "compact": ("20200314", "20200914", "20280314"),
    "spreadsheet serial": ("43904", "44088", "46826"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_lapse_that_the_population_lacks_is_noticed_however_its_dates_are_spelt(spelling):
    def codes(*dates):
        source = Source(Path(), "", "")
        members = [Member(source, "007", date, None, {"date": date}) for date in dates]
        exhibits = {"call": Declared(date="2015-01-01"), "interview": Declared(date="2021-01-01")}
        return [caveat.code for caveat in not_validated_for(exhibits, members)]

    first, months_later, years_later = SPELLINGS[spelling]
    assert "time_not_validated" in codes(first, months_later)
    assert "time_not_validated" not in codes(first, years_later)
