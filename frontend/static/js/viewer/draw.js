// Painting a viewer's canvas.

import { clock, toX } from "./geometry.js";
import { LONGEST_TRACKS_S } from "./pictures.js";
import { settings } from "./settings.js";

// The spectrogram is black on white in both themes, so its overlays have fixed colours.
const [F0, FORMANT, TOKEN] = ["#0a58e0", "#e0201a", "#00a651"];
const TICKS_S = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200];
const TONES = { speaker: "side", exclusion: "bad", sample: "good" };

export function palette(element) {
  const probe = element.appendChild(document.createElement("span"));
  const resolve = (name) => ((probe.style.color = `var(--${name})`), [name, getComputedStyle(probe).color]);
  const colours = Object.fromEntries(["ink", "muted", "line", "sunken", "accent", "side", "bad", "good"].map(resolve));
  probe.remove();
  return { ...colours, font: getComputedStyle(element).fontFamily };
}

export function draw(viewer) {
  const { canvas, box } = viewer;
  const scale = devicePixelRatio;
  [canvas.width, canvas.height] = [Math.round(box.width * scale), Math.round(box.height * scale)];
  canvas.style.height = `${box.height}px`;
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  pen.textBaseline = "middle";
  new Painter(pen, viewer).paint();
}

class Painter {
  constructor(pen, viewer) {
    const { box, view, colours, pictures } = viewer;
    Object.assign(this, { pen, viewer, box, view, colours, pictures });
    this.x = (time_s) => toX(box, view, time_s);
  }

  paint() {
    const { box, viewer } = this;
    this.inside(box.overview, () => this.overview());
    this.inside({ top: box.ruler.top, height: box.ruler.height + 1 }, () => this.ruler());
    this.wave();
    this.spectrum();
    viewer.lanes.forEach((lane, index) => this.lane(lane, box.lanes[index], index === viewer.lane));
    this.inside({ top: box.wave.top, height: box.height }, () => this.selection());
  }

  inside({ top, height }, paint) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(this.box.left, top, this.box.span, height);
    this.pen.clip();
    paint();
    this.pen.restore();
  }

  fill(colour, x, y, width, height, alpha = 1) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: alpha }).fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  text(text, x, y, align, { colour = this.colours.muted, font = "11px", room = Infinity } = {}) {
    const pen = Object.assign(this.pen, { fillStyle: colour, textAlign: align, font: `${font} ${this.colours.font}` });
    let shown = text.slice(0, 300).replace(/\s+/g, " ");
    for (let length = shown.length; length && pen.measureText(shown).width > room; ) {
      length = Math.min(length - 1, Math.floor((length * room) / pen.measureText(shown).width));
      shown = length ? `${shown.slice(0, length)}…` : "";
    }
    pen.fillText(shown, x, y);
  }

  line(points, colour, width) {
    const pen = Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    pen.beginPath();
    for (const [x, y, isNew] of points) pen[isNew ? "moveTo" : "lineTo"](x, y);
    pen.stroke();
  }

  // Returns the peak that fills the row.
  outline({ start_s, end_s, low, high }, view, row, colour) {
    const peak = Math.max(1e-4, ...high, ...low.map((value) => -value));
    const y = (value) => row.top + (row.height / 2) * (1 - (0.94 * value) / peak);
    const x = (column) => toX(this.box, view, start_s + ((column + 0.5) * (end_s - start_s)) / low.length);
    const points = low.flatMap((_, at) => (at % 2 ? [low, high] : [high, low]).map((side) => [x(at), y(side[at])]));
    this.line(points, colour, 1);
    return peak;
  }

  overview() {
    const { box, colours } = this;
    const whole = { start_s: 0, end_s: this.viewer.duration_s };
    this.fill(colours.sunken, box.left, 0, box.span, box.overview.height);
    if (this.pictures.overview) this.outline(this.pictures.overview, whole, box.overview, colours.muted);
    const [from, to] = [this.view.start_s, this.view.end_s].map((time_s) => toX(box, whole, time_s));
    this.fill(colours.accent, from, 0, Math.max(2, to - from), box.overview.height, 0.25);
    for (const x of [from, to - 2]) this.fill(colours.accent, x, 0, 2, box.overview.height);
  }

  ruler() {
    const { box, view } = this;
    const step_s = TICKS_S.find((tick_s) => this.x(view.start_s + tick_s) - box.left > 75) ?? TICKS_S.at(-1);
    const decimals = Math.max(0, -Math.floor(Math.log10(step_s)));
    for (let tick = Math.ceil(view.start_s / step_s); tick * step_s <= view.end_s; tick++) {
      const x = this.x(tick * step_s);
      this.fill(this.colours.muted, x, box.ruler.bottom - 12, 1, 12, 0.6);
      if (x < box.right - 40) this.text(clock(tick * step_s, decimals), x + 4, box.ruler.bottom - 8, "left");
    }
  }

  wave() {
    const { box, colours } = this;
    for (const y of [box.wave.top, box.wave.top + box.wave.height / 2]) this.fill(colours.line, box.left, y, box.span, 1);
    if (!this.pictures.waveform) return;
    let peak;
    this.inside(box.wave, () => (peak = this.outline(this.pictures.waveform, this.view, box.wave, colours.side)));
    this.text(`${(20 * Math.log10(peak)).toFixed(0).replace("-", "−")} dBFS`, box.left - 6, box.wave.top + 8, "right");
  }

  spectrum() {
    const { box, view } = this;
    const row = box.spectrum;
    const y = (hz) => row.bottom - (hz / settings.top_hz) * row.height;
    const tracks = view.end_s - view.start_s <= LONGEST_TRACKS_S && this.pictures.tracks;
    this.inside(row, () => {
      this.fill("#fff", box.left, row.top, box.span, row.height);
      if (this.pictures.spectrogram) {
        const { image, start_s, end_s, top_hz } = this.pictures.spectrogram;
        this.pen.imageSmoothingQuality = "high";
        this.pen.drawImage(image, this.x(start_s), y(top_hz), this.x(end_s) - this.x(start_s), row.bottom - y(top_hz));
      }
      if (tracks && settings.formants) this.formants(tracks, y);
      for (const { points } of this.viewer.tracks) this.haloed(points.map(([time_s, hz]) => [this.x(time_s), y(hz)]), TOKEN);
    });
    const step_hz = settings.top_hz > 10000 ? 4000 : settings.top_hz > 5500 ? 2000 : settings.top_hz > 2000 ? 1000 : 250;
    for (let hz = step_hz; hz <= settings.top_hz; hz += step_hz) {
      this.fill(this.colours.muted, box.left - 4, y(hz), 4, 1);
      this.text(`${hz} Hz`, box.left - 6, y(hz), "right");
    }
    if (tracks && settings.f0) this.f0(tracks);
  }

  haloed(points, colour) {
    this.line(points, "#fffd", 4);
    this.line(points, colour, 2);
  }

  formants({ times_s, formants_hz }, y) {
    const size = Math.min(4, Math.max(1.5, this.x(0.01) - this.x(0)));
    times_s.forEach((time_s, at) => {
      for (const hz of formants_hz[at]) if (hz) this.fill(FORMANT, this.x(time_s) - size / 2, y(hz) - size / 2, size, size);
    });
  }

  f0({ times_s, f0_hz }) {
    const row = this.box.spectrum;
    const top_hz = settings.f0_ceiling_hz ?? (f0_hz.filter((hz) => hz > 400).length > f0_hz.length / 20 ? 800 : 400);
    const y = (hz) => row.bottom - (hz / top_hz) * row.height;
    const points = times_s.map((time_s, at) => [this.x(time_s), y(f0_hz[at]), !(time_s - times_s[at - 1] < 0.015)]);
    this.inside(row, () => this.haloed(points, F0));
    this.text("f0", this.box.right + 5, row.top + 6, "left");
    for (let hz = 100; hz < top_hz * 0.9; hz += 100) this.text(String(hz), this.box.right + 5, y(hz), "left");
  }

  lane({ name, kind, items }, row, isCurrent) {
    const { box, view, colours } = this;
    const [tone, middle] = [colours[TONES[kind] ?? "muted"], row.top + row.height / 2 + 1];
    if (isCurrent) this.fill(colours.sunken, 0, row.top, box.right, row.height);
    this.fill(colours.line, 0, row.bottom, box.right, 1);
    const style = isCurrent ? { colour: colours.ink, font: "600 12px" } : { font: "12px" };
    this.text(name, box.left - 6, middle, "right", { ...style, room: box.left - 8 });
    this.inside(row, () => {
      let drawnTo = -Infinity;
      for (const [start_s, end_s, text] of items) {
        if (end_s < view.start_s || start_s > view.end_s) continue;
        const [from, to] = [Math.max(box.left - 2, this.x(start_s)), Math.min(box.right + 2, this.x(end_s))];
        if (to - from < 1 && Math.abs(to - drawnTo) < 1) continue;
        drawnTo = to;
        this.fill(tone, from, row.top + 3, Math.max(1, to - from), row.height - 5, TONES[kind] ? 0.3 : 0.14);
        if (to - from > 3 || start_s === end_s) for (const x of [from, to - 1]) this.fill(tone, x, row.top + 3, 1, row.height - 5);
        const font = { colour: colours.ink, font: "13px" };
        if (start_s === end_s) this.text(text, from + 3, middle, "left", { ...font, room: 90 });
        else if (to - from > 10) this.text(text, (from + to) / 2, middle, "center", { ...font, room: to - from - 3 });
      }
    });
  }

  selection() {
    const { box, colours } = this;
    const [from, to] = [this.viewer.selection.start_s, this.viewer.selection.end_s].map(this.x);
    this.fill(colours.accent, from, 0, to - from, box.height, 0.14);
    for (const x of [from, to]) this.fill(colours.accent, x - 0.75, 0, 1.5, box.height);
  }
}
