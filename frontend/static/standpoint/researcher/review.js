/** Reviewing assertions by keyboard. A key presses the button that a mouse would, so the page holds no rules. */

/** @type {Record<string, string>} */
const DECISIONS = { a: "accept", r: "reject", m: "merge", w: "reset" };
/** @type {Record<string, number>} */
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** Keys pressed while a decision is on its way. Null when none is. @type {string[] | null} */
let queued = null;
/** Where the focus goes once the list is redrawn: the first of these rows that is still there. @type {string[]} */
let onward = [];
/** What the rows held before they were redrawn, by their ids. @type {{wordings: string[][], ticked: string[]}} */
let unsaved = { wordings: [], ticked: [] };
/** Whether the whole page is being sent, with the typed wordings. */
let sending = false;

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
const all = (selector, within = document) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

const currentRow = () => all(".assertion").find((row) => row.contains(document.activeElement));

/** @param {Element} element */
const idOf = (element) => /** @type {HTMLElement} */ (element.closest(".assertion")).dataset.id ?? "";

const changedWordings = () => all(".reword [name=text]").filter((input) => input.value.trim() !== input.defaultValue);

/**
 * Closing it discards what was typed.
 * @param {HTMLElement} row
 */
function toggleEditor(row) {
  const [form] = all(".reword", row);
  if (!form) return;
  form.hidden = !form.hidden;
  const [button] = all("[data-does=edit]", row);
  button.ariaExpanded = String(!form.hidden);
  button.textContent = form.hidden ? "Edit" : "Cancel";
  const [input] = all("[name=text]", form);
  input.value = input.defaultValue;
  (form.hidden ? row : input).focus();
  if (!form.hidden) input.setSelectionRange(input.value.length, input.value.length);
}

/**
 * Decides on what is selected or, if nothing is, on the current row. A merge keeps the current row if it can.
 * @param {string} decision
 * @param {HTMLElement | undefined} row
 */
function decide(decision, row) {
  const selected = all(".assertion :checked");
  const [button] = selected.length ? all(`#chosen [value=${decision}]`) : row ? all(`[data-does=${decision}]`, row) : [];
  const kept = selected.find((box) => row?.contains(box));
  for (const into of all("#chosen [name=into]")) into.value = kept?.value ?? "";
  button?.click();
}

/** @param {string} key */
function press(key) {
  const rows = all(".assertion");
  const row = currentRow();
  if (queued) queued.push(key);
  else if (key in STEPS) rows[row ? rows.indexOf(row) + STEPS[key] : 0]?.focus();
  else if (key in DECISIONS) decide(DECISIONS[key], row);
  else if (row && key === "x") all("[type=checkbox]", row).forEach((box) => (box.checked = !box.checked));
  else if (row && key === "e") toggleEditor(row);
}

document.addEventListener("keydown", (event) => {
  const row = currentRow();
  if (event.target instanceof Element && event.target.matches("[name=text]")) {
    if (row && event.key === "Escape") toggleEditor(row);
    return;
  }
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const bound = key in DECISIONS || key === "x" || key === "e" || (key in STEPS && (row || key.length === 1));
  if (!bound || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || key in STEPS) press(key);
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  const row = all(".assertion").find((one) => one.contains(target));
  if (row && target.dataset.does === "edit") toggleEditor(row);
  if (target instanceof HTMLInputElement && target.id === "select-all") {
    for (const box of all(".assertion [type=checkbox]")) box.checked = target.checked;
  }
});

/** Puts back what a refusal, or typing while a decision was on its way, has left unsaved. */
function restore() {
  const rows = new Map(all(".assertion").map((row) => [row.dataset.id, row]));
  for (const box of all(".assertion [type=checkbox]")) box.checked = unsaved.ticked.includes(box.value);
  for (const [id, text] of unsaved.wordings) {
    const row = rows.get(id);
    const [input] = row ? all("[name=text]", row) : [];
    if (!row || !input || input.defaultValue === text.trim()) continue;
    toggleEditor(row);
    input.value = text;
  }
}

// Every decision takes the typed wordings with it, so that none is accepted or made an item in its old words.
document.addEventListener(
  "submit",
  (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.closest("#review")) return;
    const wordings = changedWordings().filter((input) => input.form !== form);
    if (!wordings.every((input) => input.reportValidity())) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    for (const old of all("[name^='text.']", form)) old.remove();
    for (const input of wordings) {
      const fields = { type: "hidden", name: `text.${idOf(input)}`, value: input.value };
      form.append(Object.assign(document.createElement("input"), fields));
    }
  },
  { capture: true },
);

addEventListener("submit", (event) => (sending = !event.defaultPrevented));
addEventListener("pageshow", () => (sending = false));
addEventListener("beforeunload", (event) => {
  if (!sending && changedWordings().length) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  if (!queued) return;
  const used = detail.requestConfig.elt.id === "chosen" && detail.xhr.status < 400;
  unsaved = {
    wordings: changedWordings().map((input) => [idOf(input), input.value]),
    ticked: used ? [] : all(".assertion :checked").map((box) => box.value),
  };
});

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (!(target instanceof HTMLFormElement)) return;
  const rows = all(".assertion");
  const place = Math.max(0, rows.findIndex((row) => row.contains(document.activeElement)));
  onward = [...rows.slice(place), ...rows.slice(0, place).reverse()].map((row) => row.id);
  queued = [];
});

document.addEventListener("htmx:afterSettle", () => {
  if (!queued) return;
  const keys = queued;
  queued = null;
  // After a refusal, keys that were typed ahead would fall on other rows than were meant.
  if (all(".refusal").length) return restore();
  const shown = all(".tabs [aria-current]").at(-1)?.dataset.state;
  const rows = all(`.assertion[data-state=${shown}]`);
  (onward.map((id) => rows.find((row) => row.id === id)).find(Boolean) ?? rows[0])?.focus();
  restore();
  keys.forEach(press);
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) document.addEventListener(failure, () => (queued = null));
