import io
from dataclasses import asdict

from analysis.audio.wav import wav_bytes
from analysis.cache import digest
from analysis.lineup.samples import cut_samples
from cases import audit, storage
from cases.jobs.runner import Work
from cases.models.lineup import LineupCut


def run(work: Work) -> None:
    cut = LineupCut.objects.get(pk=work.arguments["cut"])
    lineup, voices = cut.lineup, list(cut.voices.select_related("recording"))
    sources = [
        lineup.suspect.source(),
        *(foil.recording.source(foil.channel) for foil in voices[1:]),
    ]
    from_s = [voice.from_s for voice in voices]
    sounds, cutting = cut_samples(sources, from_s, lineup.seconds, work.runtime(with_model=False))
    cut.result = asdict(cutting)
    with work.commit():
        for voice, sound in zip(voices, sounds, strict=True):
            voice.sha256 = storage.store(io.BytesIO(wav_bytes(sound))).sha256
            voice.save(update_fields=["sha256"])
        cut.save(update_fields=["result"])
        audit.record(
            None,
            "lineup.store",
            f"cut the samples of set {cut.number} of line-up {lineup.number}",
            case=lineup.case,
            samples_sha256=digest([voice.sha256 for voice in voices]),
        )
