/** Reviewing assertions by keyboard. A key presses the button that a mouse would, so the page holds no rules. */

/** @type {Record<string, string>} */
const DECISIONS = { a: "accept", r: "reject", m: "merge", w: "reset" };
/** @type {Record<string, number>} */
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** Keys pressed while a decision is on its way. Null when none is. @type {string[] | null} */
let queued = null;
/** Where the focus goes once the list is redrawn: the first of these rows that is still there. @type {string[]} */
let onward = [];

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
const all = (selector, within = document) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

const currentRow = () => all(".assertion").find((row) => row.contains(document.activeElement));

/** @param {HTMLElement} row */
function toggleEditor(row) {
  const [form] = all(".reword", row);
  if (!form) return;
  form.hidden = !form.hidden;
  all("[data-does=edit]", row)[0].ariaExpanded = String(!form.hidden);
  const [input] = all("[name=text]", form);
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
  if (all(".refusal").length) return;
  const shown = all(".tabs [aria-current]").at(-1)?.dataset.state;
  const rows = all(`.assertion[data-state=${shown}]`);
  (onward.map((id) => rows.find((row) => row.id === id)).find(Boolean) ?? rows[0])?.focus();
  keys.forEach(press);
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) document.addEventListener(failure, () => (queued = null));

export {};
