/** Questions about a text or a pair of texts. A single one takes a single key; several make a form. */

import { el } from "../work/dom.js";
import { formHelp, questionForm, soleQuestion } from "../work/form.js";
import { questionHeading, readingPanel, stanceHeading } from "../work/item.js";
import { t } from "../work/strings.js";

/** @import { Unit, View } from "../work/types.js" */
/** @import { Given, Question } from "../work/form.js" */
/** @typedef {{target: string, questions: Question[]}} Settings */

/**
 * @param {Unit<Settings, Record<string, Given>>} unit
 * @returns {View}
 */
export function render({ assignment, settings, value, submit, draft }) {
  const { questions } = settings;
  const target = assignment.items[0].target || settings.target;
  const sole = soleQuestion(questions, value, submit, target);
  if (sole) {
    const heading = stanceHeading(assignment, { target, question: questions[0].text });
    return { element: el("div", { class: "unit" }, heading, readingPanel(assignment), sole.element), keys: sole.keys };
  }
  const form = questionForm(questions, value, submit, target, draft, true);
  const heading = questionHeading(t("ratingQuestion"));
  heading.className = "visually-hidden";
  const panel = readingPanel(assignment);
  if (target && !questions.some(({ text }) => text.includes("{target}"))) {
    panel.querySelector(".post")?.append(el("p", { class: "aim" }, `${t("target")}: `, el("bdi", {}, target)));
  }
  return { ...form, element: el("div", { class: "unit with-form" }, heading, panel, form.element) };
}

/** @param {Settings} settings */
export function help({ questions, target }) {
  return [el("p", {}, t("ratingQuestion")), ...formHelp(questions, target)];
}
