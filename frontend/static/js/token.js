// Draws the form's formant values on the spectrogram, and again whenever one is changed.

const CONTEXT_S = 0.2;
const form = document.querySelector("#review");
const viewer = document.querySelector("sound-viewer");
const start_s = Number(form.dataset.start);
const end_s = Number(form.dataset.end);
const times_s = [...form.querySelectorAll("[data-percent]")].map(
  (heading) => start_s + ((end_s - start_s) * heading.dataset.percent) / 100,
);

function draw() {
  const track = (formant) => ({
    points: [...form.querySelectorAll(`[data-formant="${formant}"]`)]
      .map((input, index) => [times_s[index], input.valueAsNumber])
      .filter(([, hz]) => hz > 0),
  });
  viewer.setTracks([1, 2, 3].map(track));
}

await customElements.whenDefined("sound-viewer");
await viewer.ready;
viewer.show(start_s - CONTEXT_S, end_s - start_s + 2 * CONTEXT_S);
draw();
form.addEventListener("input", draw);
