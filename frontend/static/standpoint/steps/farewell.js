/** The end: how the visit ended, the debriefing, the completion code and the way back to the platform. */

import { button, el, icon, prose } from "../work/dom.js";
import { t } from "../work/strings.js";
import { heading } from "./page.js";

/**
 * @typedef {object} Farewell
 * @property {"completed" | "no_consent" | "screened_out" | "failed_quiz" | "failed_checks"} outcome
 * @property {boolean} [full]
 * @property {boolean} [skipped] They skipped every unit.
 * @property {boolean} [left] They stopped at a step, after answers that count.
 * @property {string} html
 * @property {string} code
 * @property {string} source
 * @property {string} [return_url]
 */

/** @param {string} code */
function codeField(code) {
  const field = el("input", { id: "code", value: code, readonly: true, dir: "ltr", translate: "no" });
  const copy = button({ "aria-live": "polite" }, take, t("copy"));
  async function take() {
    field.select();
    // A page served over plain HTTP to another machine has no clipboard object.
    if (navigator.clipboard) await navigator.clipboard.writeText(code);
    else document.execCommand("copy");
    copy.textContent = t("copied");
  }
  return el("div", { class: "field" }, el("label", { for: field.id }, t("code")), el("div", { class: "code" }, field, copy));
}

/** @param {import("../work/types.js").Stepping<Farewell>} stepping */
export function render({ step: { outcome, full, skipped, left, html, code, source, return_url: address } }) {
  const completed = outcome === "completed";
  const cause = (full && "noPlace") || (skipped && "skipped") || (left && "left") || outcome;
  const back = t(source === "prolific" ? "returnProlific" : "return");
  // Whoever failed a check keeps the way back, since a correction counts.
  const worked = completed || outcome === "failed_checks";
  const element = el(
    "div",
    { class: worked ? "step farewell" : "step farewell entering", "data-outcome": outcome },
    el(
      "div",
      { class: "message", "data-icon": completed ? "check" : undefined },
      completed && icon("check"),
      heading(t(outcome)),
      el("p", { class: "muted" }, t(`${cause}Detail`)),
    ),
    (html || code || address) &&
      el(
        "div",
        { class: "card" },
        html && prose(html),
        code && codeField(code),
        address && el("a", { class: "button primary", href: address, rel: "noreferrer" }, back),
      ),
  );
  return { element, keys: () => ({}) };
}
