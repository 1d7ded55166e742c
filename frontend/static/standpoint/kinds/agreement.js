/** The person's own view of a statement: left to disagree, right to agree. */

import { choiceGroup, optionList } from "../work/choices.js";
import { el } from "../work/dom.js";
import { questionHeading, readingPanel } from "../work/item.js";
import { t } from "../work/strings.js";

/** @import { Unit, View } from "../work/types.js" */

const sides = () => [
  { key: "disagree", name: t("disagree"), shortcut: "ArrowLeft" },
  { key: "agree", name: t("agree"), shortcut: "ArrowRight" },
];

/**
 * @param {Unit<{question: string}, {agree: boolean}>} unit
 * @returns {View}
 */
export function render({ assignment, settings, value, submit }) {
  const label = settings.question || t("agreementQuestion");
  const choices = choiceGroup(sides(), (side) => submit({ agree: side === "agree" }), { label });
  if (value) choices.mark(value.agree ? "agree" : "disagree");
  const element = el("div", { class: "unit" }, questionHeading(label), readingPanel(assignment), choices.element);
  return { element, keys: () => choices.keys };
}

export function help() {
  return [el("p", {}, t("agreementHelp")), optionList(sides())];
}
