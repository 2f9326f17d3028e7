// Sends a form[data-upload]'s files one at a time, with progress. With data-upload="at-once" it
// starts as soon as files are chosen or dropped.
import { csrfHeaders, failureText } from "./page.js";

function send(form, file, bar) {
  const body = new FormData(form);
  body.set("file", file);
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  for (const [name, value] of Object.entries(csrfHeaders())) request.setRequestHeader(name, value);
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.send(body);
  return new Promise((resolve) => (request.onloadend = () => resolve(request)));
}

let failed = false;

async function upload(form) {
  const report = form.querySelector("[data-progress]");
  let next = null;
  failed = false;
  report.replaceChildren();
  form.ariaBusy = "true";
  for (const file of [...form.elements.file.files]) {
    const line = Object.assign(document.createElement("p"), { textContent: file.name, className: "small" });
    const bar = Object.assign(document.createElement("progress"), { ariaLabel: `Uploading ${file.name}` });
    report.append(line, bar);
    const request = await send(form, file, bar);
    next = request.getResponseHeader("Location");
    if (![201, 204].includes(request.status)) {
      failed = true;
      bar.remove();
      line.className = "notice error";
      line.textContent = `${file.name} was not stored. ${failureText(request)}`;
    }
  }
  form.ariaBusy = "false";
  if (failed) form.elements.file.value = "";
  else if (next) location.assign(next);
  else if (!document.querySelector("[aria-busy=true]")) location.reload();
}

for (const form of document.querySelectorAll("form[data-upload]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy !== "true") upload(form);
  });
  if (form.dataset.upload !== "at-once") continue;
  const start = () => {
    // If a required field is still empty, the button is how to go on once it is filled.
    form.querySelector("button").hidden = form.checkValidity();
    form.requestSubmit();
  };
  form.elements.file.addEventListener("change", start);
  form.addEventListener("dragover", (event) => event.preventDefault());
  form.addEventListener("drop", (event) => {
    event.preventDefault();
    form.elements.file.files = event.dataTransfer.files;
    start();
  });
}
