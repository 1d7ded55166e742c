/** The author's stance towards a target: one key, or a short form when the round asks more. */

import { choiceGroup, optionList } from "../work/choices.js";
import { el } from "../work/dom.js";
import { formHelp, questionForm } from "../work/form.js";
import { readingPanel, stanceHeading } from "../work/item.js";
import { t } from "../work/strings.js";

/** @import { Option, Unit, View } from "../work/types.js" */
/** @import { Given, Question } from "../work/form.js" */
/** @typedef {{target: string, question: string, labels: Option[], questions: Question[]}} Settings */

/**
 * @param {Unit<Settings, Record<string, Given>>} unit
 * @returns {View}
 */
export function render({ assignment, settings, value, submit, draft }) {
  const heading = stanceHeading(assignment, settings);
  const label = heading.textContent ?? "";
  if (settings.questions.length) {
    /** @type {Question} */
    const stance = {
      key: "stance",
      text: label,
      type: "choice",
      options: settings.labels,
      required: true,
      allow_decline: false,
    };
    const target = assignment.items[0].target || settings.target;
    const form = questionForm([stance, ...settings.questions], value, submit, target, draft, true);
    heading.className = "visually-hidden";
    return { ...form, element: el("div", { class: "unit with-form" }, heading, readingPanel(assignment), form.element) };
  }
  const labels = choiceGroup(settings.labels, (stance) => submit({ stance }), { label });
  if (value) labels.mark(String(value.stance));
  return {
    element: el("div", { class: "unit" }, heading, readingPanel(assignment), labels.element),
    keys: () => labels.keys,
  };
}

/** @param {Settings} settings */
export function help({ labels, questions, target }) {
  return [el("p", {}, t("stanceHelp")), optionList(labels), ...formHelp(questions, target, questions.length > 0)];
}
