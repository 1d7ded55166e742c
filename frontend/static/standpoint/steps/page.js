/** What the steps have in common: their card, and sending a reply. */

import { button, el, fill } from "../work/dom.js";
import { guardPart } from "../work/guard.js";
import { t } from "../work/strings.js";

/** @import { Child } from "../work/dom.js" */
/** @import { Stepping } from "../work/types.js" */

/** @param {string} words */
export function heading(words) {
  return el("h1", { tabindex: -1, "data-focus": true }, words);
}

/** @param {...Child} children */
export function card(...children) {
  return el("div", { class: "step entering" }, el("div", { class: "card" }, ...children));
}

/**
 * Sends a reply, and says in `problem` what the server has against it.
 * @param {Stepping<any>} stepping
 */
export function replier({ step: { version, attempt, number, assignment }, reply }) {
  const problem = el("p", { class: "error problem", role: "alert" });
  /** @param {object} [body] */
  async function send(body) {
    problem.textContent = "";
    problem.textContent = await reply({ version, attempt, number, item: assignment?.items[0].id, ...body });
    if (problem.textContent) problem.scrollIntoView({ block: "nearest" });
  }
  return { send, problem };
}

/**
 * A way on and a way out. Leaving is for good, so it asks once more.
 * @param {string} leaving The words on the way out.
 * @param {() => void} proceed
 * @param {() => void} leave
 */
export function decision(leaving, proceed, leave) {
  const element = el("div", { class: "decision" });
  const on = button({ class: "button primary", key: "Enter" }, proceed, t("continue"));
  const out = button({}, ask, leaving);
  const stay = button({}, offer, t("stay"));
  function offer() {
    fill(element, out, on);
    out.focus();
    guardPart();
  }
  function ask() {
    const end = button({ class: "button danger" }, leave, t("leaveConfirm"));
    fill(element, el("p", { class: "notice warning", role: "alert" }, t("leaveSure")), stay, end);
    stay.focus();
    guardPart();
  }
  fill(element, out, on);
  return { element, keys: () => ({ Enter: on.isConnected ? proceed : offer }) };
}
