// What a page can ask of its viewers with attributes alone: data-play, data-selection and data-ipa.

import * as player from "./player.js";
import { activeViewer, viewers } from "./viewer.js";

function viewerFor({ dataset }) {
  if (!dataset.recording) return activeViewer();
  const fits = (viewer) => viewer?.dataset.recording === dataset.recording;
  return [activeViewer(), ...viewers()].find(fits);
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-play]");
  if (!button) return;
  const [start_s, end_s] = button.dataset.play.split(" ").map(Number);
  const { recording, channel } = button.dataset;
  const viewer = viewerFor(button);
  if (!viewer) return player.play({ recording, channel: channel ?? 1, start_s, end_s });
  await viewer.ready;
  viewer.activate();
  if (channel && Number(channel) !== viewer.channel) viewer.setChannel(Number(channel));
  viewer.play(start_s, end_s);
});

function fillFields() {
  for (const field of document.querySelectorAll("[data-selection]")) {
    const selection = viewerFor(field)?.selection;
    if (selection?.end_s) field.value = selection[field.dataset.selection].toFixed(4);
  }
}

for (const name of ["viewer:select", "viewer:activate", "htmx:afterSettle"]) document.addEventListener(name, fillFields);

let typingIn = null;
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("textarea, input[type=text], input[type=search], input:not([type])")) typingIn = target;
});
// A press on the palette must not take the caret out of the field.
document.addEventListener("pointerdown", (event) => event.target.closest(".ipa button, .ipa summary") && event.preventDefault());
document.addEventListener("click", ({ target }) => {
  const symbol = target.closest("[data-ipa]")?.dataset.ipa;
  const own = target.closest("markup-editor")?.querySelector("[name=text]");
  const field = own && !own.closest("markup-editor").contains(typingIn) ? own : typingIn;
  if (!symbol || !field?.isConnected) return;
  field.focus();
  field.setRangeText(symbol, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
});
