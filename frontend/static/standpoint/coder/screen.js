/** What an invited coder's screen has besides: the way home, marking for discussion, and reopening any answer. */

import { button, el, icon } from "../work/dom.js";
import { reopening } from "./reopening.js";

/** @import { Assignment, Boot, Call, Coder } from "../work/types.js" */
/** @import { CareMenu } from "../work/shell/care.js" */
/** @import { Desk } from "../work/shell/desk.js" */
/** @import { Session } from "../work/delivery/session.js" */

const LONGEST_NOTE = 2000;
const HOUSE = "M4 11l8-7 8 7M6 9.5V20h4.5v-5h3v5H18V9.5";

/**
 * @param {Boot} boot
 * @param {Call} call
 * @returns {Coder}
 */
export function coder(boot, call) {
  const { home, strings, discussed_rounds: discussed } = /** @type {NonNullable<Boot["coder"]>} */ (boot.coder);
  const reopened = reopening(boot, call);
  /** @type {Session} */
  let session;
  /** @type {Desk} */
  let desk;
  let leaving = false;

  /** @param {string} [address] */
  async function leave(address = home) {
    leaving = true;
    // The list is to show the answer that was given a moment ago.
    if (session.outbox.waiting().length && !session.failedTries) return;
    const found = address || (await session.call("GET", "work/home/").catch(() => null))?.link;
    leaving = false;
    if (found) location.assign(found);
  }

  const house = icon("menu");
  house.firstElementChild?.setAttribute("d", HOUSE);
  const tool = button({ class: "button quiet small home" }, leave, house, el("span", { class: "wide" }, strings.home));
  const ending = el("div", { class: "hand-over", hidden: true }, button({ class: "button primary" }, leave, strings.ownRounds));

  /**
   * @param {CareMenu} menu
   * @param {Assignment} assignment
   */
  function mark(menu, assignment) {
    const path = `work/assignments/${assignment.id}/mark/`;
    const text = el("textarea", { id: "note", rows: 4, maxlength: LONGEST_NOTE, dir: "auto" });
    const label = el("label", { for: text.id }, strings.markNote);
    const field = el("div", { class: "field" }, label, text, el("p", { class: "hint" }, strings.markReaders));
    const state = el("p", { role: "status", hidden: true });
    let known = false;
    async function recall() {
      const { marked, note } = await session.call("GET", path);
      if (note && text.value) text.value = `${note}\n${text.value}`;
      else if (note) text.value = note;
      Object.assign(state, { hidden: !marked, textContent: strings.showMarked });
      known = true;
    }
    const recalled = recall().catch(() => {});
    menu.ask(strings.markAction, [state, field], strings.markSave, "primary", async () => {
      await recalled;
      // An earlier note must not be overwritten unseen.
      if (!known) await recall();
      await session.call("PUT", path, { note: text.value });
      if (text.closest("dialog")?.open) menu.thank(strings.markAction, strings.markSaved);
    });
    text.focus();
  }

  return {
    call: reopened?.call ?? call,
    tool,
    ending,
    attach(...parts) {
      [session, desk] = parts;
      if (reopened) session.start();
    },
    entries: (menu, assignment) => [
      assignment &&
        discussed.includes(assignment.round) &&
        menu.choice(strings.markAction, strings.markHint, () => mark(menu, assignment)),
      menu.choice(strings.home, strings.homeHint, leave),
    ],
    update(onUnit) {
      const { token, place, work, outbox, refused } = session;
      tool.hidden = !(token || (home && ["outside", "turned away"].includes(place)));
      const idle = !onUnit && !outbox.waiting().length && !refused.length;
      const over = work?.state === "finished" || (work?.state === "waiting" && !work.brief);
      ending.hidden = !(token && idle && over && !reopened);
      if (leaving) leave();
      else if (reopened?.follow(session, desk, idle)) leave(reopened.origin);
    },
  };
}
