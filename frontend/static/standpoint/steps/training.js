/** A unit to practise on, and then the same unit with its expected answer and the reason. */

import { button, el, prose } from "../work/dom.js";
import { t } from "../work/strings.js";
import { exerciseView, unitView } from "./exercise.js";
import { replier } from "./page.js";

/** @import { Stepping, View } from "../work/types.js" */
/** @import { Exercise } from "./exercise.js" */

/**
 * @param {Stepping<Exercise & {feedback?: {correct: boolean | null, missed: string[], value: any, html: string}}>} stepping
 * @returns {View}
 */
export function render(stepping) {
  const { step } = stepping;
  const label = t("training", { number: step.number, total: step.total });
  if (!step.feedback) return exerciseView(stepping, label);

  const { correct, missed, value, html } = step.feedback;
  const { send, problem } = replier(stepping);
  const unit = unitView(stepping, value, () => {});
  const asks = [...unit.element.querySelectorAll(".ask:not([hidden])")];
  for (const ask of asks.length > 1 ? asks : []) {
    if (missed.includes(ask.getAttribute("data-question") ?? "")) ask.append(el("p", { class: "error" }, t("answerDiffered")));
  }
  const [tone, words] = correct === null ? ["", t("compareAnswer")] : correct ? ["success", t("right")] : ["warning", t("wrong")];
  const verdict = el(
    "div",
    { class: `notice verdict ${tone}`, tabindex: -1, "data-focus": true },
    el("p", {}, el("strong", {}, words), correct === false && ` ${t("expectedMarked")}`),
    html && prose(html),
  );
  const element = el(
    "div",
    { class: "exercise entering" },
    el("p", { class: "eyebrow" }, label),
    verdict,
    el("fieldset", { disabled: true }, unit.element),
    problem,
    el("div", { class: "start" }, button({ class: "button primary", key: "Enter" }, send, t("continue"))),
  );
  return { element, keys: () => ({ Enter: () => send() }) };
}
