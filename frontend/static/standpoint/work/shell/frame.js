/** What surrounds every screen: title, progress, the state of the outbox, and the way back. */

import { button, el, fill, icon, setPressed } from "../dom.js";
import { guardScreen, guardTaps } from "../guard.js";
import { revealText, unfoldText } from "../item.js";
import { speak, t } from "../strings.js";

/** @import { Answer, Recode, Boot, Round, View } from "../types.js" */
/** @import { Entry } from "../delivery/outbox.js" */
/** @import { Session } from "../delivery/session.js" */

/**
 * @typedef {Record<keyof typeof KEYS, () => void> & Record<"redo" | "discard", (entry: Entry) => void>
 *   & {handOver: () => void}} Actions
 * @typedef {keyof typeof MESSAGE_ICONS} Message
 * @typedef {"veiled" | "blurred" | "clear"} Sight A veiled unit has not been seen yet, so it cannot be answered.
 */

export const KEYS = { back: "Backspace", forward: ".", skip: "-", help: "?", blur: ",", pause: "=", menu: "!" };

const REMARK_MS = 2500;

const MESSAGE_ICONS = /** @type {const} */ ({
  loading: "wait",
  sending: "wait",
  waiting: "wait",
  paused: "wait",
  offline: "alert",
  refused: "alert",
  failed: "alert",
  closed: "check",
  full: "check",
  finished: "check",
  previewed: "check",
});

/**
 * @param {Message} message
 * @param {string} [cause]
 * @param {boolean} [brief] It is a wait that ends within a minute, so whoever leaves now leaves without their code.
 * @returns {View}
 */
export function messageView(message, cause, brief) {
  const element = el(
    "div",
    { class: "message", "data-message": message, "data-icon": MESSAGE_ICONS[message] },
    icon(MESSAGE_ICONS[message]),
    el("h1", { tabindex: -1, "data-focus": true }, t(message)),
    cause && el("p", {}, cause),
    el("p", { class: "muted" }, t(brief ? "briefDetail" : `${message}Detail`)),
    message === "failed" && button({}, () => location.reload(), t("reload")),
  );
  return { element, keys: () => ({}) };
}

export class Frame {
  #header = el("header", { class: "top" });
  #refusals = el("div", { class: "refusals", role: "alert" });
  #stage = el("div", { class: "stage" });
  #footer = el("footer", { class: "bottom" });
  #progress = el("progress", { value: 0 });
  #status = el("span", { class: "status" });
  #announcer = el("span", { class: "visually-hidden", role: "status" });
  #count = el("span", { class: "count" });
  #veil = el("div", { class: "veil" });
  #handOver = el("div", { class: "hand-over" });
  #remark = el("div", { class: "remark", "aria-live": "polite" });
  #main = el("main", {}, this.#refusals, this.#veil, this.#stage, this.#handOver, this.#remark);
  element = el("div", { class: "frame" }, this.#header, this.#main, this.#footer);

  #boot;
  #session;
  #actions;
  /** @type {Round | undefined} */
  #round;
  /** @type {Record<Exclude<keyof typeof KEYS, "pause">, HTMLButtonElement> | undefined} */
  #buttons;
  #refusalsShown = "";
  #remarkTimer = 0;

  /**
   * @param {Boot} boot
   * @param {Session} session
   * @param {Actions} actions
   */
  constructor(boot, session, actions) {
    this.#boot = boot;
    this.#session = session;
    this.#actions = actions;
    addEventListener("resize", unfoldText);
    if (session.coder) this.#stage.after(session.coder.ending);
    guardTaps(() => {
      if (this.#session.advancing) return;
      this.#say("tooSoon");
      this.#remarkTimer = setTimeout(() => this.#say(), REMARK_MS);
    });
  }

  /** @param {"tooSoon" | "advancing" | "retrying"} [remark] A few words that float at the foot of the screen. */
  #say(remark) {
    clearTimeout(this.#remarkTimer);
    if (this.#remark.dataset.remark === (remark ?? "")) return;
    this.#remark.dataset.remark = remark ?? "";
    // A step that waits is out of a screen reader's reach, heading and all.
    fill(this.#remark, remark && el(remark === "retrying" ? "h1" : "p", {}, t(remark)));
  }

  /** @param {Round} round Gives the page its title and language. */
  adopt(round) {
    if (round === this.#round) return;
    this.#round = round;
    speak(round);
    /** @type {(name: keyof typeof KEYS, ...children: (Node | string)[]) => HTMLButtonElement} */
    const tool = (name, ...children) =>
      button({ class: `button quiet small ${name}`, key: KEYS[name] }, this.#actions[name], ...children);
    const { back, forward, skip, help, blur, menu } = (this.#buttons = {
      back: tool("back", icon("back"), t("back")),
      forward: tool("forward", el("span", { class: "wide" }, t("forward")), icon("forward")),
      skip: tool("skip", t("skip")),
      help: tool("help", icon("help"), el("span", { class: "wide" }, t("instructions"))),
      blur: tool("blur", icon("blur"), el("span", { class: "wide" }, t("blur"))),
      menu: tool("menu", icon("menu"), el("span", { class: "wide" }, t("menu"))),
    });
    const reveal = button({ class: "button primary", key: KEYS.blur }, this.#actions.blur, t("reveal"));
    fill(this.#veil, reveal, el("h1", { class: "visually-hidden" }, t("veiled")));
    fill(this.#handOver, button({}, this.#actions.handOver, t("handOver")));
    this.#progress.setAttribute("aria-label", t("progress"));
    const title = el("span", { class: "title" }, el("bdi", {}, this.#boot.study.title));
    fill(
      this.#header,
      this.#boot.preview && el("p", { class: "preview" }, t("preview")),
      el("div", { class: "bar" }, title, !this.#boot.preview && this.#status, this.#announcer, this.#session.coder?.tool, blur, help, menu),
      this.#progress,
    );
    fill(this.#footer, el("div", {}, back, forward), this.#count, skip);
  }

  /** @param {HTMLElement} element */
  show(element) {
    fill(this.#stage, element);
    guardScreen();
    if (this.#remark.dataset.remark === "tooSoon") this.#say();
    scrollTo(0, 0);
    this.#focus();
    revealText(element);
  }

  /**
   * @param {Sight} sight
   * @param {boolean} waiting The step on screen is answered, and the next has not come yet.
   */
  shade(sight, waiting) {
    const wasInert = this.#stage.inert;
    this.#stage.classList.toggle("blurred", sight !== "clear");
    this.#stage.inert = waiting || sight === "veiled";
    this.#veil.hidden = sight !== "veiled";
    if (this.#buttons) setPressed(this.#buttons.blur, sight !== "clear");
    const retrying = waiting && this.#session.failedTries > 0;
    this.#stage.setAttribute("aria-hidden", String(retrying));
    if (waiting) this.#say(retrying ? "retrying" : "advancing");
    else if (this.#remark.dataset.remark !== "tooSoon") this.#say();
    if (wasInert && !this.#stage.inert) {
      guardScreen();
      this.#focus();
    }
  }

  #focus() {
    // The builder's preview loads while someone types beside it.
    if (window !== top && !document.hasFocus()) return;
    const target = this.#veil.hidden ? this.#stage.querySelector("[data-focus]") : this.#veil.firstChild;
    /** @type {HTMLElement | null} */ (target)?.focus({ preventScroll: true });
  }

  /** @param {Record<"reading" | "canGoBack" | "canSkip" | "canBlur" | "changed", boolean> & {earlier?: Answer, recode?: Recode}} state */
  update({ reading, canGoBack, canSkip, canBlur, changed, earlier, recode }) {
    if (!this.#buttons) return;
    const { back, forward, skip, help, blur, menu } = this.#buttons;
    const { token, place, shared, work, outbox } = this.#session;
    const gone = place === "withdrawn" || place === "handed over";
    this.#footer.hidden = help.hidden = reading || gone;
    blur.hidden = !canBlur;
    menu.hidden = !token;
    const over = place === "withdrawn" || (!gone && !canSkip && work?.state === "finished");
    this.#handOver.hidden = !(shared && over);
    back.disabled = !canGoBack;
    forward.hidden = !earlier;
    skip.disabled = !canSkip;

    const { done, total } = gone ? { done: 0, total: 0 } : this.#session.progress;
    this.#progress.max = total || 1;
    this.#progress.value = done;
    this.element.classList.toggle("revisiting", Boolean(earlier || recode));
    if (earlier) this.#count.textContent = t(earlier.skip ? "earlierSkip" : "earlierAnswer");
    else if (recode) this.#count.textContent = t("recode", { left: recode.left });
    else this.#count.textContent = total ? t("count", { done, total }) : "";

    const refused = this.#session.refused;
    this.#updateStatus(outbox.waiting().length, refused.length, done, changed);
    const shown = JSON.stringify(refused.map((entry) => [entry.revision, this.#canRedo(entry)]));
    if (shown !== this.#refusalsShown) fill(this.#refusals, ...refused.map((entry) => this.#refusal(entry)));
    this.#refusalsShown = shown;
  }

  /**
   * @param {number} waiting
   * @param {number} refused
   * @param {number} done
   * @param {boolean} changed
   */
  #updateStatus(waiting, refused, done, changed) {
    const stuck = this.#session.failedTries > 0;
    this.#status.dataset.tone = refused ? "danger" : stuck || changed ? "warning" : "";
    if (changed) fill(this.#status, icon("alert"), t("changed"));
    else if (waiting) fill(this.#status, icon(stuck ? "alert" : "wait"), t("unsent", { count: waiting }));
    else if (refused) fill(this.#status, icon("alert"), t("unsaved", { count: refused }));
    else if (stuck) fill(this.#status, icon("alert"), t("offline"));
    else fill(this.#status, ...(done ? [icon("check"), t("saved")] : []));
    const news = stuck ? t("offline") : "";
    if (this.#announcer.textContent !== news) this.#announcer.textContent = news;
  }

  /** @param {Entry} entry */
  #canRedo(entry) {
    return entry.token === this.#session.token && Boolean(this.#session.roundOf(entry.assignment));
  }

  /** @param {Entry} entry */
  #refusal(entry) {
    const small = { class: "button small" };
    return el(
      "div",
      { class: "notice danger" },
      el("p", {}, el("strong", {}, t("refusal")), " ", entry.refusal),
      el("p", { class: "excerpt", dir: "auto" }, entry.assignment.items[0]?.text),
      this.#canRedo(entry) && button(small, () => this.#actions.redo(entry), t("redo")),
      button(small, () => this.#actions.discard(entry), t("discard")),
    );
  }
}
