// The line of figures under a viewer: the selection, its f0 and formants, and the pointer.

import { clock, lengthText } from "./geometry.js";
import { LONGEST_TRACKS_S } from "./pictures.js";
import { settings } from "./settings.js";

const HALF_FRAME_S = 0.005;

function median(values) {
  const sorted = values.filter(Boolean).sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function measures({ selection, view, pictures, shown_s }) {
  if (!settings.f0 && !settings.formants) return [];
  if (shown_s > LONGEST_TRACKS_S) return [`Zoom in to ${LONGEST_TRACKS_S} s for f0 and formants`];
  if (!pictures.tracks || selection.start_s < view.start_s || selection.end_s > view.end_s) return [];
  const { times_s, f0_hz, formants_hz } = pictures.tracks;
  const chosen = (_, at) => times_s[at] >= selection.start_s - HALF_FRAME_S && times_s[at] < selection.end_s + HALF_FRAME_S;
  const formants = [0, 1, 2, 3].map((at) => [`F${at + 1}`, formants_hz.map((frame) => frame[at])]);
  const figures = [...(settings.f0 ? [["f0", f0_hz]] : []), ...(settings.formants ? formants : [])]
    .map(([name, values]) => [name, median(values.filter(chosen))])
    .filter(([, hz]) => hz)
    .map(([name, hz]) => `${name} ${Math.round(hz)}`);
  return figures.length ? [`${selection.start_s < selection.end_s ? "median " : ""}${figures.join(", ")} Hz`] : [];
}

export function readout(viewer, at) {
  const length_s = viewer.selection.end_s - viewer.selection.start_s;
  const parts = [...(length_s ? [lengthText(length_s)] : []), ...measures(viewer)];
  if (at && !at.inOverview) {
    const hz = ((viewer.box.spectrum.bottom - at.y) / viewer.box.spectrum.height) * settings.top_hz;
    parts.push(`pointer ${clock(at.time_s, 3)}${hz >= 0 && hz <= settings.top_hz ? `, ${Math.round(hz)} Hz` : ""}`);
  }
  return parts.join(" · ");
}
