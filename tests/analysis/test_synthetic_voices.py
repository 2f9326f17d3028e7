import csv

import numpy as np
import soundfile

from analysis.synthetic import RATE_HZ, record, record_all, voice, write_corpus


def test_a_voice_and_session_give_the_same_samples_every_time():
    first, second = (record(voice(3), 1, seconds=2) for _ in range(2))
    assert np.array_equal(first.samples, second.samples)


def test_sessions_say_other_things_at_the_times_given():
    first, second = record_all([(voice(3), 1), (voice(3), 2)], seconds=6)
    assert first.transcript != second.transcript
    span, _ = first.sentences[0]
    start, end = (round(time_s * RATE_HZ) for time_s in span)
    assert first.samples[start:end].std() > 10 * first.samples[: start - 64].std()


def test_the_manifest_lists_every_session_of_every_speaker(tmp_path):
    manifest = write_corpus(tmp_path, speakers=3, sessions=2, seconds=2, seed=0, sex="F")
    rows = list(csv.DictReader(manifest.read_text().splitlines()))
    assert len({(row["speaker"], row["session"]) for row in rows}) == 6
    assert {row["sex"] for row in rows} == {"F"}
    assert all(soundfile.info(tmp_path / row["file"]).duration >= 2 for row in rows)
