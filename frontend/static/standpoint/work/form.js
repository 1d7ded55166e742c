/** A form of questions: choice, scale, number and text. Keys go to one question at a time, from top to bottom. */

import { choiceGroup, confirmRow, keyList, optionList } from "./choices.js";
import { button, el, setPressed } from "./dom.js";
import { doubled, guardKey, guardPart } from "./guard.js";
import { t } from "./strings.js";

/** @import { Kept, Keys, Option, View } from "./types.js" */

/**
 * @typedef {{key: string, text: string, required: boolean, allow_decline: boolean}} Asking
 * @typedef {Asking & {type: "choice", options: Option[]}} Choice
 * @typedef {Asking & {type: "scale", min: number, max: number, min_label: string, max_label: string}} Scale
 * @typedef {Asking & {type: "number", min: number | null, max: number | null}} Amount
 * @typedef {Asking & {type: "text", max_length: number}} Writing
 * @typedef {Choice | Scale | Amount | Writing} Question
 * @typedef {string | number | null | undefined} Given Null is "prefer not to say", undefined is no answer yet.
 *
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {Keys} keys
 * @property {(given: Given) => void} show
 * @property {HTMLInputElement | HTMLTextAreaElement} [input]
 */

const MOST_BUTTONS = 11;
const DECLINE_KEY = "x";

/**
 * @param {Scale} scale
 * @returns {Option[]} A point's key is its own digit where all have one, and else its place in the row.
 */
function scalePoints({ min, max }) {
  return Array.from({ length: max - min + 1 }, (_, index) => {
    const point = String(min + index);
    const shortcut = min >= 0 && max <= 10 ? (point === "10" ? (min ? "0" : "") : point) : ("1234567890"[index] ?? "");
    return { key: point, name: point.replace("-", "−"), shortcut };
  });
}

/**
 * @param {Scale | Amount | Writing} question
 * @param {(given: Given) => void} type
 * @returns {Control}
 */
function typedControl(question, type) {
  const label = { "aria-label": question.text };
  const input =
    question.type === "text"
      ? el("textarea", { ...label, rows: 2, dir: "auto", maxlength: question.max_length })
      : el("input", {
          ...label,
          type: "number",
          step: question.type === "scale" ? 1 : "any",
          placeholder: question.min === null || question.max === null ? undefined : `${question.min} … ${question.max}`,
          min: question.min ?? undefined,
          max: question.max ?? undefined,
        });
  input.addEventListener("beforeinput", (event) => {
    if (question.type === "text" || /** @type {InputEvent} */ (event).data !== ",") return;
    // A browser that is set to English would drop the comma unseen, and make 25 of 2,5. In English it may mark thousands.
    event.preventDefault();
    if (document.documentElement.lang === "en" && input.value) input.setCustomValidity(t("noComma"));
    else document.execCommand("insertText", false, ".");
  });
  input.addEventListener("input", () => {
    const written = input.value.trim();
    if (written.length <= 1) input.setCustomValidity("");
    type(written === "" || input.validity.customError ? undefined : question.type === "text" ? written : Number(written));
  });
  /** @param {Given} given */
  const show = (given) => {
    input.value = String(given ?? "");
    input.setCustomValidity("");
  };
  return { element: input, input, keys: {}, show };
}

/**
 * @param {Question} question
 * @param {(given: Given) => void} pick Called when a button settles the question.
 * @param {(given: Given) => void} type Called as a field is typed into.
 * @param {"chips" | "tiles"} layout
 * @returns {Control}
 */
function controlFor(question, pick, type, layout) {
  const label = question.text;
  if (question.type === "choice") {
    const { element, keys, mark } = choiceGroup(question.options, pick, { label, layout });
    return { element, keys, show: (given) => mark(typeof given === "string" ? given : null) };
  }
  if (question.type === "scale" && question.max - question.min < MOST_BUTTONS) {
    const { element, keys, mark } = choiceGroup(scalePoints(question), (key) => pick(Number(key)), {
      label,
      layout: "scale",
    });
    return { element, keys, show: (given) => mark(String(given)) };
  }
  return typedControl(question, type);
}

/**
 * @param {Question} question
 * @param {Given} given
 * @param {() => void} settled
 * @param {() => void} [changed]
 * @param {"chips" | "tiles"} [layout]
 */
function field(question, given, settled, changed, layout = "chips") {
  const error = el("p", { class: "error", role: "alert" });
  /** @param {Given} value */
  const type = (value) => {
    given = value;
    error.textContent = "";
    setPressed(decline, given === null);
    changed?.();
  };
  /** @param {Given} value */
  const pick = (value) => {
    type(value === given && !question.required && !doubled() ? undefined : value);
    control.show(given);
    if (given !== undefined) settled();
  };
  const control = controlFor(question, pick, type, layout);
  const declineKey = question.allow_decline && !control.input && !control.keys[DECLINE_KEY] ? DECLINE_KEY : undefined;
  const decline = button({ class: "choice decline", key: declineKey }, () => pick(null), t("decline"));
  setPressed(decline, given === null);
  control.show(given);

  const optional = !question.required && el("span", { class: "hint" }, ` (${t("optional")})`);
  const ends = question.type === "scale" && [question.min_label, question.max_label];
  const element = el(
    "div",
    { class: "ask", tabindex: -1 },
    el("p", { class: "prompt", dir: "auto" }, question.text, optional),
    control.element,
    ends && ends.some(Boolean) && el("p", { class: "ends hint" }, ...ends.map((end) => el("bdi", {}, end))),
    question.allow_decline && decline,
    error,
  );
  return {
    element,
    input: control.input,
    keys: declineKey ? { ...control.keys, [declineKey]: () => pick(null) } : control.keys,
    value: () => given,
    /** Whether the answer will do. If not, the field says why. */
    check() {
      const missing = question.required && given === undefined;
      error.textContent = control.input?.validationMessage || (missing ? t("required") : "");
      return !error.textContent;
    },
  };
}

/**
 * @param {Question} question
 * @param {string} target
 * @returns {Question}
 */
function aimedAt(question, target) {
  return { ...question, text: question.text.replaceAll("{target}", () => target) };
}

/**
 * The buttons of a question that is all there is to ask, where one press is the whole answer. Null if it takes a form.
 * @param {Question[]} questions
 * @param {Record<string, Given> | null} earlier
 * @param {(values: Record<string, Given>) => void} submit
 * @param {string} target
 * @returns {View | null}
 */
export function soleQuestion([question, ...others], earlier, submit, target) {
  if (others.length || !question.required) return null;
  const settled = () => submit({ [question.key]: only.value() });
  const only = field(aimedAt(question, target), earlier?.[question.key], settled, undefined, "tiles");
  only.element.className = "ask sole active";
  return only.input ? null : { element: only.element, keys: () => only.keys };
}

/**
 * What the options mean where the researcher has said so, and how to move through a form.
 * @param {Question[]} questions
 * @param {string} target
 */
export function formHelp(questions, target, several = questions.length > 1) {
  const described = questions.flatMap((question) =>
    question.type === "choice" && question.options.some((option) => option.description)
      ? [el("h3", { dir: "auto" }, aimedAt(question, target || "…").text), optionList(question.options)]
      : [],
  );
  const keys = keyList([
    [["ArrowUp", "ArrowDown"], t("keyQuestion")],
    [["Enter"], t("keyConfirm")],
  ]);
  return several ? [...described, keys] : described;
}

/**
 * @param {Question[]} questions
 * @param {Record<string, Given> | null} earlier
 * @param {(values: Record<string, Given>) => void} submit
 * @param {string} [target] What `{target}` stands for in the questions.
 * @param {Kept<Record<string, Given>>} [draft]
 * @returns {View}
 */
export function questionForm(questions, earlier, submit, target = "", draft) {
  const known = new Map(Object.entries(draft?.read() ?? earlier ?? {}));
  const keep = () => draft?.write(values());
  const fields = questions.map((question, index) =>
    field(aimedAt(question, target), known.get(question.key), () => moveTo(index + 1), keep),
  );
  let active = 0;

  /** @param {number} index */
  function activate(index) {
    active = Math.max(0, Math.min(index, fields.length - 1));
    fields.forEach(({ element }, place) => element.classList.toggle("active", place === active));
  }

  /** @param {number} index */
  function moveTo(index) {
    activate(index);
    const { element, input } = fields[active];
    // On a phone, focusing a field would throw the keyboard over the text unasked.
    (input && matchMedia("(any-hover: hover)").matches ? input : element).focus({ preventScroll: true });
    const { top } = element.getBoundingClientRect();
    element.scrollIntoView({ block: "nearest" });
    if (element.getBoundingClientRect().top === top) guardKey();
    else guardPart();
  }

  /** @returns {Record<string, Given>} */
  function values() {
    const entries = questions.map(({ key }, index) => /** @type {const} */ ([key, fields[index].value()]));
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  function confirm() {
    const faulty = fields.map((one) => one.check()).indexOf(false);
    if (faulty >= 0) moveTo(faulty);
    else submit(values());
  }

  fields.forEach(({ element }, index) => element.addEventListener("focusin", () => activate(index)));
  activate(0);
  const list = el("div", { class: "asks" }, ...fields.map((one) => one.element));
  return {
    element: el("div", { class: "form" }, list, confirmRow(confirm).element),
    confirm,
    keys() {
      const typing = document.activeElement === fields[active].input;
      return {
        ...fields[active].keys,
        ArrowUp: () => moveTo(active - 1),
        ArrowDown: () => moveTo(active + 1),
        Enter: typing && active < fields.length - 1 ? () => moveTo(active + 1) : confirm,
        Escape: () => fields[active].element.focus(),
      };
    },
  };
}
