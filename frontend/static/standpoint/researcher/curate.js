/** The curation page's keys, each named in its control's `data-key`, and care for what the curator has typed. */

/** @import { Keys } from "../work/types.js" */
import { listen } from "../work/keyboard.js";

let leaving = false;
/** Whether a decision is on its way, which takes the note with it. */
let deciding = false;
const typed = { note: false, edit: false };

/** @param {HTMLElement} control */
function use(control) {
  const panel = control.parentElement;
  if (panel instanceof HTMLDetailsElement) {
    panel.open = true;
    const main = panel.querySelector("[data-question]");
    const field = main?.querySelector(":checked") ?? panel.querySelector("input:not([type=hidden])");
    if (field instanceof HTMLElement) field.focus();
  } else if (control instanceof HTMLInputElement) {
    control.focus();
  } else {
    // The next key is meant for the next item, which is not on the screen yet.
    leaving = true;
    control.click();
  }
}

/** @returns {Keys} */
function currentKeys() {
  const focused = document.activeElement;
  const panel = focused?.closest("details[open]");
  if (leaving) return {};
  if (panel instanceof HTMLDetailsElement && focused instanceof HTMLElement) {
    return { Escape: () => [focused.blur(), (panel.open = false)] };
  }
  if (focused instanceof HTMLElement && focused.matches("input, select")) {
    return { Escape: () => focused.blur(), ...(focused.id === "accept-note" && { Enter: () => focused.blur() }) };
  }
  const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-key]")]);
  return Object.fromEntries(controls.map((control) => [control.dataset.key, () => use(control)]));
}

/** Words selected in the text become the span to add. */
function takeSelection() {
  const [text, quote, near] = ["text", "edit-quote", "edit-near"].map((id) => document.getElementById(id));
  const selection = getSelection();
  if (!(quote instanceof HTMLInputElement && near instanceof HTMLInputElement)) return;
  if (!selection?.rangeCount || selection.isCollapsed) return;
  const { startContainer, endContainer, startOffset, endOffset } = selection.getRangeAt(0);
  if (startContainer !== text?.firstChild || endContainer !== startContainer) return;
  const whole = text.textContent ?? "";
  quote.value = whole.slice(startOffset, endOffset).replaceAll("\n", " ").trim();
  near.value = String([...whole.slice(0, startOffset)].length);
}

/**
 * Accepting, editing and excluding each have a field for the note, and all three hold the same one.
 * @param {Event} event
 */
function noticeTyping({ target }) {
  if (!(target instanceof HTMLInputElement) || !target.closest(".case")) return;
  if (target.name === "note") {
    typed.note = target.value.trim() !== "";
    for (const field of document.querySelectorAll(".case [name=note]")) {
      if (field !== target && field instanceof HTMLInputElement) field.value = target.value;
    }
  } else if (target.name === "shared") {
    for (const box of document.querySelectorAll(".case [name=shared]")) if (box instanceof HTMLInputElement) box.checked = target.checked;
  } else {
    typed.edit = true;
  }
}

/** @param {SubmitEvent} event */
function beforeDeciding(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.querySelector("[name=note]")) return;
  if (typed.edit && form.id === "accept" && !confirm("Your edit is not saved. Accept this answer instead?")) {
    event.preventDefault();
    leaving = false;
  } else {
    deciding = true;
  }
}

/**
 * The edit form shows a follow-up question only after the labels that lead to it, and an exclusive option stays alone.
 * @param {EventTarget | null} [changed]
 */
function followLabels(changed) {
  /** @type {Map<string, string[]>} */
  const chosen = new Map();
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-question]"))) {
    /** @type {{ key: string, if: Record<string, string[]>, alone: string[] }} */
    const rules = JSON.parse(part.dataset.question ?? "");
    const boxes = [...part.querySelectorAll("input")];
    const ticked = boxes.find((box) => box === changed && box.checked);
    for (const box of ticked ? boxes : []) {
      if (box !== ticked && [box, ticked].some((one) => rules.alone.includes(one?.value ?? ""))) box.checked = false;
    }
    const leadsOn = (/** @type {[string, string[]]} */ [key, allowed]) =>
      chosen.get(key)?.some((value) => allowed.includes(value));
    part.hidden = !Object.entries(rules.if).every(leadsOn);
    chosen.set(rules.key, part.hidden ? [] : boxes.filter((box) => box.checked).map((box) => box.value));
  }
}

listen(currentKeys);
followLabels();
document.addEventListener("change", ({ target }) => followLabels(target));
document.addEventListener("input", noticeTyping);
document.addEventListener("submit", beforeDeciding, { capture: true });
addEventListener("beforeunload", (event) => {
  if (deciding || !(typed.note || typed.edit)) return;
  event.preventDefault();
  leaving = false;
});
document.addEventListener("selectionchange", takeSelection);
addEventListener("pageshow", () => (leaving = deciding = false));
