/** The person's own view of a statement, given with the arrow keys. */

import { choiceGroup, optionList, voteKeys } from "../work/choices.js";
import { el } from "../work/dom.js";
import { questionHeading, readingPanel } from "../work/item.js";
import { t } from "../work/strings.js";

/** @import { Unit, View } from "../work/types.js" */
/** @typedef {{question: string, allow_pass: boolean}} Settings */

/** @type {Record<string, boolean | null>} */
const VOTES = { disagree: false, pass: null, agree: true };

/** @param {Settings} settings */
const sides = (settings) => [
  { key: "disagree", name: t("disagree"), shortcut: voteKeys().disagree },
  ...(settings.allow_pass ? [{ key: "pass", name: t("pass"), shortcut: "ArrowDown" }] : []),
  { key: "agree", name: t("agree"), shortcut: voteKeys().agree },
];

/**
 * @param {Unit<Settings, {agree: boolean | null}>} unit
 * @returns {View}
 */
export function render({ assignment, settings, value, submit }) {
  const label = settings.question || t("agreementQuestion");
  const choices = choiceGroup(sides(settings), (side) => submit({ agree: VOTES[side] }), { label });
  if (value) choices.mark(Object.keys(VOTES).find((side) => VOTES[side] === value.agree));
  const element = el("div", { class: "unit" }, questionHeading(label), readingPanel(assignment), choices.element);
  return { element, keys: () => choices.keys };
}

/** @param {Settings} settings */
export function help(settings) {
  return [el("p", {}, t("agreementHelp")), optionList(sides(settings))];
}
