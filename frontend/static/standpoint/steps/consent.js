/** The consent form. Agreeing takes a tick, so that no stray key or second tap can give it. */

import { el, prose } from "../work/dom.js";
import { card, decision, heading, replier } from "./page.js";
import { say } from "./strings.js";

/** @param {import("../work/types.js").Stepping<{html: string, version: number, again?: boolean}>} stepping */
export function render(stepping) {
  const { send, problem } = replier(stepping);
  const box = el("input", { type: "checkbox" });
  box.addEventListener("change", () => (problem.textContent = ""));
  function agree() {
    if (box.checked) return send({ agree: true });
    problem.textContent = say("agreeMissing");
    box.focus();
  }
  const choice = decision(say("disagree"), agree, () => send({ agree: false }));
  const element = card(
    stepping.step.again && el("p", { class: "notice" }, say("consentChanged")),
    heading(say("consent")),
    prose(stepping.step.html),
    el("label", { class: "tick" }, box, say("agree")),
    problem,
    choice.element,
  );
  return { element, keys: choice.keys };
}
