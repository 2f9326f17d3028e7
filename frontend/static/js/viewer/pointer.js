// Selecting, picking a label, dragging a boundary, scrolling and zooming with a mouse or a trackpad.

import { clamp, toTime, toX } from "./geometry.js";

const NEAR_PX = 5;

export function listenToPointer(viewer) {
  const { canvas } = viewer;
  let drag = null;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { from: locate(viewer, event), moved: false };
    drag.move = begin(viewer, drag.from, event.shiftKey);
  });
  canvas.addEventListener("pointermove", (event) => {
    const at = locate(viewer, event);
    viewer.point(at);
    if (!drag) canvas.style.cursor = at.inOverview ? "grab" : grip(viewer, at) !== undefined ? "ew-resize" : "crosshair";
    else if ((drag.moved ||= Math.abs(at.x - drag.from.x) > 2)) drag.move(at, false);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag?.moved) drag.move(locate(viewer, event), true);
    else if (drag && !event.shiftKey && !drag.from.inOverview) click(viewer, drag.from);
    drag = null;
  });
  canvas.addEventListener("pointercancel", () => (drag = null));
  canvas.addEventListener("pointerleave", () => viewer.point(null));
  canvas.addEventListener("dblclick", () => viewer.play());
  canvas.addEventListener("wheel", (event) => wheel(viewer, event), { passive: false });
}

function locate({ canvas, box, view, duration_s }, event) {
  const frame = canvas.getBoundingClientRect();
  const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
  const time_s = clamp(toTime(box, view, x), 0, duration_s);
  const lane = box.lanes.findIndex((row) => y >= row.top && y < row.bottom);
  return { x, y, time_s, lane, inOverview: y < box.overview.bottom };
}

function nearest({ box, view }, x, times_s) {
  const distance = (time_s) => Math.abs(toX(box, view, time_s) - x);
  return times_s.filter((time_s) => distance(time_s) <= NEAR_PX).sort((a, b) => distance(a) - distance(b))[0];
}

const edgesOf = (lane) => lane.items.flatMap(([start_s, end_s]) => [start_s, end_s]);

// The time of the boundary that a drag from here would move: a label's, or else the selection's.
function grip(viewer, at) {
  const { start_s, end_s } = viewer.selection;
  const lane = viewer.lanes[at.lane];
  if (lane) return lane.editable ? nearest(viewer, at.x, edgesOf(lane)) : undefined;
  return start_s < end_s ? nearest(viewer, at.x, [start_s, end_s]) : undefined;
}

// Returns what to do as the pointer moves.
function begin(viewer, from, extending) {
  if (from.inOverview) {
    const whole = { start_s: 0, end_s: viewer.duration_s };
    const centre = ({ x }) => viewer.centre(toTime(viewer.box, whole, x));
    centre(from);
    return centre;
  }
  const edge_s = grip(viewer, from);
  if (from.lane >= 0) viewer.chooseLane(from.lane);
  if (from.lane >= 0 && edge_s !== undefined) {
    return ({ time_s }, done) => viewer.emit("boundary", { lane: from.lane, from_s: edge_s, to_s: viewer.onSample(time_s), done });
  }
  const { start_s, end_s } = viewer.selection;
  const edges_s = viewer.lanes[viewer.lane]?.editable ? edgesOf(viewer.lanes[viewer.lane]) : [];
  const snapped = (at) => nearest(viewer, at.x, edges_s) ?? viewer.onSample(at.time_s);
  const farEnd_s = from.time_s > (start_s + end_s) / 2 ? start_s : end_s;
  const anchor_s = extending || edge_s !== undefined ? farEnd_s : snapped(from);
  const extend = (at) => viewer.select(anchor_s, snapped(at), { reveal: false });
  if (extending) extend(from);
  return extend;
}

function click(viewer, at) {
  if (at.x < viewer.box.left) return;
  const items = viewer.lanes[at.lane]?.items ?? [];
  const point = items.find(([start_s, end_s]) => start_s === end_s && nearest(viewer, at.x, [start_s]) !== undefined);
  const time_s = viewer.onSample(at.time_s);
  const [start_s, end_s] = point ?? items.findLast((item) => item[0] <= time_s && time_s <= item[1]) ?? [time_s, time_s];
  viewer.select(start_s, end_s, { reveal: false });
}

function wheel(viewer, event) {
  const [deltaX, deltaY] = [event.deltaX, event.deltaY].map((delta) => (event.deltaMode ? 20 * delta : delta));
  const sideways = Math.abs(deltaX) > Math.abs(deltaY) ? deltaX : event.shiftKey ? deltaY : 0;
  if (event.ctrlKey || event.metaKey) viewer.zoom(Math.exp(clamp(deltaY, -40, 40) / 100), locate(viewer, event).time_s);
  else if (sideways) viewer.pan(sideways / viewer.box.span);
  else return;
  event.preventDefault();
}
