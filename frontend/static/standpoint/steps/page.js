/** What the steps have in common: their style sheet, their card, and sending a reply. */

import { Refused, Unreachable } from "../work/api.js";
import { button, el, fill } from "../work/dom.js";
import { say } from "./strings.js";

/** @import { Child } from "../work/dom.js" */
/** @import { Stepping } from "../work/types.js" */

await new Promise((settled) => {
  const sheet = el("link", { rel: "stylesheet", href: new URL("steps.css", import.meta.url).href });
  sheet.onload = sheet.onerror = settled;
  document.head.append(sheet);
});

/** @param {string} words */
export function heading(words) {
  return el("h1", { tabindex: -1, "data-focus": true }, words);
}

/** @param {...Child} children */
export function card(...children) {
  return el("div", { class: "step entering" }, el("div", { class: "card" }, ...children));
}

/**
 * Sends one reply at a time, and says in `problem` why it did not arrive.
 * @param {Stepping<any>} stepping
 */
export function replier({ step: { type, version, attempt, number }, call, done }) {
  const problem = el("p", { class: "error problem", role: "alert" });
  let busy = false;
  /** @param {object} [body] */
  async function send(body) {
    if (busy) return;
    busy = true;
    problem.textContent = "";
    try {
      await call("PUT", `work/steps/${type}/`, { version, attempt, number, ...body });
    } catch (error) {
      if (!(error instanceof Refused || error instanceof Unreachable)) throw error;
      // Any other refusal means that the server has moved on, perhaps because an earlier copy did arrive.
      if (error instanceof Unreachable || error.status === 400) {
        problem.textContent = error instanceof Refused ? error.message : say("unreachable");
        problem.scrollIntoView({ block: "nearest" });
        return;
      }
    } finally {
      busy = false;
    }
    done();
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
  const on = button({ class: "button primary", key: "Enter" }, proceed, say("continue"));
  const out = button({}, ask, leaving);
  const stay = button({}, offer, say("stay"));
  function offer() {
    fill(element, out, on);
    out.focus();
  }
  function ask() {
    const end = button({ class: "button danger" }, leave, say("end"));
    fill(element, el("p", { class: "notice warning", role: "alert" }, say("sure")), stay, end);
    stay.focus();
  }
  fill(element, out, on);
  return { element, keys: () => ({ Enter: on.isConnected ? proceed : offer }) };
}
