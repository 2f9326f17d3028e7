// Fetching what the server computes for a view. Until it comes, the last picture is drawn stretched.

import { ask, getJson, withQuery } from "./requests.js";
import { settings } from "./settings.js";

export const LONGEST_TRACKS_S = 30;
const SETTLE_MS = 50;

export class Pictures {
  #asked = {};
  #timer;

  constructor(url, onChange, onError) {
    Object.assign(this, { url, onChange, onError });
  }

  want(view, duration_s, columns) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchAll(view, duration_s, columns), this.waveform ? SETTLE_MS : 0);
  }

  async #fetchAll(view, duration_s, columns) {
    const turn = this.#timer;
    const { window_s, top_hz, range_db, f0_floor_hz, f0_ceiling_hz, formant_ceiling_hz } = settings;
    this.#fetch("waveform", "waveform", { ...view, columns });
    this.#fetch("overview", "waveform", { columns: 600 });
    await this.#fetch("spectrogram", "spectrogram.png", { ...view, columns, window_s, top_hz, range_db }, async (url, signal) => ({
      ...view,
      top_hz,
      image: await createImageBitmap(await (await ask(url, { signal })).blob()),
    }));
    // Tracks cost the server most, so they wait for the picture and for the view to come to rest.
    if (turn !== this.#timer) return;
    if ((settings.f0 || settings.formants) && view.end_s - view.start_s <= LONGEST_TRACKS_S) {
      const seconds = { start_s: Math.floor(view.start_s), end_s: Math.min(duration_s, Math.ceil(view.end_s)) };
      this.#fetch("tracks", "tracks", { ...seconds, f0_floor_hz, f0_ceiling_hz, formant_ceiling_hz });
    }
  }

  async #fetch(name, path, query, load = getJson) {
    const url = withQuery(this.url + path, query);
    if (this.#asked[name]?.url === url) return;
    this.#asked[name]?.controller.abort();
    const asked = (this.#asked[name] = { url, controller: new AbortController() });
    try {
      const result = await load(url, asked.controller.signal);
      if (this.#asked[name] === asked) this[name] = result;
    } catch (error) {
      if (this.#asked[name] !== asked) return;
      this[name] = this.#asked[name] = undefined;
      this.onError(error.message);
    }
    this.onChange();
  }
}
