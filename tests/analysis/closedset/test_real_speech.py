from dataclasses import replace

import numpy as np
import soundfile

from analysis.closedset.evaluate import evaluate
from analysis.closedset.request import Request
from analysis.closedset.scene import Marks
from analysis.criteria import select
from analysis.manifest import read_manifest
from analysis.sources import Source
from analysis.spans import Span


def test_the_speaker_model_joins_in_and_notices_a_stranger(
    shared, speaker_model, runtime, tmp_path
):
    men = select(read_manifest(shared / "speech" / "manifest.csv").checked(), ["sex=M"])
    files = list({member.speaker: member.source.path for member in men}.values())[:3]
    speech = [soundfile.read(file, frames=20 * 16000)[0] for file in files]
    soundfile.write(tmp_path / "three.wav", np.concatenate(speech), 16000)
    marks = Marks(
        Source.of(tmp_path / "three.wav"),
        {"A": [Span(0, 16)], "B": [Span(20, 36)]},
        disputed=[Span(start_s, start_s + 3.5) for start_s in (16, 36, 56)],
    )
    outcome = evaluate(Request([marks], "Two men."), replace(runtime, speaker_model=speaker_model))
    by_a, by_b, by_stranger = outcome.results
    assert outcome.provenance.systems == ["published", "detailed", "embedding"]
    assert by_a.log10_lr > 0 > by_b.log10_lr and not by_a.caveats + by_b.caveats
    assert [caveat.code for caveat in by_stranger.caveats] == ["unlike_candidates"]
    assert {caveat.code for caveat in outcome.caveats} == {"turn_divided"}
