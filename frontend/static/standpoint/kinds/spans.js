/** The stance of a whole text, and the passages in it that take a stance towards a target. */

import { choiceGroup, confirmRow, keyList, optionList, toneOf } from "../work/choices.js";
import { button, el, fill, icon, keyCap, setPressed, unseen } from "../work/dom.js";
import { formHelp, questionList } from "../work/form.js";
import { doubled, guardKey, guardPart } from "../work/guard.js";
import { readingPanel, stanceHeading } from "../work/item.js";
import { repeating } from "../work/keyboard.js";
import { optionName, rightToLeft, t, weave } from "../work/strings.js";
import { palette, setsOf } from "./spans/palette.js";
import { Passage } from "./spans/passage.js";
import { absorb, lanesOf } from "./spans/words.js";

/** @import { Keys, Option, Unit, View } from "../work/types.js" */
/** @import { Question } from "../work/form.js" */
/** @import { Stretch } from "./spans/words.js" */

/**
 * @typedef {object} Settings
 * @property {string} target
 * @property {string} question
 * @property {Option[]} labels
 * @property {(Option & {set: string})[]} targets
 * @property {Option[]} span_labels
 * @property {Option[]} flags
 * @property {{text: string, options: Option[]} | null} [span_question]
 * @property {Question[]} [questions]
 *
 * @typedef {Stretch & {quote: string, target: string, stance: string, answer?: string}} Span
 * @typedef {{stance: string, spans: Span[], flags?: string[]} & Record<string, any>} Value
 *
 * @typedef {Stretch & {target?: string, aimed?: boolean, stance?: string, answer?: string, original?: Span}} Draft
 * The selection being labelled: `aimed` once a target was chosen for it, and `original` if it changes a span.
 * It has a `stance` only while the span's question is all that is left.
 *
 * @typedef {Partial<Value> & {selection?: Omit<Draft, "original"> & {place: number}}} Kept
 */

/**
 * @param {Option[]} options
 * @param {string} key
 */
const nameIn = (options, key) => optionName(options.find((option) => option.key === key) ?? { key, name: key });

/** @param {Span} span */
const toneOfSpan = (span) => toneOf(span.stance) ?? "neutral";

function selectingHint() {
  const arrows = () => el("span", { class: "caps" }, keyCap("ArrowLeft"), keyCap("ArrowRight"));
  return el(
    "li",
    { class: "hint" },
    el("span", { class: "with-keys" }, ...weave(t("selectByMouse"), { arrows, shift: () => keyCap("Shift") })),
    el("span", { class: "without-keys" }, t("selectByTouch")),
  );
}

/**
 * @param {Unit<Settings, Value>} unit
 * @returns {View}
 */
export function render({ assignment, settings, value, submit, draft: kept, signal }) {
  /** @type {Kept} */
  const begun = kept.read() ?? value ?? {};
  let { spans = [], stance } = begun;
  const flagged = new Set(begun.flags);
  /** @type {Draft | null} */
  let draft = begun.selection ? { ...begun.selection, original: spans[begun.selection.place] } : null;

  const passage = new Passage(assignment.items[0].text, select, signal);
  const reading = readingPanel(assignment, passage.element);
  const list = el("ol", { class: "marks", "aria-label": t("marked") });
  const spoken = el("p", { class: "visually-hidden", role: "status" });
  const labels = choiceGroup(settings.labels, chooseOverall, { label: t("overall"), layout: "chips" });
  const flags = choiceGroup(settings.flags, toggleFlag, { label: t("flags"), layout: "chips" });
  const next = confirmRow(save);
  const tools = palette(settings, {
    target: aim,
    stance(key) {
      if (draft && settings.span_question && !draft.answer) {
        draft = { ...draft, stance: key };
        changed();
        return guardKey();
      }
      commit(key);
      guardPart();
    },
    answer(key) {
      if (draft) draft = { ...draft, answer: key };
      const stance = draft?.stance ?? draft?.original?.stance;
      if (!stance) return changed();
      commit(stance);
      guardPart();
    },
    remove: () => remove(draft?.original),
    cancel() {
      settle();
      guardPart();
    },
  });
  const { questions = [] } = settings;
  /** The keys go to the further questions. */
  let asking = false;
  const further = questionList(questions, begun, {
    target: assignment.items[0].target || settings.target,
    changed: () => (ask(true), changed()),
    confirm: save,
    above: () => ({ stance }),
  });
  further.element.addEventListener("focusin", () => ask(true));
  reading.addEventListener("focusin", () => ask(false));
  flags.element.classList.add("flags");
  const element = el(
    "div",
    { class: "unit marking" },
    stanceHeading(assignment, settings),
    reading,
    spoken,
    list,
    tools.element,
    el(
      "div",
      { class: "overall" },
      el("h2", {}, t("overall")),
      labels.element,
      settings.flags.length > 0 && flags.element,
      !questions.length && next.element,
    ),
    questions.length > 0 && el("div", { class: "form" }, further.element, next.element),
  );

  /** @param {boolean} now */
  function ask(now) {
    asking = now;
    element.classList.toggle("asking", now);
  }

  /**
   * @param {Stretch | null} stretch
   * @param {boolean} [reshaped]
   */
  function select(stretch, reshaped) {
    const sole = settings.targets.length === 1 ? settings.targets[0].key : undefined;
    if (!reshaped) keepChange();
    ask(false);
    draft = stretch && { target: sole, ...(reshaped && draft), ...stretch };
    changed();
  }

  /** @param {string} target */
  function aim(target) {
    if (draft) draft = { ...draft, target, aimed: true };
    passage.dropDrag();
    changed();
    guardKey();
  }

  /**
   * Makes the selection a span, in the place of the one that it changes.
   * @param {string} stance
   */
  function mark(stance) {
    if (draft?.target === undefined) return;
    const { start, end, target, answer, original } = draft;
    const others = spans.filter((one) => one !== original);
    const { stretch, replaced } = absorb({ start, end, target, stance }, others);
    const span = { ...stretch, quote: passage.quote(stretch), target, stance, ...(answer && { answer }) };
    const placed = original ? spans.map((one) => (one === original ? span : one)) : [...spans, span];
    spans = placed.filter((one) => !replaced.includes(one));
    return span;
  }

  /** Moving on from a span keeps what was changed in it. Only Cancel undoes that. */
  function keepChange() {
    return draft?.original && mark(draft.original.stance);
  }

  /** @param {string} stance */
  function commit(stance) {
    const span = mark(stance);
    if (!span) return;
    settle();
    showInList(span);
  }

  /** @param {Span} span Under a long text the list is far down the page, and the reader must keep their place. */
  function showInList(span) {
    if (!reading.matches(".unfolded")) list.children[spans.indexOf(span)].scrollIntoView({ block: "nearest" });
  }

  /** @param {Span | undefined} chosen */
  function edit(chosen) {
    const left = keepChange();
    const span = chosen && spans.includes(chosen) ? chosen : left;
    if (!span) return;
    draft = { start: span.start, end: span.end, target: span.target, answer: span.answer, original: span };
    passage.dropDrag();
    passage.visit(span);
    changed();
    reading.focus({ preventScroll: true });
    showInList(span);
  }

  /** @param {Span | undefined} span */
  function remove(span) {
    if (span !== draft?.original) keepChange();
    spans = spans.filter((one) => one !== span);
    settle();
    guardPart();
  }

  function settle() {
    draft = null;
    passage.dropDrag();
    changed();
    reading.focus({ preventScroll: true });
  }

  /** @param {string} key */
  function chooseOverall(key) {
    stance = key;
    ask(false);
    further.refresh();
    changed();
  }

  /** @param {string} key */
  function toggleFlag(key) {
    if (doubled()) return;
    if (!flagged.delete(key)) flagged.add(key);
    changed();
  }

  function given() {
    return { ...further.values(), spans, ...(flagged.size > 0 && { flags: [...flagged].sort() }) };
  }

  function changed() {
    paint();
    const place = draft?.original ? spans.indexOf(draft.original) : -1;
    kept.write({ stance, ...given(), selection: draft ? { ...draft, original: undefined, place } : undefined });
  }

  /** Enter ends the change of a span, or goes on to the further questions, and only the next one saves. */
  function confirm() {
    if (!draft && stance !== undefined && further.count()) return further.moveTo();
    if (!draft?.original) return save();
    commit(draft.original.stance);
    guardKey();
  }

  function save() {
    if (draft?.original) commit(draft.original.stance);
    if (draft) next.complain(t("finishSpan"));
    else if (stance === undefined) next.complain(t("overallMissing"));
    else if (further.check()) submit({ stance, ...given() });
  }

  /**
   * @param {Span} span
   * @param {number} index
   */
  function listed(span, index) {
    const tone = toneOfSpan(span);
    const change = button(
      { class: "change" },
      () => {
        edit(span);
        guardPart();
      },
      el("span", { class: "number" }, `${index + 1}`),
      el("bdi", { class: "quote" }, span.quote),
      icon(tone),
      unseen(nameIn(settings.span_labels, span.stance)),
      el("bdi", { class: "about" }, nameIn(settings.targets, span.target)),
      span.answer && el("bdi", { class: "answered" }, nameIn(settings.span_question?.options ?? [], span.answer)),
    );
    setPressed(change, span === draft?.original);
    const drop = button(
      { class: "drop", "aria-label": t("removeSpan", { quote: span.quote }) },
      () => remove(span),
      icon("close"),
    );
    return el("li", { "data-tone": tone }, change, drop);
  }

  function paint() {
    element.classList.toggle("selecting", Boolean(draft));
    const lanes = lanesOf(spans);
    passage.paint(
      spans.map((span, index) => ({ ...span, tone: toneOfSpan(span), lane: lanes[index] })),
      draft,
    );
    fill(list, ...(spans.length ? spans.map(listed) : [selectingHint()]));
    spoken.textContent = draft ? passage.quote(draft) : "";
    tools.paint(draft);
    labels.mark(stance);
    flags.mark(...flagged);
    next.complain("");
  }

  /** @returns {Keys} */
  function keys() {
    // The browser reports a drag a moment after it ends, and a quick key may come first.
    passage.readDrag();
    if (asking && !draft && further.count()) return { ...further.keys(), Escape: () => reading.focus() };
    const place = draft?.original ? spans.indexOf(draft.original) : null;
    const always = {
      ArrowLeft: repeating(() => passage.move("left", false)),
      ArrowRight: repeating(() => passage.move("right", false)),
      "Shift+ArrowLeft": repeating(() => passage.move("left", true)),
      "Shift+ArrowRight": repeating(() => passage.move("right", true)),
      ...(spans.length > 0 && {
        ArrowUp: () => edit(spans.at((place ?? 0) - 1)),
        ArrowDown: () => edit(spans[((place ?? -1) + 1) % spans.length]),
      }),
      Enter: confirm,
    };
    if (!draft) return { ...flags.keys, ...labels.keys, ...always };
    const drop = () => remove(draft?.original);
    return { ...tools.keys(draft), ...always, Escape: settle, Backspace: drop, Delete: drop };
  }

  if (draft) passage.visit(draft);
  paint();
  return { element, keys, confirm: save };
}

/** @param {Settings} settings */
export function help({ target, targets, labels, flags, span_question: carried, questions = [] }) {
  return [
    el("p", {}, t("spansHelp")),
    el("p", { class: "without-keys" }, t("selectByTouch")),
    ...setsOf(targets).flatMap(([name, options]) => [
      el("h3", { dir: "auto" }, name || t("targets")),
      optionList(options),
    ]),
    ...(carried ? [el("h3", { dir: "auto" }, carried.text || t("chooseAnswer")), optionList(carried.options)] : []),
    el("h3", {}, t("overall")),
    optionList([...labels, ...flags]),
    ...formHelp(questions, target, false),
    keyList([
      [["ArrowLeft", "ArrowRight"], t("keyWord")],
      [["Shift", rightToLeft() ? "ArrowLeft" : "ArrowRight"], t("keyExtend")],
      [["ArrowUp", "ArrowDown"], t("keySpan")],
      [["Backspace"], t("keyRemove")],
      [["Enter"], t("keyConfirm")],
    ]),
    ...(questions.length ? [keyList([[["Enter"], t("keyFurther")], [["Escape"], t("keyText")]])] : []),
  ];
}
