/** Looking after the person: the menu, a pause, reports and comments, withdrawing, and handing the computer on. */

import { Refused } from "../delivery/api.js";
import { button, el, icon } from "../dom.js";
import { KEYS } from "./frame.js";
import { t } from "../strings.js";

/** @import { Assignment, View } from "../types.js" */
/** @import { Dialog } from "./dialogs.js" */
/** @import { Session } from "../delivery/session.js" */

const LONGEST_NOTE = 2000;
const HOLD_MS = 30 * 60_000;

/**
 * Renews the leases during a pause. Not for ever, since others may be waiting for these places.
 * @param {Session} session
 * @returns {() => void} Stops it.
 */
export function holdPlaces(session) {
  const until = Date.now() + HOLD_MS;
  const renew = () => Date.now() < until && session.refresh();
  const timer = setInterval(renew, Math.min(session.current.round.lease_seconds / 3, 300) * 1000);
  renew();
  return () => clearInterval(timer);
}

/**
 * @param {() => void} resume
 * @returns {View}
 */
export function pauseView(resume) {
  const element = el(
    "div",
    { class: "message", "data-message": "resting" },
    icon("pause"),
    el("h1", { tabindex: -1, "data-focus": true }, t("resting")),
    el("p", { class: "muted" }, t("restingDetail")),
    button({ class: "button primary", key: "Enter" }, resume, t("resume")),
  );
  return { element, keys: () => ({ Enter: resume, [KEYS.pause]: resume }) };
}

/**
 * @typedef {object} Offer What the menu can do on the screen behind it.
 * @property {Assignment} [assignment]
 * @property {() => void} pause
 * @property {(reason: string) => void} skip
 * @property {boolean} startsBlurred
 * @property {(blurred: boolean) => void} startBlurred
 * @property {boolean} preview
 */

export class CareMenu {
  #dialog;
  #session;

  /**
   * @param {Dialog} dialog
   * @param {Session} session
   */
  constructor(dialog, session) {
    this.#dialog = dialog;
    this.#session = session;
  }

  /** @param {Offer} offer */
  show({ assignment, pause, skip, startsBlurred, startBlurred, preview }) {
    /** @type {(name: "pause" | "report" | "comment" | "handOver" | "withdraw", act: () => void, key?: string) => Node} */
    const entry = (name, act, key) => this.choice(t(name), t(`${name}Hint`), act, key);
    const blur = el("input", { type: "checkbox", checked: startsBlurred });
    blur.addEventListener("change", () => startBlurred(blur.checked));
    const element = el(
      "div",
      { class: "caring" },
      el(
        "div",
        { class: "choices list" },
        assignment && entry("pause", pause, KEYS.pause),
        ...(this.#session.coder?.entries(this, assignment) ?? []),
        assignment && entry("report", () => this.#note(assignment, skip)),
        entry("comment", () => this.#note()),
        this.#session.shared && entry("handOver", () => this.#handOver()),
        !preview && entry("withdraw", () => this.#withdraw()),
      ),
      el("label", { class: "also" }, blur, t("blurAlways")),
    );
    const keys = { [KEYS.pause]: pause, [KEYS.menu]: () => this.#dialog.close() };
    this.#dialog.show({ title: t("menu"), element, keys: () => keys });
  }

  /**
   * A report on a unit or, without one, a comment.
   * @param {Assignment} [assignment]
   * @param {(reason: string) => void} [skip]
   */
  #note(assignment, skip) {
    const text = el("textarea", { id: "note", rows: 4, maxlength: LONGEST_NOTE, dir: "auto" });
    const draft = this.#session.drafts.ofNote(assignment);
    text.value = draft.read() ?? "";
    text.addEventListener("input", () => (text.value ? draft.write(text.value) : draft.drop()));
    const skipToo = el("input", { type: "checkbox" });
    const title = t(assignment ? "report" : "comment");
    const send = async () => {
      if (!text.value.trim()) throw new Refused(400, t("noteMissing"));
      await this.#session.call("POST", "work/notes/", { text: text.value, assignment: assignment?.id });
      draft.drop();
      if (!text.isConnected || !this.#dialog.element.open) return;
      if (skipToo.checked) skip?.("Reported");
      this.thank(title, t("noteSent"));
    };
    const field = el(
      "div",
      { class: "field" },
      el("label", { for: text.id }, t(assignment ? "reportWhy" : "commentWhat")),
      text,
      el("p", { class: "hint" }, t("noteHint")),
    );
    const tick = assignment && el("label", { class: "also" }, skipToo, t("reportSkip"));
    this.ask(title, [field, tick], t("send"), "primary", send);
    text.focus();
  }

  /** @type {(title: string, hint: string, act: () => void, key?: string) => Node} */
  choice = (title, hint, act, key) =>
    button({ class: "choice", key }, act, el("span", { class: "words" }, title, el("small", {}, hint)));

  /** @type {(title: string, words: string) => void} */
  thank = (title, words) => {
    const close = () => this.#dialog.close();
    const done = button({ class: "button primary", key: "Enter" }, close, t("resume"));
    const element = el("div", { class: "caring" }, el("p", {}, words), el("div", { class: "acts" }, done));
    this.#dialog.show({ title, element, keys: () => ({ Enter: close }) });
  };

  #withdraw() {
    const paid = this.#session.current.round.by_platform ? el("p", {}, t("withdrawPaid")) : undefined;
    const words = [el("p", {}, t("withdrawWhat")), paid, el("p", { class: "muted" }, t("withdrawReleased"))];
    this.ask(t("withdraw"), words, t("withdrawConfirm"), "danger", () => this.#session.withdraw());
  }

  #handOver() {
    const words = [el("p", {}, t("handOverWhat"))];
    this.ask(t("handOver"), words, t("handOver"), "primary", async () => this.#session.handOver());
  }

  /**
   * A dialog that stays, with all that was typed, until its action has worked. No key confirms it.
   * @param {string} title
   * @param {(Node | undefined)[]} contents
   * @param {string} verb
   * @param {"primary" | "danger"} look
   * @param {() => Promise<void>} act
   */
  ask(title, contents, verb, look, act) {
    const error = el("p", { class: "error", role: "alert" });
    const attempt = async () => {
      if (confirm.hasAttribute("aria-disabled")) return;
      confirm.setAttribute("aria-disabled", "true");
      error.textContent = "";
      await act().catch((cause) => (error.textContent = cause instanceof Refused ? cause.message : t("notSent")));
      confirm.removeAttribute("aria-disabled");
    };
    const confirm = button({ class: `button ${look}` }, attempt, verb);
    const cancel = button({ class: "button quiet" }, () => this.#dialog.close(), t("cancel"));
    const acts = el("div", { class: "acts" }, cancel, confirm);
    this.#dialog.show({ title, element: el("div", { class: "caring" }, ...contents, error, acts), keys: () => ({}) });
  }
}
