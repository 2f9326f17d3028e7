// One recording's tiers, with their undo history and their saving.

import { getJson, post } from "../viewer/requests.js";
import { completed } from "./tiers.js";

const SAVE_AFTER_MS = 700;
const RETRY_MS = 5000;
const HISTORY = 500;

export class Store {
  tiers = [];
  past = [];
  future = [];
  // Why the tiers are not saved: an Error, whose status is 409 when another window has saved.
  failure = null;
  #saved = this.tiers;
  #summary = "";
  #typing = null;
  #timer;
  #queue = Promise.resolve();

  constructor(url, onChange) {
    Object.assign(this, { url, onChange });
  }

  get unsaved() {
    return this.tiers !== this.#saved;
  }

  async load() {
    this.#receive(await getJson(this.url));
  }

  // Edits with the same `typing` in a row are undone together. A `summary` names a revision.
  commit(tiers, { typing = null, summary = "" } = {}) {
    if (JSON.stringify(tiers) === JSON.stringify(this.tiers)) return;
    if (!typing || typing !== this.#typing) this.#remember();
    this.#summary ||= summary;
    this.#become(tiers, typing);
  }

  undo() {
    if (!this.past.length) return;
    this.future.push(this.tiers);
    this.#become(this.past.pop());
  }

  redo() {
    if (!this.future.length) return;
    this.past.push(this.tiers);
    this.#become(this.future.pop());
  }

  // Resolves once all is saved, and rejects with the reason if it cannot be.
  flush() {
    return this.#inTurn(() => this.#save());
  }

  // A change that the server makes, on top of all that was done here.
  send(path, fields) {
    return this.#inTurn(async () => {
      await this.#save();
      const response = await post(this.url + path, { ...fields, version: this.state.version }).catch((error) => {
        if (error.status === 409) this.#fail(error);
        throw error;
      });
      this.#receive(await response.json());
    });
  }

  // Either way nothing is lost: theirs stays a revision, and mine stays one Undo away.
  async resolveConflict(keepMine) {
    const state = await getJson(this.url);
    if (!keepMine) return this.#receive(state);
    Object.assign(this, { state, failure: null });
    [this.#saved, this.#summary] = [null, "Replaced another window's edits"];
    await this.flush();
  }

  #inTurn(work) {
    return (this.#queue = this.#queue.then(work, work));
  }

  #remember() {
    this.past = [...this.past.slice(-HISTORY), this.tiers];
    this.future = [];
  }

  #become(tiers, typing = null) {
    [this.tiers, this.#typing] = [tiers, typing];
    this.#saveIn(SAVE_AFTER_MS);
    this.onChange();
  }

  #saveIn(delay_ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush().catch(() => {}), delay_ms);
  }

  #receive(state) {
    if (state.tiers) {
      if (this.state) this.#remember();
      this.tiers = this.#saved = completed(state.tiers);
    }
    Object.assign(this, { state, failure: null });
    this.onChange();
  }

  #fail(error) {
    this.failure = error;
    if (![400, 409].includes(error.status)) this.#saveIn(RETRY_MS);
    this.onChange();
  }

  async #save() {
    if (this.failure?.status === 409) throw this.failure;
    if (!this.unsaved) return this.failure && this.#receive({ ...this.state, tiers: null });
    const [tiers, summary] = [this.tiers, this.#summary];
    try {
      const response = await post(`${this.url}save/`, { version: this.state.version, summary, tiers: new Blob([JSON.stringify(tiers)]) });
      const state = await response.json();
      this.#saved = tiers;
      if (summary === this.#summary) this.#summary = "";
      this.#receive(state);
    } catch (error) {
      this.#fail(error);
      throw error;
    }
  }
}
