// <markup-editor>: makes a viewer's tiers editable. Its markup is editor/pane.html.

import { isTaken } from "../viewer/commands.js";
import { withQuery } from "../viewer/requests.js";
import { activeViewer } from "../viewer/viewer.js";
import { showLabels, showState, showTiers } from "./panels.js";
import * as proposal from "./proposal.js";
import { Store } from "./store.js";
import * as edit from "./tiers.js";

const editors = () => [...document.querySelectorAll("markup-editor")];

// What each data-action, form and key does, given the editor and the control's value or fields.
const ACTIONS = {
  mark(editor, value, { shiftKey }) {
    const [index, { store, viewer }] = [Number(value), editor];
    if (!store.tiers[index]) return;
    viewer.chooseLane(index);
    if (!edit.isPainted(store.tiers[index])) return editor.text.focus();
    if (viewer.selection.start_s === viewer.selection.end_s) throw new Error("Select a stretch first, by dragging across the picture.");
    store.commit(edit.paint(store.tiers, index, viewer.selection, shiftKey));
  },
  write: (editor) => editor.text.focus(),
  erase: ({ store, viewer, tier }) => tier && store.commit(edit.erase(store.tiers, viewer.lane, viewer.selection)),
  split: ({ store, viewer, tier }) => tier && store.commit(edit.split(store.tiers, viewer.lane, viewer.selection.start_s)),
  undo: ({ store }) => store.undo(),
  redo: ({ store }) => store.redo(),
  addTier({ store }, kind) {
    const count = store.tiers.filter((tier) => tier.kind === kind).length;
    const name = edit.freeName(store.tiers, `${kind === "speaker" ? "Speaker" : "Notes"} ${count + 1}`);
    const after = store.tiers.findLastIndex((tier) => tier.kind === kind) + 1;
    store.commit(store.tiers.toSpliced(after, 0, { name, kind, items: [] }));
  },
  removeTier: ({ store }, index) => store.commit(store.tiers.toSpliced(Number(index), 1)),
  goTo({ viewer }, value) {
    const [lane, start_s, end_s] = value.split(" ").map(Number);
    viewer.chooseLane(lane);
    viewer.play(start_s, end_s);
  },
  keepMine: ({ store }) => store.resolveConflict(true),
  takeTheirs: ({ store }) => store.resolveConflict(false),
  restore: ({ store }, revision) => store.send("restore/", { revision }),
  use: ({ store, viewer }, fields) => store.send("use/", { ...fields, channel: viewer.channel }),
  async import(editor, fields) {
    await editor.store.send("import/", fields);
    editor.say(`Imported ${fields.file.name}. Check the kind of each tier under Tiers.`);
  },
  propose: (editor, { speakers }) => proposal.propose(editor, speakers),
  followProposal: proposal.follow,
  cancelProposal: proposal.cancel,
  exportWav({ viewer }, part) {
    const { start_s, end_s } = viewer.selection;
    if (part && start_s === end_s) throw new Error("Select a stretch first.");
    download(withQuery(`${viewer.pictures.url}export.wav`, part ? viewer.selection : {}));
  },
  async exportTextGrid({ store }) {
    await store.flush();
    download(`${store.url}export.TextGrid`);
  },
};

const download = (href) => Object.assign(document.createElement("a"), { href, download: "" }).click();

class MarkupEditor extends HTMLElement {
  connectedCallback() {
    this.viewer = this.querySelector("sound-viewer");
    this.text = this.querySelector("[name=text]");
    this.editable = Boolean(this.text);
    this.store = new Store(this.dataset.url, () => this.#show());
    this.ready = this.#start().catch((error) => this.say(error.message, "error"));
  }

  get tier() {
    return this.store.tiers[this.viewer.lane];
  }

  part(name) {
    return this.querySelector(`[data-part=${name}]`);
  }

  say(text, tone = "") {
    Object.assign(this.part("message"), { textContent: text, hidden: !text, className: `notice ${tone}` });
    if (tone) this.part("message").scrollIntoView({ block: "nearest" });
  }

  async run(action, value, event = {}) {
    if (this.part("message").matches(".error")) this.say("");
    try {
      await ACTIONS[action](this, value, event);
    } catch (error) {
      if (error !== this.store.failure) this.say(error.message, "error");
    }
  }

  async #start() {
    await this.viewer.ready;
    if (!this.viewer.view) return;
    await this.store.load();
    for (const name of ["pointerdown", "focusin"]) this.addEventListener(name, () => this.viewer.activate());
    for (const name of ["viewer:view", "input"]) this.addEventListener(name, () => showLabels(this));
    this.addEventListener("toggle", () => showLabels(this), true);
    this.addEventListener("click", (event) => {
      const { action, value } = event.target.closest("button[data-action]")?.dataset ?? {};
      if (!action) return;
      if (event.detail) this.viewer.stage.focus({ preventScroll: true });
      this.run(action, value, event);
    });
    if (this.editable) this.#listenForEdits();
    this.dataset.ready = "";
  }

  #listenForEdits() {
    const { store, viewer, text } = this;
    for (const name of ["viewer:select", "viewer:lane"]) this.addEventListener(name, () => this.#showText());
    this.addEventListener("viewer:boundary", ({ detail: { lane, from_s, to_s, done } }) => {
      const moved = edit.moveBoundary(store.tiers, lane, from_s, to_s, 1 / viewer.rate_hz);
      viewer.select(to_s, to_s, { reveal: false });
      if (done) store.commit(moved);
      this.#showLanes(moved);
    });
    this.addEventListener("submit", (event) => {
      event.preventDefault();
      this.run(event.target.dataset.action, Object.fromEntries(new FormData(event.target)));
    });
    this.addEventListener("change", ({ target }) => target.dataset.tier && this.#changeTier(target));
    text.addEventListener("input", () => {
      const typing = JSON.stringify([viewer.lane, viewer.selection]);
      store.commit(edit.label(store.tiers, viewer.lane, viewer.selection, text.value), { typing });
    });
    text.addEventListener("keydown", (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.shiftKey) viewer.play();
      else viewer.stage.focus({ preventScroll: true });
    });
    this.run("followProposal");
  }

  #changeTier(control) {
    const [index, field, value] = [Number(control.dataset.tier), control.dataset.field, control.value.trim()];
    const { tiers } = this.store;
    if (field === "name" && (!value || tiers.some(({ name }, at) => name === value && at !== index))) {
      control.value = tiers[index].name;
      return this.say("Give each tier a name of its own.", "error");
    }
    this.store.commit(edit.changed(tiers, index, { [field]: value }));
  }

  #showLanes(tiers) {
    this.viewer.setLanes("tiers", tiers.map((tier) => ({ ...tier, editable: this.editable })));
  }

  #showText() {
    const { tier, viewer, text } = this;
    const item = tier && edit.itemAt(tier, viewer.selection);
    if (text.value !== (item?.[2] ?? "")) text.value = item?.[2] ?? "";
    text.disabled = !tier || (edit.isPainted(tier) && !item);
    text.placeholder = text.disabled ? "Pick a label, or a transcript or note tier" : `Text in ${tier.name}`;
  }

  #show() {
    const spans = this.store.state.sample?.spans ?? [];
    this.#showLanes(this.store.tiers);
    this.viewer.setLanes("sample", spans.length ? [{ name: "Compared", kind: "sample", items: spans.map((span) => [...span, ""]) }] : []);
    for (const show of [showTiers, showLabels, showState]) show(this);
    if (this.editable) this.#showText();
  }
}

customElements.define("markup-editor", MarkupEditor);

function actionFor({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (ctrlKey || metaKey) return [{ z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()]];
  // By position, since Shift, and some keyboards, change what a digit key types.
  const digit = !altKey && key !== "/" && /^(?:Digit|Numpad)([1-9])$/.exec(code);
  return digit ? ["mark", digit[1] - 1] : [{ Enter: "write", Delete: "erase", Backspace: "erase", "/": "split" }[key]];
}

document.addEventListener("keydown", (event) => {
  const editor = activeViewer()?.closest("markup-editor[data-ready]");
  const [action, value] = actionFor(event);
  if (!editor?.editable || !action || isTaken(event)) return;
  event.preventDefault();
  editor.run(action, value, event);
});

const unsaved = () => editors().filter(({ store }) => store.unsaved);
const saveAll = () => Promise.allSettled(unsaved().map(({ store }) => store.flush()));

addEventListener("beforeunload", (event) => unsaved().length && (event.preventDefault(), saveAll()));
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !unsaved().length || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await saveAll();
  location.assign(link.href);
});
