// Saves entries one at a time, in order, and keeps trying while the server cannot be reached.
// A field with data-action saves itself. A form or link with data-after-saving waits for the rest.
import { csrfHeaders } from "../page.js";

const TYPING_PAUSE_MS = 800;
const RETRY_MS = 2000;
const root = document.querySelector("[data-autosave]");
const typing = new Map();
let queue = Promise.resolve();
let waiting = 0;
let refusals = 0;

const say = (text) => (root.querySelector("[data-saved]").textContent = text);

export function complain(text) {
  const notice = root.querySelector("[data-problem]");
  notice.textContent = text;
  notice.hidden = !text;
}

async function post(entry) {
  for (;;) {
    const body = new URLSearchParams({ ...entry, seen: root.dataset.seen });
    const reply = await fetch(root.dataset.autosave, { method: "POST", body, headers: csrfHeaders() }).catch(() => null);
    if (reply && reply.status < 502) return reply;
    complain("The server is not answering. Keep this page open: your entries will be saved when it is back.");
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function send(entry) {
  const reply = await post(entry);
  if (!reply.ok || reply.redirected) {
    const plain = reply.headers.get("Content-Type")?.startsWith("text/plain");
    const cause = reply.redirected ? "You have been logged out. Reload the page." : "Reload the page and try again.";
    complain(`Not saved. ${plain ? await reply.text() : cause}`);
    refusals += 1;
    return null;
  }
  const saved = await reply.json();
  root.dataset.seen = saved.seen;
  for (const [id, html] of Object.entries(saved.parts)) {
    const part = document.getElementById(id);
    if (part) part.innerHTML = html;
  }
  complain("");
  root.dispatchEvent(new CustomEvent("entry:saved", { detail: saved }));
  return saved;
}

// Resolves to the server's answer, or to null if the entry was refused.
export function save(entry) {
  waiting += 1;
  say("Saving…");
  queue = queue
    .then(() => send(entry))
    .catch(() => (complain("Not saved. Reload the page and try again."), null))
    .then((saved) => {
      waiting -= 1;
      if (!waiting && !typing.size) say(saved ? "Saved" : "Not saved");
      return saved;
    });
  return queue;
}

function saveField(field) {
  clearTimeout(typing.get(field));
  typing.delete(field);
  const value = field.type === "checkbox" && !field.checked ? "" : field.value;
  save({ action: field.dataset.action, key: field.dataset.key ?? "", value }).then((saved) =>
    field.setAttribute("aria-invalid", !saved),
  );
}

export async function allSaved() {
  const before = refusals;
  [...typing.keys()].forEach(saveField);
  while (waiting) await queue;
  return refusals === before;
}

root?.addEventListener("input", ({ target }) => {
  if (!target.dataset.action) return;
  if (target.matches("select, [type=radio], [type=checkbox]")) return saveField(target);
  say("Saving…");
  clearTimeout(typing.get(target));
  typing.set(target, setTimeout(saveField, TYPING_PAUSE_MS, target));
});
root?.addEventListener("focusout", ({ target }) => typing.has(target) && saveField(target));

// On the window, so that it comes after the page's own question of whether to go ahead.
addEventListener("submit", async (event) => {
  if (event.defaultPrevented || !event.target.matches("[data-after-saving]")) return;
  event.preventDefault();
  if (!(await allSaved())) return;
  event.target.elements.seen.value = root.dataset.seen;
  event.target.submit();
});
root?.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-after-saving]");
  if (!link) return;
  event.preventDefault();
  if (await allSaved()) location.assign(link.href);
});
addEventListener("beforeunload", (event) => (waiting || typing.size) && event.preventDefault());
