/** Writing a set number of assertions on a topic, with hints while typing. */

import { confirmRow, keyList } from "../work/choices.js";
import { el } from "../work/dom.js";
import { guardKey } from "../work/guard.js";
import { questionHeading } from "../work/item.js";
import { t, weave } from "../work/strings.js";
import { hintFor } from "./elicit/hints.js";

/** @import { Unit, View } from "../work/types.js" */
/** @import { Hint } from "./elicit/hints.js" */
/**
 * @typedef {{count: number, min_length: number, max_length: number, guidance: string, hints: Hint[], optional?: string[]}} Settings
 * @typedef {{text: string, pasted: boolean}} Assertion
 */

/**
 * @param {Assertion} assertion Changed in place as the person writes.
 * @param {number} number
 * @param {Hint[]} hints
 * @param {() => void} changed
 */
function writingField(assertion, number, hints, changed) {
  const id = `assertion-${number}`;
  const input = el("textarea", { id, rows: 1, dir: "auto", "aria-describedby": `${id}-note`, enterkeyhint: "next" });
  const note = el("p", { id: `${id}-note`, class: "note", "aria-live": "polite" });
  input.value = assertion.text;
  // An unseen copy of the text gives the field its height.
  const growing = el("div", { class: "growing" }, input);
  const mirror = () => (growing.dataset.text = input.value);
  mirror();

  /** @param {string} [fault] What keeps the assertion from being sent. Without one, any hint shows. */
  function remark(fault = "") {
    const found = hintFor(assertion.text, hints, document.documentElement.lang);
    const words = fault || (found ? t(`hint.${found.hint}`, { quote: found.quote }) : "");
    // Screen readers would read an unchanged hint out again at every letter.
    if (note.textContent !== words) note.textContent = words;
    input.setAttribute("aria-invalid", String(Boolean(fault)));
  }
  remark();

  input.addEventListener("input", (event) => {
    const pasting = event instanceof InputEvent && /^insertFrom(Paste|Drop)/.test(event.inputType);
    assertion.text = input.value;
    assertion.pasted = pasting || (assertion.pasted && input.value.trim() !== "");
    mirror();
    remark();
    changed();
  });
  const label = el("label", { for: id }, t("statement", { number }));
  return { element: el("div", { class: "field" }, label, growing, note), input, remark };
}

/**
 * @param {string[]} texts
 * @param {number} index
 * @param {Settings} settings
 */
function faultOf(texts, index, { min_length: least, max_length: most }) {
  const length = [...texts[index]].length;
  const first = texts.findIndex((text) => text.toLowerCase() === texts[index].toLowerCase());
  if (length < least) return t("tooShort", { count: least });
  if (length > most) return t("tooLong", { count: length - most });
  return first < index ? t("statementRepeated", { number: first + 1 }) : "";
}

/**
 * @param {Unit<Settings, {assertions: Assertion[]}>} unit
 * @returns {View}
 */
export function render({ assignment, settings, value, submit, draft }) {
  const [{ id, text: prompt, topic = "" }] = assignment.items;
  const optional = settings.optional?.includes(id);
  const blank = () => Array.from({ length: settings.count }, () => ({ text: "", pasted: false }));
  // An answer is short of those that became items and were removed.
  /** @type {Assertion[]} */
  const assertions = Object.assign(blank(), (draft.read() ?? value)?.assertions);
  const save = () => draft.write({ assertions });
  const fields = assertions.map((assertion, index) => writingField(assertion, index + 1, settings.hints, save));
  if (matchMedia("(any-hover: hover)").matches) fields[0].input.dataset.focus = "";

  function confirm() {
    const texts = assertions.map(({ text }) => text.trim());
    const faults = texts.map((text, index) => (optional && !text ? "" : faultOf(texts, index, settings)));
    fields.forEach((field, index) => field.remark(faults[index]));
    if (faults.some(Boolean)) fields[faults.findIndex(Boolean)].input.focus();
    else submit({ assertions: assertions.map(({ pasted }, index) => ({ text: texts[index], pasted })).filter(({ text }) => text) });
  }

  function advance() {
    const current = fields.findIndex(({ input }) => input === document.activeElement);
    if (current >= 0 && current < fields.length - 1) fields[current + 1].input.focus();
    else confirm();
    guardKey();
  }

  const name = () => el("bdi", { class: "target" }, topic);
  const heading = questionHeading(...weave(prompt === topic ? t("elicitQuestion") : prompt, { topic: name }));
  heading.tabIndex = -1;
  const element = el(
    "div",
    { class: "unit writing" },
    heading,
    el("p", { class: "muted", dir: "auto" }, settings.guidance || t("elicitHelp"), " ", t("pastingRecorded"), optional && ` ${t("mayStayEmpty")}`),
    el("div", { class: "fields" }, ...fields.map((field) => field.element)),
    confirmRow(confirm).element,
  );
  return { element, confirm, keys: () => ({ Enter: advance, Escape: () => heading.focus() }) };
}

/** @param {Settings} settings */
export function help({ guidance }) {
  return [el("p", { dir: "auto" }, guidance || t("elicitHelp")), keyList([[["Enter"], t("keyField")]])];
}
