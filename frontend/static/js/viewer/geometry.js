// Where each row lies on the canvas, and how times are written.

const LANE = 26;

export function geometry(width, lanes, compact) {
  let y = 0;
  const row = (height) => ({ top: y, height, bottom: (y += height) });
  const [left, right] = [88, width - 34];
  const rows = { overview: row(22), ruler: row(22), wave: row(compact ? 56 : 84), spectrum: row(compact ? 150 : 250) };
  return { ...rows, lanes: lanes.map(() => row(LANE)), left, right, span: right - left, width, height: y + 1 };
}

export const toX = (box, view, time_s) => box.left + ((time_s - view.start_s) / (view.end_s - view.start_s)) * box.span;
export const toTime = (box, view, x) => view.start_s + ((x - box.left) / box.span) * (view.end_s - view.start_s);
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function clock(time_s, decimals) {
  const rounded = Number(time_s.toFixed(decimals));
  if (rounded < 60) return rounded.toFixed(decimals);
  const seconds = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${seconds}` : `${minutes}:${seconds}`;
}

export const lengthText = (length_s) => (length_s < 1 ? `${(1000 * length_s).toFixed(1)} ms` : `${length_s.toFixed(3)} s`);
