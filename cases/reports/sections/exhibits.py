"""Every recording received, with its hash, its custody and the part of it that was used."""

from analysis.spans import Span as Stretch
from analysis.spans import clock, intersect, total_s
from cases import samples
from cases.models.recording import Recording, Sample
from cases.reports.document import (
    Block,
    Facts,
    Heading,
    Paragraph,
    Record,
    Section,
    Span,
    Text,
    counted,
    minute,
)
from cases.reports.draft import Draft

ORDER = 20
IN_SHORT_REPORT = True
MAX_STRETCHES_LISTED = 8
CUSTODY = (
    "Each file is kept exactly as it was received. Its SHA-256 hash was taken on receipt: any copy "
    "with the same hash has the same content. Access to it since is recorded in the audit trail."
)


def build(draft: Draft) -> Section:
    marked = {sample.recording_id: sample for sample in samples.current_samples(draft.case)}
    received = draft.case.recordings.select_related("uploaded_by", "triage_job")
    blocks: list[Block] = [Paragraph(CUSTODY if received else "No recording has been received.")]
    limitations = []
    for recording in sorted(received, key=lambda r: r.role != Recording.Role.QUESTIONED):
        sample = marked.get(recording.pk)
        sheet = recording.triage[sample.channel if sample else 0] if recording.triage else {}
        record = Record.at(f"Examination of {recording}", "recording_sheet", recording.pk)
        rows = [*_custody(recording), *_quality(recording, sheet), *_part_used(sample, sheet)]
        blocks += [
            Heading(f"{recording.get_role_display()} recording: {recording}"),
            Facts(rows, record),
        ]
        if _reservations(sheet) and not recording.withdrawn:
            limitations.append(f"{recording}: {_reservations(sheet)}")
    return Section("Exhibits", blocks, limitations=limitations)


def _custody(recording: Recording) -> list[tuple[str, Text]]:
    by = f", by {recording.uploaded_by}" if recording.uploaded_by else ""
    return [
        ("SHA-256", Span(recording.sha256, style="code")),
        ("Supplied by", recording.supplied_by or "Not recorded"),
        (
            "Received",
            f"{minute(recording.uploaded_at)}{by}; {counted(recording.size_bytes, 'byte')}",
        ),
        ("Not used", recording.withdrawn),
    ]


def _reservations(sheet: dict) -> str:
    """After its first sentence, a finding advises the analyst, which is not for the court."""
    doubts = [f for f in sheet.get("findings", ()) if f["level"] != "good"]
    return " ".join(
        f["text"] if f["topic"] == "damage" else f["text"].partition(". ")[0].rstrip(".") + "."
        for f in doubts
    )


def _quality(recording: Recording, sheet: dict) -> list[tuple[str, Text]]:
    if not sheet:
        why = recording.triage_job.message if recording.triage_job else ""
        return [("Content", f"It has not been read as audio. {why}".strip())]
    measures = [f"{sheet['net_speech_s']:,.1f} s of speech"]
    if sheet["bandwidth_hz"] is not None:
        measures.append(f"frequencies up to {sheet['bandwidth_hz']:,.0f} Hz")
    if sheet["snr_db"] is not None:
        measures.append(f"signal-to-noise ratio {sheet['snr_db']:z.0f} dB")
    form = (
        f"Length {clock(sheet['duration_s'])}; {sheet['codec']}, "
        f"{counted(sheet['channels'], 'channel')}, sampled at {sheet['sample_rate_hz']:,} Hz"
    )
    return [
        ("Format", form),
        ("Content", "; ".join(measures)),
        ("Reservations", _reservations(sheet)),
    ]


def _part_used(sample: Sample | None, sheet: dict) -> list[tuple[str, Text]]:
    if sample is None:
        return []
    spans, part = sample.spans, "the whole recording"
    if spans:
        speech_s = total_s(intersect(spans, [Stretch(*span) for span in sheet["speech"]]))
        times = ", ".join(f"{clock(start_s)}–{clock(end_s)}" for start_s, end_s in spans)
        part = times if len(spans) <= MAX_STRETCHES_LISTED else f"{len(spans):,} stretches"
        part += f", holding {speech_s:,.1f} s of speech"
    declared = (
        f"{name.replace('_', ' ')}: {value}" for name, value in sorted(sample.facts.items())
    )
    return [
        ("Speaker", sample.speaker),
        ("Part marked", f"Channel {sample.channel + 1}, {part} (revision {sample.revision})"),
        ("Declared", "; ".join(declared)),
    ]
