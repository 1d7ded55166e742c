/** A unit of the training or the quiz, drawn by the round's own kind. */

import { el } from "../work/dom.js";
import { awaitsImage } from "../work/item.js";
import { replier } from "./page.js";

/** @import { Assignment, Kept, Stepping, View } from "../work/types.js" */
/** @typedef {{attempt: number, number: number, total: number, assignment: Assignment}} Exercise */

const NOT_KEPT = { read: () => null, write: () => {} };

/**
 * @param {Stepping<Exercise>} stepping
 * @param {unknown} value
 * @param {(value: unknown) => void} submit
 * @param {Kept<unknown>} [draft]
 */
export function unitView({ step: { assignment }, current: { round, kind }, signal }, value, submit, draft = NOT_KEPT) {
  return kind.render({ assignment, settings: round.settings, value, submit, draft, signal });
}

/**
 * @param {Stepping<Exercise>} stepping
 * @param {string} label
 * @returns {View}
 */
export function exerciseView(stepping, label) {
  const { send, problem } = replier(stepping);
  const unit = unitView(stepping, null, (value) => awaitsImage() || send({ value }), stepping.draft);
  const element = el("div", { class: "exercise entering" }, el("p", { class: "eyebrow" }, label), unit.element, problem);
  return { element, keys: unit.keys };
}
