/** The little that the researcher's pages need beyond htmx: copying, confirming, sending a form once, and telling of failed requests. */

/** @param {HTMLElement} button */
async function copy(button) {
  const field = /** @type {HTMLInputElement} */ (document.getElementById(button.dataset.copy ?? ""));
  field.select();
  // A page served over plain HTTP to another machine has no clipboard object.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-copy]");
  if (button instanceof HTMLElement) copy(button);
});

// By the second click of a double click, the next item or a confirmation may have put its own button there.
addEventListener(
  "click",
  (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail < 2 || button?.type !== "submit" || !button.form) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** After so long without a new page, the sending was stopped or has failed, and the form works again. */
const PATIENCE_MS = 10_000;
/** @type {Set<EventTarget | null>} */
const sent = new Set();

addEventListener(
  "submit",
  (event) => {
    if (!sent.has(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || !(target instanceof HTMLFormElement) || target.getAttribute("method") !== "post") return;
  sent.add(target);
  setTimeout(() => sent.delete(target), PATIENCE_MS);
});

addEventListener("pageshow", () => sent.clear());

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A form that picks its own part out of the reply shows its refusal there.
document.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  if (detail.requestConfig.elt.matches("form[hx-select]") && detail.xhr.responseText.includes("danger refusal")) {
    Object.assign(detail, { shouldSwap: true, isError: false });
  }
});

// Nobody reads a hidden tab, so it need not poll.
document.addEventListener("htmx:beforeRequest", (event) => {
  const polls = event.target instanceof Element && event.target.matches('[hx-trigger^="every"]');
  if (polls && document.hidden) event.preventDefault();
});

document.addEventListener("htmx:afterRequest", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  const trouble = document.getElementById("trouble");
  if (trouble && detail.successful) trouble.hidden = true;
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.getElementById("trouble")?.removeAttribute("hidden"));
}
