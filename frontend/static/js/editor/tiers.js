// Changes to tiers, as pure functions. An item is [start_s, end_s, text]. Nothing is altered in
// place, so the undo history can share all that an edit left alone.

const DEFAULTS = { speaker: ["Speaker 1", "Speaker 2"], exclusion: ["Left out"], transcript: ["Transcript"], note: ["Notes"] };
const KINDS = Object.keys(DEFAULTS);

export const isPainted = ({ kind }) => kind === "speaker" || kind === "exclusion";
export const itemAt = (tier, { start_s, end_s }) => tier.items.find((item) => item[0] === start_s && item[1] === end_s);
export const changed = (tiers, index, values) => tiers.with(index, { ...tiers[index], ...values });

const sorted = (items) => items.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
const withItems = (tiers, index, items) => changed(tiers, index, { items: sorted(items) });

export function freeName(tiers, stem) {
  let name = stem;
  for (let number = 2; tiers.some((tier) => tier.name === name); number++) name = `${stem} (${number})`;
  return name;
}

// At least one tier of each kind, speakers first.
export function completed(tiers) {
  const missing = KINDS.filter((kind) => !tiers.some((tier) => tier.kind === kind));
  const added = missing.flatMap((kind) => DEFAULTS[kind].map((name) => ({ name: freeName(tiers, name), kind, items: [] })));
  return [...tiers, ...added].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

function without(items, start_s, end_s) {
  return items.flatMap(([from, to, text]) => {
    if (to <= start_s || from >= end_s) return [[from, to, text]];
    return [[from, start_s, text], [end_s, to, text]].filter(([a, b]) => a < b);
  });
}

// Adds the stretch, joined to neighbours that have no text. Unless `alsoOthers`, a speaker takes it from the rest.
export function paint(tiers, index, { start_s, end_s }, alsoOthers) {
  const { items, kind } = tiers[index];
  const joins = ([from, to, text]) => !text && from <= end_s && to >= start_s;
  const joined = items.filter(joins).reduce(([a, b], [from, to]) => [Math.min(a, from), Math.max(b, to), ""], [start_s, end_s, ""]);
  const kept = items.filter((item) => !joins(item));
  const fresh = kept.reduce((left, [from, to]) => without(left, from, to), [joined]);
  const takes = (tier) => kind === "speaker" && tier.kind === kind && !alsoOthers;
  const rest = tiers.map((tier) => (takes(tier) ? { ...tier, items: sorted(without(tier.items, start_s, end_s)) } : tier));
  return withItems(rest, index, [...kept, ...fresh]);
}

export function label(tiers, index, selection, text) {
  const old = itemAt(tiers[index], selection);
  return withItems(tiers, index, [...tiers[index].items.filter((item) => item !== old), [selection.start_s, selection.end_s, text]]);
}

// The selected label; or else the selected time of a painted tier, or the labels wholly within it.
export function erase(tiers, index, selection) {
  const [tier, { start_s, end_s }] = [tiers[index], selection];
  const exact = itemAt(tier, selection);
  if (!exact && isPainted(tier)) return start_s < end_s ? withItems(tiers, index, without(tier.items, start_s, end_s)) : tiers;
  return withItems(tiers, index, tier.items.filter((item) => (exact ? item !== exact : item[0] < start_s || item[1] > end_s)));
}

export function split(tiers, index, time_s) {
  const halves = ([from, to, text]) => (from < time_s && time_s < to ? [[from, time_s, text], [time_s, to, ""]] : [[from, to, text]]);
  return withItems(tiers, index, tiers[index].items.flatMap(halves));
}

// Labels that meet at the boundary move together, and it stops `least_s` short of the next one.
export function moveBoundary(tiers, index, from_s, to_s, least_s) {
  const { items } = tiers[index];
  const edges = items.flatMap(([start_s, end_s]) => [start_s, end_s]);
  const room = (edge) => (items.some(([a, b]) => (a === edge && b === from_s) || (a === from_s && b === edge)) ? least_s : 0);
  const before = edges.reduce((best, edge) => (edge < from_s ? Math.max(best, edge) : best), -Infinity);
  const after = edges.reduce((best, edge) => (edge > from_s ? Math.min(best, edge) : best), Infinity);
  const time_s = Math.min(after - room(after), Math.max(before + room(before), to_s));
  const moved = (edge) => (edge === from_s ? time_s : edge);
  return withItems(tiers, index, items.map(([start_s, end_s, text]) => [moved(start_s), moved(end_s), text]));
}

export function withProposal(tiers, turns) {
  const others = tiers.filter(({ kind }) => kind !== "speaker");
  const voice = (spans, at) => ({ name: freeName(others, `Voice ${at + 1}`), kind: "speaker", items: spans.map((span) => [...span, ""]) });
  return [...turns.map(voice), ...others];
}
