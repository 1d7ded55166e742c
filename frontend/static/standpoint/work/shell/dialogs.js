/** The instructions, as a first page and as a dialog, and the dialogs about a skip and about a change left unsaved. */

import { choiceGroup, keyList } from "../choices.js";
import { button, el, fill, icon, prose, unseen } from "../dom.js";
import { KEYS } from "./frame.js";
import { guardPart } from "../guard.js";
import { optionName, t } from "../strings.js";

/** @import { Amendment, LoadedRound, View } from "../types.js" */

const LONGEST_REASON = 500;
// Researchers get these words whatever the round's language, so that the reasons can be counted.
const READY_REASONS = /** @type {const} */ ([
  ["skipUnclear", "I don't understand it"],
  ["skipBroken", "It is broken or in another language"],
  ["skipUpsetting", "I would rather not read it"],
]);

export class Dialog {
  element = el("dialog", { "aria-labelledby": "dialog-title" });
  /** @type {View | undefined} */
  #view;

  constructor() {
    // Only the backdrop is the dialog itself: its contents cover the rest.
    let outside = false;
    this.element.addEventListener("mousedown", (event) => (outside = event.target === this.element));
    this.element.addEventListener("click", (event) => outside && event.target === this.element && this.close());
  }

  /** @param {View & {title: string}} view */
  show(view) {
    this.#view = view;
    const close = button(
      { class: "button quiet small", key: "Escape" },
      () => this.close(),
      icon("close"),
      unseen(t("close")),
    );
    const title = el("h2", { id: "dialog-title" }, view.title);
    const body = el("div", { class: "dialog-body", tabindex: 0, autofocus: true }, view.element);
    fill(this.element, el("div", { class: "dialog-head" }, title, close), body);
    if (this.element.open) body.focus();
    else this.element.showModal();
    guardPart();
  }

  close() {
    if (this.element.open) guardPart();
    this.element.close();
  }

  /** Null unless it is open. */
  keys() {
    return this.element.open && this.#view ? this.#view.keys() : null;
  }
}

/** @param {LoadedRound} loaded */
function guide({ round, kind }) {
  const howTo = el(
    "section",
    { class: "how-to" },
    el("h2", {}, t("howTo")),
    ...(kind.help?.(round.settings) ?? []),
    keyList([
      [[KEYS.back], t("keyBack")],
      [[KEYS.forward], t("keyForward")],
      [[KEYS.skip], t("keySkip")],
      [[KEYS.help], t("keyInstructions")],
      [[KEYS.blur], t("keyBlur")],
      [[KEYS.pause], t("pause")],
      [[KEYS.menu], t("keyMenu")],
    ]),
    el("p", { class: "hint" }, t(round.care.shared_computer ? "savedInThisTab" : "savedAsYouGo")),
  );
  return el("div", { class: "guide" }, round.instructions_html && prose(round.instructions_html), howTo);
}

/** @param {Amendment} amendment */
function newsLine({ change, labels, into, names }) {
  const named = (/** @type {string} */ key) => optionName({ key, name: names[key] });
  const words = { question: names[""], labels: labels.map(named).join(", "), label: into ? named(into) : "" };
  const string = /** @type {const} */ ({ question_added: "questionAdded", merged: "labelsMerged", retired: "labelsRetired" })[change];
  return el("li", {}, t(string ?? "labelsAdded", words));
}

/**
 * @param {LoadedRound} loaded
 * @param {string} studyTitle
 * @param {"instructionsChanged" | "codebookChanged" | "nextPart" | null} notice Why someone who is at work sees them.
 * @param {() => void} begin
 * @param {Amendment[]} [news]
 * @returns {View}
 */
export function instructionsView(loaded, studyTitle, notice, begin, news = []) {
  const { title, slug } = loaded.round;
  const start = button({ class: "button primary", key: "Enter" }, begin, t(notice?.endsWith("Changed") ? "resume" : "start"));
  const element = el(
    "div",
    { class: "welcome" },
    notice && el("div", { class: "notice" }, t(notice), news.length > 0 && el("ul", {}, ...news.map(newsLine))),
    el(
      "div",
      { class: "card" },
      el("p", { class: "eyebrow" }, t("instructions")),
      el("h1", { dir: "auto", tabindex: -1, "data-focus": true }, title === slug ? studyTitle : title),
      guide(loaded),
    ),
    el("div", { class: "start" }, start),
  );
  return { element, keys: () => ({ Enter: begin }) };
}

/**
 * @param {LoadedRound} loaded
 * @param {() => void} close
 */
export function helpView(loaded, close) {
  return { title: t("instructions"), element: guide(loaded), keys: () => ({ [KEYS.help]: close, Enter: close }) };
}

/**
 * @param {() => void} stay
 * @param {() => void} undo
 */
export function unsavedView(stay, undo) {
  const acts = [button({}, undo, t("keepEarlier")), button({ class: "button primary", key: "Enter" }, stay, t("finishChange"))];
  const element = el("div", { class: "caring" }, el("p", {}, t("changedDetail")), el("div", { class: "acts" }, ...acts));
  return { title: t("changed"), element, keys: () => ({ Enter: stay }) };
}

/** @param {(reason: string) => void} skip */
export function skipView(skip) {
  const options = READY_REASONS.map(([name, key], index) => ({ key, name: t(name), shortcut: `${index + 1}` }));
  const ready = choiceGroup(options, skip, { label: t("skipWhy"), layout: "list" });

  const input = el("input", { id: "skip-reason", maxlength: LONGEST_REASON, dir: "auto", autocomplete: "off" });
  const error = el("p", { class: "error", role: "alert" });
  const confirm = () => {
    if (input.value.trim()) return skip(input.value.trim());
    error.textContent = t("skipMissing");
    input.focus();
  };
  const element = el(
    "div",
    { class: "skipping" },
    ready.element,
    el(
      "div",
      { class: "field" },
      el("label", { for: input.id }, t("skipOther")),
      el("div", { class: "inline" }, input, button({ key: "Enter" }, confirm, t("skip"))),
      error,
    ),
  );
  return { title: t("skipWhy"), element, keys: () => ({ ...ready.keys, Enter: confirm }) };
}
