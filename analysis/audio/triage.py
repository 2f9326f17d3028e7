"""A recording's triage sheet, in one pass and in the same memory however long it is."""

from dataclasses import dataclass

from analysis.audio import findings as judge
from analysis.audio.decode import ChannelDifference, checked_channel, open_audio, within
from analysis.audio.findings import Finding, Level
from analysis.audio.quality import Meter
from analysis.audio.speech import SpeechDetector
from analysis.runtime import Progress, quiet
from analysis.sources import Source
from analysis.spans import Span, total_s


@dataclass(frozen=True)
class Triage:
    """`channel` counts from 0. Of a source with spans, all times are in the joined audio."""

    sha256: str
    container: str
    codec: str
    channels: int
    channels_differ: bool
    channel: int
    sample_rate_hz: int
    duration_s: float
    bandwidth_hz: float | None
    low_edge_hz: float | None
    net_speech_s: float
    speech: tuple[Span, ...]
    snr_db: float | None
    clipped_fraction: float
    damage: tuple[str, ...]
    findings: tuple[Finding, ...]
    suitability: Level


def triage(source: Source, progress: Progress = quiet) -> Triage:
    """Of the source's channel, or the first if it names none."""
    with open_audio(source.path, source.name) as stream:
        form, rate_hz, samples = stream.format, stream.format.sample_rate_hz, 0
        channel = checked_channel(source.channel, form.channels, source.name)
        meter, detector, difference = Meter(rate_hz), SpeechDetector(rate_hz), ChannelDifference()
        for block in within(stream, source.spans):
            difference.add(block)
            chosen = block[:, channel].copy()
            meter.add(chosen)
            detector.add(chosen)
            samples += len(block)
            if stream.duration_s > 120:
                progress("Listening through", stream.fraction_done)
    speech, clipped = detector.finish(), meter.clipped_fraction()
    low_hz, high_hz = meter.band_edges_hz() or (None, None)
    snr_db = meter.snr_db(speech)
    found = [judge.on_speech(total_s(speech))]
    found += [Finding("caution", "damage", text) for text in stream.damage]
    if difference.differ:
        found.append(judge.on_channels(form.channels, channel))
    if stream.tracks > 1:
        found.append(judge.on_tracks(stream.tracks))
    if speech and high_hz is not None and snr_db is not None:
        found += [judge.on_bandwidth(high_hz, rate_hz), judge.on_noise(snr_db)]
    found += [judge.on_clipping(clipped), judge.on_codec(form.codec)]
    found.sort(key=lambda finding: -judge.LEVELS.index(finding.level))
    return Triage(
        sha256=source.sha256,
        container=form.container,
        codec=form.codec,
        channels=form.channels,
        channels_differ=difference.differ,
        channel=channel,
        sample_rate_hz=rate_hz,
        duration_s=samples / rate_hz,
        bandwidth_hz=high_hz,
        low_edge_hz=low_hz,
        net_speech_s=round(total_s(speech), 3),
        speech=tuple(speech),
        snr_db=snr_db,
        clipped_fraction=clipped,
        damage=tuple(stream.damage),
        findings=tuple(found),
        suitability=found[0].level,
    )
