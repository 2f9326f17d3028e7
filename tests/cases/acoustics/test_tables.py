import io

import pytest

from analysis.errors import Refusal
from cases.acoustics import tables
from tests.fixtures.lab import run_jobs


def uploaded(analyst, case, text):
    file = io.BytesIO(text.encode())
    table = tables.upload_table(
        analyst, case, file, filename="t.csv", name="Ours", origin="A test."
    )
    run_jobs()
    table.refresh_from_db()
    return table


def test_a_table_counts_only_once_it_is_confirmed(client, analyst, case, measurement):
    table = uploaded(analyst, case, "measure,mean,sd\nf0.median_hz,400,10\n")
    client.force_login(analyst)
    assert "Use this table" in client.get(f"/acoustics/tables/{table.pk}/").text
    address = f"/cases/{case.pk}/acoustics/?table={table.pk}"
    assert "unusually low" not in client.get(address).text
    tables.use_table(analyst, table, in_use=True)
    assert "both are unusually low" in client.get(address).text


def test_one_bad_row_stops_the_whole_table(analyst, case):
    table = uploaded(analyst, case, "measure,mean,sd\nf0.median_hz,110,10\nheight,180,7\n")
    assert "row 3" in table.result["problems"][0]
    with pytest.raises(Refusal, match="no problems"):
        tables.use_table(analyst, table, in_use=True)
