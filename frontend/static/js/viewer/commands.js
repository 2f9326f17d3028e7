// What a viewer's buttons and keys do.

import * as player from "./player.js";
import { change, NARROWBAND_S, settings, WIDEBAND_S } from "./settings.js";

const now = (viewer) => (viewer.isPlaying ? viewer.onSample(player.position()) : null);

function step(viewer, direction) {
  const items = viewer.lanes[viewer.lane]?.items ?? [];
  const { start_s, end_s } = viewer.selection;
  const order = (item) => item[0] - start_s || item[1] - end_s;
  const item = direction > 0 ? items.find((it) => order(it) > 0) : items.findLast((it) => order(it) < 0);
  if (!item) return;
  viewer.select(item[0], item[1]);
  if (item[0] < item[1]) viewer.play();
}

// Alt moves by one sample. Shift moves the selection's end, and Ctrl its start.
function nudge(viewer, direction, { altKey, shiftKey, ctrlKey }) {
  const { start_s, end_s } = viewer.selection;
  const step_s = Math.max(1 / viewer.rate_hz, altKey ? 0 : viewer.shown_s / 100);
  const moved = (time_s) => viewer.onSample(time_s + direction * step_s);
  const edge_s = moved(shiftKey || (!ctrlKey && direction > 0) ? end_s : start_s);
  viewer.select(edge_s, shiftKey ? start_s : ctrlKey ? end_s : edge_s, { reveal: false });
  if (edge_s < viewer.view.start_s || edge_s > viewer.view.end_s) viewer.centre(edge_s);
}

function markStart(viewer) {
  const start_s = now(viewer) ?? viewer.selection.start_s;
  viewer.marked_s = start_s;
  viewer.select(start_s, start_s, { reveal: false });
}

function markEnd(viewer) {
  viewer.select(viewer.marked_s ?? viewer.selection.start_s, now(viewer) ?? viewer.selection.end_s, { reveal: false });
  viewer.marked_s = null;
}

function switchViewer(viewer) {
  const all = [...document.querySelectorAll("sound-viewer")].filter((other) => other.view && other.offsetWidth);
  const next = all[(all.indexOf(viewer) + 1) % all.length];
  next.stage.focus();
  if (viewer.isPlaying || next.selection.start_s < next.selection.end_s) next.play();
}

export const COMMANDS = {
  " ": (viewer) => (viewer.isPlaying ? viewer.stop() : viewer.play()),
  Escape: (viewer) => viewer.stop(),
  l: () => change({ loop: !settings.loop }),
  s: () => change({ speed: settings.speed === 1 ? 0.5 : 1 }),
  i: (viewer) => viewer.zoom(0.5),
  o: (viewer) => viewer.zoom(2),
  z: (viewer) => viewer.zoomToSelection(),
  a: (viewer) => viewer.show(0, viewer.duration_s),
  w: () => change({ window_s: settings.window_s < NARROWBAND_S ? NARROWBAND_S : WIDEBAND_S }),
  f: () => change({ formants: !settings.formants }),
  v: () => change({ f0: !settings.f0 }),
  x: switchViewer,
  ",": (viewer) => step(viewer, -1),
  ".": (viewer) => step(viewer, 1),
  "[": markStart,
  "]": markEnd,
};

// These would otherwise scroll the page, so they act only while the picture has the focus.
export const MOVES = {
  ArrowLeft: (viewer, event) => nudge(viewer, -1, event),
  ArrowRight: (viewer, event) => nudge(viewer, 1, event),
  ArrowUp: (viewer) => viewer.chooseLane(viewer.lane - 1),
  ArrowDown: (viewer) => viewer.chooseLane(viewer.lane + 1),
  PageUp: (viewer) => viewer.pan(-0.8),
  PageDown: (viewer) => viewer.pan(0.8),
  Home: (viewer) => viewer.select(0, 0),
  End: (viewer) => viewer.select(viewer.duration_s, viewer.duration_s),
};

// Whether the focused control needs this key for itself.
export function isTaken({ target, key, defaultPrevented }) {
  const pressable = "button, a, summary, [type=checkbox], [type=radio], [type=file]";
  if (target.matches(pressable)) return defaultPrevented || key === " " || key === "Enter";
  return defaultPrevented || target.matches("input, textarea, select, audio, [contenteditable]");
}
