/** The qualification quiz: what it takes to pass, and then its units. */

import { button, el, icon } from "../work/dom.js";
import { exerciseView } from "./exercise.js";
import { heading, replier } from "./page.js";
import { say } from "./strings.js";

/** @import { Stepping, View } from "../work/types.js" */
/** @import { Exercise } from "./exercise.js" */

/**
 * @param {Stepping<Exercise & {tries: number, needed: number, score: number | null}>} stepping
 * @returns {View}
 */
export function render(stepping) {
  const { attempt, number, total, tries, needed, score } = stepping.step;
  if (number) return exerciseView(stepping, say("quizUnit", { number, total }));

  const { send, problem } = replier(stepping);
  const element = el(
    "div",
    { class: "message entering" },
    icon("help"),
    heading(say(score === null ? "quiz" : "quizAgain")),
    score !== null && el("p", {}, say("quizScore", { score, total })),
    el("p", {}, say("quizMark", { needed, total }), el("br"), say("quizTry", { attempt, tries })),
    el("p", { class: "muted" }, say("quizHelp")),
    button({ class: "button primary", key: "Enter" }, send, say("quizStart")),
    problem,
  );
  return { element, keys: () => ({ Enter: () => send() }) };
}
