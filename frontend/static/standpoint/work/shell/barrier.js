/** What stands between a link and joining, so that nobody who has withdrawn is enrolled again without asking for it. */

import { button, el, icon } from "../dom.js";
import { t } from "../strings.js";

/** @import { Boot, View } from "../types.js" */

/** @typedef {"withdrawn" | "partlyWithdrawn" | "usedBefore"} Barrier */

const YEAR_SECONDS = 365 * 86_400;

/**
 * Remembers a withdrawal, and nothing else of the person. The tab's history holds it even where site data is blocked.
 * A cookie tells the other tabs, unless the computer is shared: there a new tab is a new person.
 */
export class WithdrawalMark {
  #cookie;

  /** @param {Boot} boot */
  constructor(boot) {
    this.#cookie = boot.preview || boot.round.care.shared_computer ? "" : `standpoint_left_${boot.study.slug}`;
  }

  /** @returns {Barrier | null} */
  read() {
    const mark = document.cookie.split("; ").find((cookie) => cookie.startsWith(`${this.#cookie}=`));
    return mark?.split("=")[1] || history.state?.left || null;
  }

  /** @param {Barrier | null} left */
  write(left) {
    history.replaceState({ ...history.state, left }, "");
    // The folder above the round's own holds the links of all rounds.
    const path = new URL("..", location.href).pathname;
    if (this.#cookie) document.cookie = `${this.#cookie}=${left}; path=${path}; max-age=${left ? YEAR_SECONDS : 0}; samesite=lax`;
  }
}

/**
 * No key passes it.
 * @param {Barrier} barrier
 * @param {() => void} pass
 * @returns {View}
 */
export function barrierView(barrier, pass) {
  const left = barrier !== "usedBefore";
  const element = el(
    "div",
    { class: "message", "data-message": barrier, "data-icon": left ? "check" : "alert" },
    icon(left ? "check" : "alert"),
    el("h1", { tabindex: -1, "data-focus": true }, t(barrier)),
    el("p", { class: "muted" }, t(`${barrier}Detail`)),
    button({ class: left ? "button quiet" : "button primary" }, pass, t(left ? "joinAgain" : "joinHere")),
  );
  return { element, keys: () => ({}) };
}
