// Behaviour that any page can ask for with a data attribute, and showing a failed request.

export const csrfHeaders = () => ({ "X-CSRFToken": document.body.dataset.csrf });

export function showError(text) {
  const notice = document.getElementById("page-error");
  notice.textContent = text;
  notice.hidden = !text;
  if (text) notice.scrollIntoView({ block: "nearest" });
}

// A refusal comes as plain text; any other failure is described by its status.
export function failureText(request) {
  if (request.getResponseHeader("Content-Type")?.startsWith("text/plain")) return request.responseText;
  if (request.status === 0) return "The server did not answer. Check the connection and try again.";
  if (request.status === 403) return "Your role does not allow that, or this page is out of date.";
  return `The server could not do that (status ${request.status}). Reload the page and try again.`;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  const copy = target.closest("[data-copy]");
  if (copy) {
    navigator.clipboard
      .writeText(document.querySelector(copy.dataset.copy).textContent)
      .then(() => (copy.textContent = "Copied"));
  }
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("htmx:responseError", ({ detail }) => showError(failureText(detail.xhr)));

// A job that ends reloads the page, which must not cut off an upload or wipe what is being typed.
const edited = new Set();
document.addEventListener("input", ({ target }) => target.form && edited.add(target.form));
document.addEventListener("submit", ({ target }) => edited.delete(target));
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const busy = edited.size > 0 || document.querySelector("[aria-busy=true]");
  if (!busy || !event.detail.xhr.getResponseHeader("HX-Refresh")) return;
  event.preventDefault();
  const link = Object.assign(document.createElement("a"), { href: "", textContent: "Finished: reload to see it." });
  event.detail.elt.closest(".job")?.replaceChildren(link);
});
