import io
import json

import pytest
from django.core.management import CommandError, call_command


def metrics(path, *options):
    out = io.StringIO()
    call_command("metrics", path, *options, stdout=out)
    return out.getvalue()


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "trials.csv"
    path.write_text("Same speaker;log10 LR\r\nTRUE;0,47712\r\nFALSE;-0,47712\r\n", "utf-8-sig")
    result = json.loads(metrics(path, "--json"))
    assert (result["cllr"], result["cllr_min"], result["eer"]) == pytest.approx((0.415, 0, 0), 1e-3)
    assert "Cllr      0.415" in metrics(path)


@pytest.mark.parametrize(
    ("rows", "cause"), [("1,2\n1,3\n", "no different-speaker"), ("1,2\n0,high\n", "row 3")]
)
def test_a_table_that_cannot_be_measured_is_refused(tmp_path, rows, cause):
    path = tmp_path / "trials.csv"
    path.write_text("same_speaker,log10_lr\n" + rows)
    with pytest.raises(CommandError, match=cause):
        metrics(path)
