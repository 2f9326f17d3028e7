"""Measuring a recording: its audio, its annotation, and every caveat that applies."""

from collections.abc import Mapping
from dataclasses import replace

from analysis.audio.decode import probe, read
from analysis.audio.speech import detect_speech
from analysis.cache import FeatureCache
from analysis.comparison.excerpts import first_s
from analysis.comparison.settings import Declared
from analysis.errors import Caveat
from analysis.phonetics.annotation import alignment_caveats, annotated
from analysis.phonetics.candidates import Candidate, candidate_tokens
from analysis.phonetics.caveats import with_caveats
from analysis.phonetics.results import Voice
from analysis.phonetics.segments import Timeline, segments_from_tiers
from analysis.phonetics.voice import measure_voice
from analysis.sources import Source
from analysis.spans import Span, merge

LONGEST_S = 3600


def measure_source(source: Source, cache: FeatureCache, declared: Declared | None = None) -> Voice:
    """Any audio that decodes is measured, speech or not, up to its first hour."""
    spans = tuple(first_s(merge(source.spans) or [Span(0, LONGEST_S)], LONGEST_S))
    source = replace(source, spans=spans)
    sound = read(source)
    source = annotated(source, cache)
    caveats = [Caveat("damage", text) for text in sound.damage] + alignment_caveats(source)
    if sound.duration_s > LONGEST_S - 0.01:
        caveats.append(Caveat("first_hour", "Only the first hour was measured."))
    speech = detect_speech(sound.samples, sound.rate_hz)
    if not speech:
        text = "No speech was detected, so the measures describe whatever sound there is."
        caveats.append(Caveat("no_speech", text))
    voice = measure_voice(
        sound.samples,
        sound.rate_hz,
        speech or [Span(0, sound.duration_s)],
        spans=spans,
        tiers=source.tiers,
        codec=probe(source.path, source.name).codec,
    )
    voice = replace(voice, net_speech_s=voice.net_speech_s if speech else 0, caveats=tuple(caveats))
    return with_caveats(voice, declared or Declared())


def measure_exhibit(
    source: Source, declared: Mapping[str, Declared], cache: FeatureCache
) -> tuple[Voice, list[Candidate]]:
    """Its measures, and the places in its stretches where a listener could count a variable."""
    voice = measure_source(source, cache, declared[source.name])
    offered = candidate_tokens(segments_from_tiers(annotated(source, cache).tiers, source.spans))
    timeline = Timeline(source.spans, voice.duration_s)
    return voice, [each for each in offered if timeline.joined(each.start_s, each.end_s)]
