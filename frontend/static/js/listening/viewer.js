// The recording beside the form.
import { complain } from "./autosave.js";

export const viewer = document.querySelector("sound-viewer");
export const viewerReady = customElements.whenDefined("sound-viewer").then(() => viewer.ready);

export const stretchOf = ({ dataset }) => ({ start_s: Number(dataset.start), end_s: Number(dataset.end) });

export function selectedStretch() {
  const { start_s, end_s } = viewer.selection ?? {};
  if (end_s > start_s) return { start_s, end_s };
  complain("Select a stretch of the recording first: drag across it, or press [ and ] as it plays.");
  return null;
}
