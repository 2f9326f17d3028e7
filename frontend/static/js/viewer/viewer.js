// <sound-viewer>: one channel of a recording, with a view, a selection and rows of labels.
// Its markup is editor/viewer.html. It emits viewer:select, :activate, :lane, :view and :boundary.

import { showError } from "../page.js";
import { COMMANDS, isTaken, MOVES } from "./commands.js";
import { draw, palette } from "./draw.js";
import { clamp, geometry, toX } from "./geometry.js";
import { Pictures } from "./pictures.js";
import * as player from "./player.js";
import { listenToPointer } from "./pointer.js";
import { readout } from "./readout.js";
import { channelUrl, getJson } from "./requests.js";
import { showSettings } from "./settings.js";

const SHORTEST_VIEW_S = 0.01;
const FIRST_VIEW_S = 6;

export const viewers = () => [...document.querySelectorAll("sound-viewer")];
export const activeViewer = () => document.querySelector("sound-viewer.active");

class SoundViewer extends HTMLElement {
  selection = { start_s: 0, end_s: 0 };
  lanes = [];
  lane = 0;
  tracks = [];
  #groups = new Map([["tiers", []]]);
  #pointer = null;
  #frame = 0;

  connectedCallback() {
    this.ready ??= this.#start().catch((error) => showError(error.message));
  }

  disconnectedCallback() {
    if (this.isPlaying) player.stop();
  }

  async #start() {
    this.recording = Number(this.dataset.recording);
    this.canvas = this.querySelector("canvas");
    this.stage = this.querySelector(".stage");
    this.channel = Number(this.dataset.channel);
    if (!activeViewer()) this.activate();
    showSettings();
    const about = await getJson(channelUrl(this.recording, this.channel));
    Object.assign(this, { rate_hz: about.rate_hz, duration_s: about.duration_s });
    this.view = { start_s: 0, end_s: Math.min(this.duration_s, FIRST_VIEW_S) };
    this.#offerChannels(about.channels);
    this.#listen();
    this.setChannel(this.channel);
    this.setLanes("tiers", about.tiers.filter((tier) => tier.items.length));
    if (this.dataset.end) this.select(Number(this.dataset.start), Number(this.dataset.end));
  }

  #offerChannels(count) {
    const menu = this.querySelector("[data-channels]");
    menu.append(...Array.from({ length: count }, (_, at) => new Option(`Channel ${at + 1}`, at + 1)));
    menu.hidden = count < 2;
    menu.addEventListener("change", () => this.setChannel(Number(menu.value)));
  }

  #listen() {
    listenToPointer(this);
    new ResizeObserver(() => this.refresh()).observe(this.stage);
    for (const name of ["pointerdown", "focusin"]) this.addEventListener(name, () => this.activate());
    this.stage.addEventListener("focus", () => (this.querySelector(".menu").open = false));
    this.addEventListener("click", ({ target, detail }) => {
      const key = target.closest("[data-key]")?.dataset.key;
      if (key) COMMANDS[key](this);
      // After a click, Space should play, not press the same control again.
      if (detail && target.matches("[data-key], [type=checkbox]")) this.stage.focus({ preventScroll: true });
    });
    for (const field of this.querySelectorAll("[data-edge]")) {
      field.addEventListener("change", () => {
        const time_s = this.onSample(Number(field.value));
        const { start_s, end_s } = this.selection;
        if (field.dataset.edge === "start_s") this.select(time_s, Math.max(time_s, end_s));
        else this.select(Math.min(time_s, start_s), time_s);
      });
    }
  }

  get shown_s() {
    return this.view.end_s - this.view.start_s;
  }

  get isPlaying() {
    return player.playing()?.owner === this;
  }

  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(`viewer:${name}`, { detail, bubbles: true }));
  }

  activate() {
    if (activeViewer() === this) return;
    activeViewer()?.classList.remove("active");
    this.classList.add("active");
    this.emit("activate");
  }

  setChannel(channel) {
    if (this.isPlaying) player.stop();
    this.channel = this.querySelector("[data-channels]").value = channel;
    this.pictures = new Pictures(channelUrl(this.recording, channel), () => this.redraw(), showError);
    this.refresh();
    this.emit("select", this.selection);
  }

  setLanes(group, lanes) {
    this.lanes = [...this.#groups.set(group, lanes).values()].flat();
    this.lane = clamp(this.lane, 0, Math.max(0, this.lanes.length - 1));
    this.redraw();
  }

  chooseLane(index) {
    this.lane = clamp(index, 0, Math.max(0, this.lanes.length - 1));
    this.redraw();
    this.emit("lane");
  }

  setTracks(tracks) {
    this.tracks = tracks;
    this.redraw();
  }

  // The words of a word tier if there is one, or else of the transcript.
  textAt(start_s, end_s) {
    const middle_s = (start_s + end_s) / 2;
    const within = ([from, to]) => (from <= middle_s && middle_s <= to) || (start_s <= from && to <= end_s);
    const tiers = this.#groups.get("tiers");
    const ranked = [...tiers.filter(({ name }) => /word/i.test(name)), ...tiers.filter(({ kind }) => kind === "transcript")];
    return ranked.map(({ items }) => items.filter(within).map((item) => item[2]).join(" ")).find(Boolean) ?? "";
  }

  onSample(time_s) {
    return Math.round(clamp(time_s, 0, this.duration_s) * this.rate_hz) / this.rate_hz;
  }

  select(from_s, to_s, { reveal = true } = {}) {
    const [start_s, end_s] = [from_s, to_s].map((time_s) => clamp(time_s, 0, this.duration_s)).sort((a, b) => a - b);
    this.selection = { start_s, end_s };
    if (reveal) this.reveal();
    this.redraw();
    this.emit("select", this.selection);
  }

  reveal() {
    const { start_s, end_s } = this.selection;
    if (end_s - start_s > this.shown_s) this.zoomToSelection();
    else if (start_s < this.view.start_s || end_s > this.view.end_s) this.centre((start_s + end_s) / 2);
  }

  show(from_s, length_s) {
    const shown_s = Math.min(Math.max(length_s, SHORTEST_VIEW_S), this.duration_s);
    const start_s = clamp(from_s, 0, this.duration_s - shown_s);
    this.view = { start_s, end_s: Math.min(start_s + shown_s, this.duration_s) };
    this.refresh();
    this.emit("view", this.view);
  }

  centre(time_s) {
    this.show(time_s - this.shown_s / 2, this.shown_s);
  }

  pan(views) {
    this.show(this.view.start_s + views * this.shown_s, this.shown_s);
  }

  // About a time that stays where it is, or else about the selection if that is in view.
  zoom(factor, fixed_s) {
    const { start_s, end_s } = this.view;
    const shown_s = Math.max(this.shown_s * factor, SHORTEST_VIEW_S);
    if (fixed_s !== undefined) return this.show(fixed_s - ((fixed_s - start_s) * shown_s) / this.shown_s, shown_s);
    const middle_s = (this.selection.start_s + this.selection.end_s) / 2;
    this.show((middle_s > start_s && middle_s < end_s ? middle_s : (start_s + end_s) / 2) - shown_s / 2, shown_s);
  }

  zoomToSelection() {
    const { start_s, end_s } = this.selection;
    if (start_s < end_s) this.show(start_s - 0.05 * (end_s - start_s), 1.1 * (end_s - start_s));
  }

  // The stretch given, or the selection, or from the cursor on.
  play(from_s, to_s) {
    if (from_s !== undefined) this.select(from_s, to_s);
    const { start_s, end_s } = this.selection;
    const fromCursor = { start_s: start_s < this.duration_s ? start_s : 0, end_s: this.duration_s };
    const stretch = this.onSample(start_s) < this.onSample(end_s) ? this.selection : fromCursor;
    player.play({ recording: this.recording, channel: this.channel, ...stretch, owner: this });
  }

  // Stopping in open playback leaves the cursor there, so that Space goes on from it.
  stop() {
    const paused = this.isPlaying && this.selection.start_s === this.selection.end_s;
    if (paused) this.select(...Array(2).fill(this.onSample(player.position())));
    player.stop();
  }

  point(at) {
    this.#pointer = at;
    this.querySelector(".readout").textContent = readout(this, at);
  }

  refresh() {
    if (!this.pictures || !this.stage.clientWidth) return;
    this.colours = palette(this);
    this.#measure();
    this.pictures.want(this.view, this.duration_s, clamp(Math.round(this.box.span * devicePixelRatio), 50, 2400));
    this.redraw();
  }

  #measure() {
    this.box = geometry(this.stage.clientWidth, this.lanes, "compact" in this.dataset);
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.colours) return;
      this.#measure();
      draw(this);
      this.point(this.#pointer);
      for (const field of this.querySelectorAll("[data-edge]:not(:focus)")) field.value = this.selection[field.dataset.edge].toFixed(4);
      if (this.pictures.waveform && this.pictures.spectrogram) this.dataset.drawn = "";
    });
  }

  showPlaying() {
    const head = this.querySelector(".playhead");
    const following = !head.hidden;
    head.hidden = !this.isPlaying;
    this.querySelector("[data-key=' ']").textContent = this.isPlaying ? "Stop" : "Play";
    if (this.isPlaying && !following) this.#follow(head, true);
  }

  #follow(head, wasInView) {
    if (!this.isPlaying) return;
    const time_s = player.position();
    if (wasInView && time_s > this.view.end_s && this.shown_s > 1) this.show(time_s, this.shown_s);
    const inView = time_s >= this.view.start_s && time_s <= this.view.end_s;
    head.style.transform = `translateX(${inView && this.box ? toX(this.box, this.view, time_s) : -10}px)`;
    requestAnimationFrame(() => this.#follow(head, inView));
  }
}

customElements.define("sound-viewer", SoundViewer);

const refreshAll = () => viewers().forEach((viewer) => viewer.refresh());
document.addEventListener("viewer:settings", refreshAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refreshAll);
document.addEventListener("viewer:playing", () => viewers().forEach((viewer) => viewer.showPlaying()));

document.addEventListener("keydown", (event) => {
  const viewer = activeViewer();
  if (!viewer?.view || isTaken(event)) return;
  // Some keyboards need AltGr, which reads as Ctrl and Alt, for the brackets.
  const plain = !(event.ctrlKey || event.metaKey || event.altKey) || (/[[\]]/.test(event.key) && event.altKey);
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const command = (event.target === viewer.stage && MOVES[key]) || (plain && COMMANDS[key]);
  if (!command) return;
  if (key !== "Escape") event.preventDefault();
  command(viewer, event);
});
