/** The consent form. Agreeing takes a tick, so that no stray key or second tap can give it. */

import { el, prose } from "../work/dom.js";
import { t } from "../work/strings.js";
import { card, decision, heading, replier } from "./page.js";

/** @param {import("../work/types.js").Stepping<{html: string, version: number, again?: boolean}>} stepping */
export function render(stepping) {
  const { send, problem } = replier(stepping);
  const box = el("input", { type: "checkbox" });
  box.addEventListener("change", () => (problem.textContent = ""));
  function agree() {
    if (box.checked) return send({ agree: true });
    problem.textContent = t("consentMissing");
    box.focus();
  }
  const choice = decision(t("consentRefuse"), agree, () => send({ agree: false }));
  const element = card(
    stepping.step.again && el("p", { class: "notice" }, t("consentChanged")),
    heading(t("consent")),
    prose(stepping.step.html),
    el("label", { class: "tick" }, box, t("consentAgree")),
    problem,
    choice.element,
  );
  return { element, keys: choice.keys };
}
