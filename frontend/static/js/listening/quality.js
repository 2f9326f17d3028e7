// Rating the settings of a Vocal Profile Analysis.
import { save } from "./autosave.js";
import { selectedStretch, stretchOf } from "./viewer.js";

const rows = [...document.querySelectorAll("[data-rated]")];
const needed = rows.filter((row) => !("optional" in row.dataset));
const degreeOf = (row) => row.querySelector("[aria-pressed=true]")?.dataset.degree;
let current;

function mark(row) {
  current?.removeAttribute("aria-current");
  current = row;
  row.ariaCurrent = "true";
}

function step(by) {
  mark(rows[rows.indexOf(current) + by] ?? current);
  current.focus({ preventScroll: true });
  current.scrollIntoView({ block: "nearest" });
}

function showProgress() {
  document.getElementById("progress").textContent = `${needed.filter(degreeOf).length} of ${needed.length} rated`;
}

function show(row, degree) {
  for (const button of row.querySelectorAll("[data-degree]")) button.ariaPressed = button.dataset.degree === degree;
  showProgress();
}

async function rate(row, degree) {
  const before = degreeOf(row);
  show(row, degree);
  if (!(await save({ action: "degree", key: row.dataset.rated, value: degree }))) show(row, before);
}

function addExample() {
  const stretch = selectedStretch();
  if (stretch) save({ action: "example", key: current.dataset.rated, ...stretch });
}

function openNote() {
  const note = current.querySelector("[data-action=note]");
  note.hidden = false;
  note.focus();
}

export function qualityKeys(key) {
  const degree = { "?": "unclear", "-": "-1", "+": "1" }[key] ?? key;
  const action = { j: () => step(1), k: () => step(-1), e: addExample, n: openNote }[key];
  if (action) action();
  else if ([...current.querySelectorAll("[data-degree]")].some((button) => button.dataset.degree === degree)) {
    rate(current, degree);
    step(1);
  } else return false;
  return true;
}

function clicked(row, event) {
  const button = event.target.closest("button");
  mark(row);
  if (!button) return;
  // After a mouse click, Space should play the sound and not press the button again.
  if (event.detail) row.focus({ preventScroll: true });
  const { degree } = button.dataset;
  if (degree) rate(row, degree === degreeOf(row) ? "" : degree);
  else if ("example" in button.dataset) addExample();
  else if ("note" in button.dataset) openNote();
  else if ("removeExample" in button.dataset) {
    save({ action: "remove_example", key: row.dataset.rated, ...stretchOf(button.parentElement) });
  }
}

showProgress();
if (document.querySelector("[data-autosave]")) {
  mark(needed.find((row) => !degreeOf(row)) ?? rows[0]);
  for (const row of rows) {
    row.addEventListener("click", (event) => clicked(row, event));
    row.addEventListener("focusin", () => mark(row));
  }
  document.getElementById("rest-neutral").addEventListener("click", async ({ target }) => {
    const left = needed.filter((row) => !degreeOf(row));
    target.blur();
    if (await save({ action: "rest_neutral" })) left.filter((row) => !degreeOf(row)).forEach((row) => show(row, "0"));
  });
}
