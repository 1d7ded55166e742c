/** Each change replaces the upload's form. What was unfolded, scrolled or typed meanwhile is carried over. */

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

const CONTROLS = "#upload :is(input, select, textarea)[id]:not([type=hidden], [type=file])";

/** @param {Control} control */
const stateOf = (control) =>
  control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type) ? control.checked : control.value;

function states() {
  const controls = /** @type {Control[]} */ ([...document.querySelectorAll(CONTROLS)]);
  return new Map(controls.map((control) => [control.id, stateOf(control)]));
}

/** As they were when the last request left. */
let sent = states();
/** @type {(() => void) | undefined} */
let restore;

function remember() {
  const unfolded = [...document.querySelectorAll("#upload details[id][open]")].map(({ id }) => id);
  const scrolled = document.getElementById("grid")?.scrollLeft ?? 0;
  const unsent = [...states()].filter(([id, state]) => state !== sent.get(id) || id.startsWith("range-"));
  const typing = document.activeElement?.matches("input:not([type]), input[type=text], textarea") && document.activeElement.id;
  return () => {
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
    document.getElementById("grid")?.scrollTo({ left: scrolled });
    for (const [id, state] of unsent) putBack(id, state, id === typing);
  };
}

/**
 * @param {string} id
 * @param {string | boolean} state
 * @param {boolean} typing
 */
function putBack(id, state, typing) {
  const control = /** @type {Control | null} */ (document.getElementById(id));
  if (!control || stateOf(control) === state) return;
  Object.assign(control, typeof state === "boolean" ? { checked: state } : { value: state });
  const send = () => control.dispatchEvent(new Event("change", { bubbles: true }));
  // A value that a script has set raises no event of its own. htmx listens only once the swap has settled.
  if (typing) control.addEventListener("blur", send, { once: true });
  else document.addEventListener("htmx:afterSettle", send, { once: true });
}

/** @param {Event} event */
const replacesForm = (event) => /** @type {CustomEvent} */ (event).detail.target?.id === "upload";

let focused = "";

document.addEventListener("htmx:beforeSend", (event) => {
  if (/** @type {CustomEvent} */ (event).detail.requestConfig.verb === "post") sent = states();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (!replacesForm(event)) return;
  restore = remember();
  focused = document.activeElement?.closest("[id]:not(main, form)")?.id ?? "";
});

document.addEventListener("htmx:afterSwap", () => {
  if (restore) {
    restore();
    restore = undefined;
    // htmx cannot give the focus back to a control that was folded away at first.
    const place = document.getElementById(focused);
    if (document.activeElement === document.body) (place?.querySelector("summary") ?? place)?.focus({ preventScroll: true });
  }
  const [announced, headline] = ["announced", "headline"].map((id) => document.getElementById(id));
  if (announced && headline) announced.textContent = headline.innerText;
});

// A range of columns waits for its button, which Enter presses.
document.addEventListener(
  "change",
  (event) => event.target instanceof Element && event.target.closest("#range") && event.stopPropagation(),
  { capture: true },
);

document.addEventListener("keydown", (event) => {
  const range = event.target instanceof HTMLInputElement && event.target.closest("#range");
  if (event.key !== "Enter" || !range) return;
  event.preventDefault();
  range.querySelector("button")?.click();
});
