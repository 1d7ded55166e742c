/** The qualification quiz: what it takes to pass, and then its units. */

import { button, el, icon } from "../work/dom.js";
import { t } from "../work/strings.js";
import { exerciseView } from "./exercise.js";
import { heading, replier } from "./page.js";

/** @import { Stepping, View } from "../work/types.js" */
/** @import { Exercise } from "./exercise.js" */

/**
 * @param {Stepping<Exercise & {tries: number, needed: number, score: number | null}>} stepping
 * @returns {View}
 */
export function render(stepping) {
  const { attempt, number, total, tries, needed, score } = stepping.step;
  if (number) return exerciseView(stepping, t("quizUnit", { number, total }));

  const { send, problem } = replier(stepping);
  const element = el(
    "div",
    { class: "message entering" },
    icon("help"),
    heading(t(score === null ? "quiz" : "quizAgain")),
    score !== null && el("p", {}, t("quizScore", { score, total })),
    el("p", {}, t("quizMark", { needed, total }), el("br"), t("quizTry", { attempt, tries })),
    el("p", { class: "muted" }, t("quizHelp")),
    button({ class: "button primary", key: "Enter" }, send, t("quizStart")),
    problem,
  );
  return { element, keys: () => ({ Enter: () => send() }) };
}
