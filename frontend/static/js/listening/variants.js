// Entering tokens: a selected stretch or a candidate from the transcript, then one key.
import * as player from "../viewer/player.js";
import { allSaved, complain, save } from "./autosave.js";
import { selectedStretch, stretchOf, viewer, viewerReady } from "./viewer.js";

const SAME_TIME_S = 0.002;
// A single consonant cannot be judged without the sounds around it.
const CONTEXT_S = 0.15;
const LONGEST_WORD_COUNT = 3;
const panel = document.querySelector("[data-panel=variants]");
const [chooser, word, query, undoButton] = ["variable", "word", "words", "undo"].map((id) => document.getElementById(id));
const all = (selector, within = panel) => [...within.querySelectorAll(selector)];
const currentHit = () => panel.querySelector("[data-hit][aria-current]");
const overlap = (a, b) => a.start_s < b.end_s && b.start_s < a.end_s;
const same = (a, b) => Math.abs(a.start_s - b.start_s) < SAME_TIME_S && Math.abs(a.end_s - b.end_s) < SAME_TIME_S;
const tokensOfVariable = () => all(`[data-tally="${chooser.value}"] [data-token]`);
const tokenFor = (hit, tokens) => tokens.find((t) => t.dataset.word === hit.dataset.word && overlap(stretchOf(t), stretchOf(hit)));
let undoEntry;

async function showTokens() {
  if (chooser) {
    const tokens = tokensOfVariable();
    for (const hit of all("[data-hit]")) {
      const token = tokenFor(hit, tokens);
      if (token) hit.dataset.done = token.dataset.heard;
      else delete hit.dataset.done;
    }
  }
  await viewerReady;
  const items = all("[data-token]").map((token) => [...Object.values(stretchOf(token)), token.dataset.heard]);
  viewer.setLanes("tokens", [{ name: "Tokens", items: items.sort((a, b) => a[0] - b[0]) }]);
}

function showVariable() {
  for (const part of all("[data-variable]")) part.hidden = part.dataset.variable !== chooser.value;
  query.value = "";
  document.getElementById("hits").replaceChildren();
  query.dispatchEvent(new Event("variable"));
}

async function playInContext({ start_s, end_s }) {
  await viewerReady;
  viewer.select(start_s, end_s);
  const margin_s = end_s - start_s < 2 * CONTEXT_S ? CONTEXT_S : 0;
  const stretch = { start_s: Math.max(0, start_s - margin_s), end_s: Math.min(viewer.duration_s, end_s + margin_s) };
  player.play({ recording: viewer.recording, channel: viewer.channel, ...stretch, owner: viewer });
}

async function goTo(hit) {
  currentHit()?.removeAttribute("aria-current");
  if (!hit) return;
  hit.ariaCurrent = "true";
  hit.scrollIntoView({ block: "nearest" });
  await playInContext(stretchOf(hit));
  word.value = hit.dataset.word;
}

function step(by) {
  const hits = all("[data-hit]");
  const next = currentHit() ? hits[hits.indexOf(currentHit()) + by] : (hits.find((hit) => !hit.dataset.done) ?? hits[0]);
  if (next) goTo(next);
}

function record(variant) {
  let stretch = selectedStretch();
  if (!stretch) return;
  const hit = currentHit();
  if (hit && "utterance" in hit.dataset && same(stretch, stretchOf(hit))) {
    return complain(`The transcript times only this whole utterance. Select “${hit.dataset.word}” in it, then press the key.`);
  }
  // A token that is heard again is corrected, even if its candidate is timed a little differently.
  const tokens = tokensOfVariable();
  const again = hit && same(stretch, stretchOf(hit)) ? tokenFor(hit, tokens) : tokens.find((t) => same(stretchOf(t), stretch));
  if (again) stretch = stretchOf(again);
  save({ action: "token", key: chooser.value, value: variant, word: word.value, ...stretch });
  if (hit && overlap(stretch, stretchOf(hit))) step(1);
}

async function undo() {
  await allSaved();
  if (!undoEntry) return;
  const entry = undoEntry;
  undoEntry = null;
  await save(entry);
  undoEntry = null;
  undoButton.disabled = true;
}

function wordAt(stretch) {
  const hit = currentHit();
  const token = all("[data-token]").find((t) => same(stretchOf(t), stretch));
  if (token) return token.dataset.word;
  if (hit && overlap(stretch, stretchOf(hit))) return hit.dataset.word;
  const text = viewer.textAt(stretch.start_s, stretch.end_s) ?? "";
  return text.split(" ").length > LONGEST_WORD_COUNT ? "" : text.slice(0, word.maxLength);
}

export function variantKeys(key) {
  const variant = all("[data-variable]:not([hidden]) [data-variant]")[key - 1];
  const action = variant ? () => record(variant.dataset.variant) : { j: () => step(1), k: () => step(-1), u: undo }[key];
  action?.();
  return Boolean(action);
}

function clicked(event) {
  const button = event.target.closest("button");
  const token = button?.closest("[data-token]");
  if (!button) return;
  if (event.detail) button.blur();
  if (button === undoButton) undo();
  else if (button.dataset.variant) record(button.dataset.variant);
  else if ("hit" in button.dataset) goTo(button);
  else if ("removeToken" in button.dataset) save({ action: "remove_token", value: token.dataset.token });
  else if (token) {
    // Playing a token selects it, so the next key corrects its variant.
    const variable = token.closest("[data-tally]").dataset.tally;
    goTo(null);
    playInContext(stretchOf(token));
    if (!chooser || variable === chooser.value || !panel.querySelector(`[data-variable="${variable}"]`)) return;
    chooser.value = variable;
    showVariable();
  }
}

showTokens();
panel.addEventListener("click", clicked);
if (chooser) {
  let byPointer = false;
  chooser.addEventListener("pointerdown", () => (byPointer = true));
  chooser.addEventListener("keydown", ({ key }) => (byPointer = key === "Enter"));
  chooser.addEventListener("change", () => (showVariable(), byPointer && chooser.blur()));
  panel.addEventListener("htmx:afterSwap", showTokens);
  panel.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && "other" in target.dataset && target.value.trim()) record(target.value);
  });
  document.addEventListener("viewer:select", ({ detail }) => (word.value = wordAt(detail)));
  document.querySelector("[data-autosave]").addEventListener("entry:saved", ({ detail }) => {
    if (!detail.parts.tokens) return;
    undoEntry = detail.undo;
    undoButton.disabled = !undoEntry;
    showTokens();
  });
  // htmx has wired the search field by the time that the page has loaded.
  addEventListener("load", showVariable);
}
