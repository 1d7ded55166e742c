/** A unit of the training or the quiz, drawn by the round's own kind. */

import { el } from "../work/dom.js";
import { replier } from "./page.js";

/** @import { Assignment, Stepping, View } from "../work/types.js" */
/** @typedef {{attempt: number, number: number, total: number, assignment: Assignment}} Exercise */

/**
 * @param {Stepping<Exercise>} stepping
 * @param {string} label
 * @returns {View}
 */
export function exerciseView(stepping, label) {
  const { step, current, signal } = stepping;
  const { send, problem } = replier(stepping);
  const unit = current.kind.render({
    assignment: step.assignment,
    settings: current.round.settings,
    value: null,
    submit: (value) => send({ value }),
    signal,
  });
  const element = el("div", { class: "exercise entering" }, el("p", { class: "eyebrow" }, label), unit.element, problem);
  return { element, keys: unit.keys };
}
