// The disguise sliders: show each one's value, and play a preview as they move.
import { showError } from "./page.js";

const UNCHANGED = { size: 1, pitch: 1, tilt_db_per_octave: 0, roughness: 0 };
const form = document.getElementById("studio");
const audio = form?.querySelector("audio");
const status = document.getElementById("now-playing");
let newest = 0;

async function play(settings, words) {
  const turn = ++newest;
  status.textContent = "Preparing…";
  const query = new URLSearchParams({ sample: form.elements.sample.value, ...settings });
  const reply = await fetch(`${form.dataset.preview}?${query}`).catch(() => null);
  const sound = await reply?.blob();
  if (turn !== newest) return;
  if (!reply?.ok || reply.redirected) {
    status.textContent = "";
    return showError(reply?.status === 400 ? await sound.text() : "The preview could not be made. Reload the page and try again.");
  }
  showError("");
  URL.revokeObjectURL(audio.src);
  Object.assign(audio, { src: URL.createObjectURL(sound), hidden: false });
  status.textContent = words;
  audio.play().catch(() => {});
}

function playDisguised() {
  const settings = Object.keys(UNCHANGED).map((name) => [name, form.elements[name].value]);
  play(Object.fromEntries(settings), "The first seconds, disguised");
}

if (form) {
  let waiting;
  for (const slider of form.querySelectorAll("[type=range]")) {
    const show = () => (slider.labels[0].querySelector(".reading").textContent = slider.value.replace("-", "−"));
    show();
    slider.addEventListener("input", show);
    slider.addEventListener("change", () => {
      clearTimeout(waiting);
      waiting = setTimeout(playDisguised, 300);
    });
  }
  document.getElementById("hear-disguised").addEventListener("click", playDisguised);
  document.getElementById("hear-original").addEventListener("click", () => play(UNCHANGED, "The first seconds, unchanged"));
}
