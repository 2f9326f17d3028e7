// The lists and notices round a viewer, drawn from the store. Users' text is only ever set as text.

import { clock } from "../viewer/geometry.js";

const LISTED = 100;

function make(tag, properties = {}, ...children) {
  const { data = {}, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  Object.assign(element.dataset, data);
  element.append(...children);
  return element;
}

const button = (action, value, ...children) => make("button", { type: "button", className: "small", data: { action, value } }, ...children);
const row = (...cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
const seconds = (items) => `${items.reduce((sum, [from, to]) => sum + to - from, 0).toFixed(1)} s`;

// Drawing a part again would take the focus from a control in it, so only do so when it differs.
function fill(editor, name, key, build) {
  const part = editor.part(name);
  const signature = JSON.stringify(key);
  if (!part || part.signature === signature) return;
  const controls = () => [...part.querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  part.signature = signature;
  part.replaceChildren(...build());
  controls()[focused]?.focus({ preventScroll: true });
}

export function showTiers(editor) {
  const { tiers } = editor.store;
  const names = tiers.map(({ name, kind }) => [name, kind]);
  fill(editor, "marks", names, () =>
    tiers.map(({ name }, at) => button("mark", at, ...(at < 9 ? [make("kbd", {}, String(at + 1)), " "] : []), name)),
  );
  fill(editor, "tiers", names, () =>
    tiers.map(({ name, kind }, at) => {
      const field = make("input", { value: name, maxLength: 100, ariaLabel: `Name of tier ${at + 1}`, data: { tier: at, field: "name" } });
      const menu = make("select", { ariaLabel: `Kind of tier ${at + 1}`, data: { tier: at, field: "kind" } });
      menu.append(editor.part("kinds").content.cloneNode(true));
      menu.value = kind;
      return row(field, menu, button("removeTier", at, "Remove"));
    }),
  );
  const speakers = tiers.filter(({ kind }) => kind === "speaker").map(({ name, items }) => [name, seconds(items)]);
  const chosen = editor.part("speakers")?.value || editor.store.state.sample?.tier;
  fill(editor, "speakers", speakers, () => speakers.map(([name, length]) => new Option(`${name} (${length})`, name, false, name === chosen)));
}

export function showLabels(editor) {
  if (!editor.part("labels").closest("details").open) return;
  const sought = editor.querySelector("[name=find]").value.trim().toLowerCase();
  const { start_s, end_s } = editor.viewer.view;
  const wanted = ([from, to, text]) => (sought ? text.toLowerCase().includes(sought) : to >= start_s && from <= end_s);
  const found = editor.store.tiers.flatMap(({ name, items }, at) => items.filter(wanted).map((item) => [...item, name, at]));
  const listed = found.sort((a, b) => a[0] - b[0]).slice(0, LISTED);
  const more = found.length > LISTED ? `; the first ${LISTED} are listed` : "";
  editor.part("found").textContent = `${found.length} ${sought ? "found in the recording" : "in view"}${more}.`;
  fill(editor, "labels", listed, () =>
    listed.map(([from, to, text, name, at]) => row(button("goTo", `${at} ${from} ${to}`, `${clock(from, 2)}–${clock(to, 2)}`), name, text)),
  );
}

export function showState(editor) {
  const { state, failure, unsaved, past, future, tiers } = editor.store;
  const { revisions, sample } = state;
  fill(editor, "revisions", revisions, () =>
    revisions.map(({ number, summary, at, by }, index) => {
      const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      return row(String(number), `${summary}, by ${by}, ${when}`, index && editor.editable ? button("restore", number, "Go back to this") : "");
    }),
  );
  const marked = tiers.some(({ kind, items }) => (kind === "speaker" || kind === "exclusion") && items.length);
  editor.part("sample").textContent = sampleText(sample, marked);
  editor.part("sample").classList.toggle("warning", Boolean(sample && marked && !sample.tier));
  if (!editor.editable) return;
  const saved = revisions.length ? `Saved as revision ${revisions[0].number}` : "Nothing marked yet";
  editor.part("status").textContent = failure ? "Not saved" : unsaved ? "Saving…" : saved;
  editor.part("failure").hidden = !failure;
  editor.part("reason").textContent = failure ? `${failure.message} Your latest edits are still here, unsaved.` : "";
  editor.part("choice").hidden = failure?.status !== 409;
  editor.querySelector("[data-action=undo]").disabled = !past.length;
  editor.querySelector("[data-action=redo]").disabled = !future.length;
}

function sampleText(sample, marked) {
  if (!sample) return "No speech has been chosen for comparison yet.";
  const amount = sample.spans.length ? `${sample.duration_s.toFixed(1)} s` : "all";
  const compared = `Compared: ${amount} of channel ${sample.channel}`;
  if (sample.tier) return `${compared}, from ${sample.tier}.`;
  return marked ? `${compared}, which differs from the mark-up. Choose the speaker to bring it up to date.` : `${compared}.`;
}
