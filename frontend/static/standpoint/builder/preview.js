/** The annotator's real page in a frame, replaced without a flicker. */

import { el, fill } from "../work/dom.js";
import { screenName } from "./wording.js";

/** @typedef {{html?: string, screens?: string[], screen?: string, notes: string[], standIns?: boolean}} Shown */

export class Preview {
  #html = "";

  /**
   * @param {HTMLElement} element
   * @param {(screen: string) => void} chosen
   * @param {(screen: string, value: any) => void} answered Gets no value for a skip.
   */
  constructor(element, chosen, answered) {
    this.answered = answered;
    const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (element.querySelector(selector));
    this.select = /** @type {HTMLSelectElement} */ (part("select"));
    this.notes = part(".notice");
    this.device = part(".device");
    this.standIns = part("[data-stand-ins]");
    this.select.addEventListener("change", () => chosen(this.select.value));
  }

  /** Has the next `show` start afresh, even with the same page. */
  forget() {
    this.#html = "";
  }

  /**
   * @param {Shown} shown Without `html`, the last screen stays.
   * @param {string} [prompt] What to do on this screen.
   */
  show({ html, screens, screen = "", notes, standIns }, prompt) {
    fill(this.notes, ...(notes.length ? notes : [prompt]).map((note) => el("p", {}, note)));
    this.notes.hidden = !notes.length && !prompt;
    this.notes.classList.toggle("warning", notes.length > 0);
    if (!html || !screens) return;
    fill(this.select, ...screens.map((name) => el("option", { value: name, selected: name === screen }, screenName(name))));
    [this.select.hidden, this.standIns.hidden] = [false, !standIns];
    if (html === this.#html) return;
    this.#html = html;
    const frame = el("iframe", { title: "Preview", class: "loading", srcdoc: html });
    this.device.querySelector(".loading")?.remove();
    frame.addEventListener("load", () => {
      const page = /** @type {Document} */ (frame.contentDocument);
      frame.contentWindow?.addEventListener("answered", (event) => this.answered(screen, /** @type {CustomEvent} */ (event).detail.value));
      const reveal = () => {
        // The banner would say that nothing done here is kept. Each new screen draws it again.
        if (prompt) page.querySelector("p.preview")?.remove();
        if (page.getElementById("fallback") || !frame.matches(".loading")) return;
        while (frame.previousSibling) frame.previousSibling.remove();
        frame.classList.remove("loading");
      };
      new MutationObserver(reveal).observe(page.body, { childList: true, subtree: true });
      reveal();
    });
    this.device.append(frame);
  }
}
