/** A form of questions: choice, multiple, scale, number and text. Keys go to one question at a time, from top to bottom. */

import { choiceGroup, confirmRow, keyList, optionList } from "./choices.js";
import { button, el, setPressed } from "./dom.js";
import { doubled, guardKey, guardPart } from "./guard.js";
import { numberBox } from "./numbers.js";
import { numeral, t } from "./strings.js";
import { tickControl } from "./ticks.js";

/** @import { Kept, Keys, Option, View } from "./types.js" */

/**
 * @typedef {{key: string, text: string, required: boolean, allow_decline: boolean, show_if?: Record<string, string[]>}} Asking
 * @typedef {Asking & {type: "choice", options: Option[]}} Choice
 * @typedef {Asking & {type: "multiple", options: (Option & {exclusive: boolean})[], min: number, max: number | null}} Multiple
 * @typedef {Asking & {type: "scale", min: number, max: number, min_label: string, max_label: string}} Scale
 * @typedef {Asking & {type: "number", min: number | null, max: number | null}} Amount
 * @typedef {Asking & {type: "text", max_length: number}} Writing
 * @typedef {Choice | Multiple | Scale | Amount | Writing} Question
 * @typedef {string | string[] | number | null | undefined} Given Null is "prefer not to say", undefined is no answer yet.
 *
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {Keys} keys
 * @property {(given: Given) => void} show
 * @property {HTMLInputElement | HTMLTextAreaElement} [input]
 * @property {(given: Given) => string} [fault] What is wrong with an answer, if anything.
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
    return { key: point, name: numeral(min + index).replace("-", "−"), shortcut };
  });
}

/**
 * @param {Scale | Amount | Writing} question
 * @param {(given: Given) => void} type
 * @returns {Control}
 */
function typedControl(question, type) {
  if (question.type !== "text") return numberBox(question.text, { ...question, whole: question.type === "scale" }, type);
  const input = el("textarea", { "aria-label": question.text, rows: 3, dir: "auto", maxlength: question.max_length });
  input.addEventListener("input", () => type(input.value.trim() || undefined));
  return { element: input, input, keys: {}, show: (given) => (input.value = String(given ?? "")) };
}

/**
 * @param {Question} question
 * @param {(given: Given) => void} pick Called when a button settles the question.
 * @param {(given: Given, remark?: string) => void} type Called as a field is typed into, or a box ticked.
 * @param {"chips" | "tiles"} layout
 * @returns {Control}
 */
function controlFor(question, pick, type, layout) {
  const label = question.text;
  if (question.type === "choice") {
    const { element, keys, mark } = choiceGroup(question.options, pick, { label, layout });
    return { element, keys, show: (given) => mark(typeof given === "string" ? given : null) };
  }
  if (question.type === "multiple") return tickControl(question, type);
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
  // Where ticking nothing is allowed, that is the answer until something is ticked.
  if (given === undefined && question.type === "multiple" && question.required && !question.min) given = [];
  /** @param {Given} value */
  const type = (value, remark = "") => {
    given = value;
    error.textContent = remark;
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
    { class: "ask", tabindex: -1, "data-question": question.key },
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
      error.textContent = control.input?.validationMessage || control.fault?.(given) || (missing ? t("required") : "");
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

/** @param {Question} question */
function isOnePress(question) {
  const buttons = question.type === "scale" ? question.max - question.min < MOST_BUTTONS : question.type === "choice";
  return buttons && question.required;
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
  if (others.length || !isOnePress(question)) return null;
  const settled = () => submit({ [question.key]: only.value() });
  const only = field(aimedAt(question, target), earlier?.[question.key], settled, undefined, "tiles");
  only.element.className = "ask sole active";
  return { element: only.element, keys: () => only.keys };
}

/**
 * What the options mean where the researcher has said so, and how to move through a form.
 * @param {Question[]} questions
 * @param {string} target
 */
export function formHelp(questions, target, several = questions.length > 1) {
  const described = questions.flatMap((question) =>
    "options" in question && question.options.some((option) => option.description)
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
 * The questions without a Next button. Those that the answers so far hide are left out of the values.
 * @param {Question[]} questions
 * @param {Record<string, Given>} begun
 * @param {object} options
 * @param {string} options.target What `{target}` stands for in the questions.
 * @param {() => void} options.changed
 * @param {() => void} options.confirm
 * @param {() => Record<string, Given>} [options.above] Answers that are given elsewhere on the screen.
 * @param {boolean} [options.oneTap] A button that leads to no follow-up is the whole answer.
 */
export function questionList(questions, begun, { target, changed, confirm, above = () => ({}), oneTap }) {
  const known = new Map(Object.entries(begun));
  const fields = questions.map((question, index) => {
    const settled = () => (oneTap && shown.length === 1 ? confirm() : move(index, 1));
    const layout = oneTap && !index ? "tiles" : "chips";
    return field(aimedAt(question, target), known.get(question.key), settled, () => (refresh(), changed()), layout);
  });
  const spoken = el("p", { class: "visually-hidden", role: "status" });
  /** The places of the questions that are shown. @type {number[]} */
  let shown = [];
  let active = 0;

  function refresh(aloud = true) {
    const [before, answers] = [shown, new Map(Object.entries(above()))];
    shown = [];
    questions.forEach(({ key, show_if = {} }, index) => {
      const { element, value } = fields[index];
      element.hidden = !Object.entries(show_if).every(([asked, allowed]) =>
        [answers.get(asked) ?? []].flat().some((one) => allowed.includes(String(one))),
      );
      if (element.hidden) return;
      shown.push(index);
      answers.set(key, value());
    });
    if (!shown.includes(active)) activate(shown[0] ?? 0);
    if (!aloud || String(shown) === String(before)) return;
    const fresh = shown.filter((index) => !before.includes(index));
    spoken.textContent = fresh.map((index) => t("followUp", { question: aimedAt(questions[index], target).text })).join(" ");
    guardPart();
  }

  /** @param {number} index */
  function activate(index) {
    active = index;
    fields.forEach(({ element }, place) => element.classList.toggle("active", place === active));
  }

  /**
   * @param {number} from
   * @param {number} by
   */
  function move(from, by) {
    moveTo(shown[shown.indexOf(from) + by] ?? from);
  }

  function moveTo(index = shown[0]) {
    activate(index);
    const { element, input } = fields[active];
    // On a phone, focusing a field would throw the keyboard over the text unasked.
    (input && matchMedia("(any-hover: hover)").matches ? input : element).focus({ preventScroll: true });
    const { top } = element.getBoundingClientRect();
    element.scrollIntoView({ block: "nearest" });
    if (element.getBoundingClientRect().top === top) guardKey();
    else guardPart();
  }

  fields.forEach(({ element }, index) => {
    for (const event of ["focusin", "pointerdown"]) element.addEventListener(event, () => activate(index));
  });
  activate(0);
  refresh(false);
  return {
    element: el("div", { class: "asks" }, ...fields.map((one) => one.element), spoken),
    refresh,
    moveTo,
    count: () => shown.length,
    /** @returns {Record<string, Given>} */
    values() {
      const entries = shown.map((index) => /** @type {const} */ ([questions[index].key, fields[index].value()]));
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    },
    /** Whether the answers will do. If not, it goes to the first that will not. */
    check() {
      const [faulty] = shown.filter((index) => !fields[index].check());
      if (faulty !== undefined) moveTo(faulty);
      return faulty === undefined;
    },
    /** @returns {Keys} */
    keys() {
      // Typing and ticking have no last press that would lead on.
      const endless = document.activeElement === fields[active].input || questions[active].type === "multiple";
      return {
        ...fields[active].keys,
        ArrowUp: () => move(active, -1),
        ArrowDown: () => move(active, 1),
        Enter: endless && active !== shown.at(-1) ? () => move(active, 1) : confirm,
        Escape: () => fields[active].element.focus(),
      };
    },
  };
}

/**
 * @param {Question[]} questions
 * @param {Record<string, Given> | null} earlier
 * @param {(values: Record<string, Given>) => void} submit
 * @param {string} [target] What `{target}` stands for in the questions.
 * @param {Kept<Record<string, Given>>} [draft]
 * @param {boolean} [quick] Whether one press may be the whole answer, as long as all else is a follow-up.
 * @returns {View}
 */
export function questionForm(questions, earlier, submit, target = "", draft, quick = false) {
  const [first, ...others] = questions;
  const oneTap = quick && isOnePress(first) && others.every(({ show_if = {} }) => Object.keys(show_if).length);
  const confirm = () => void (list.check() && submit(list.values()));
  const next = confirmRow(confirm).element;
  const paint = () => (next.hidden = oneTap && list.count() === 1);
  const changed = () => (paint(), draft?.write(list.values()));
  const list = questionList(questions, draft?.read() ?? earlier ?? {}, { target, changed, confirm, oneTap });
  paint();
  return { element: el("div", { class: "form" }, list.element, next), confirm, keys: list.keys };
}
