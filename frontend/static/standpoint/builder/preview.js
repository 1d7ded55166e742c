/** The annotator's real page in a frame, replaced without a flicker. */

import { el, fill } from "../work/dom.js";
import { nameOf } from "./wording.js";

/** @typedef {{html?: string, screens?: string[], screen?: string, notes: string[], standIns?: boolean}} Shown */

export class Preview {
  #html = "";

  /**
   * @param {HTMLElement} element
   * @param {(screen: string) => void} chosen
   */
  constructor(element, chosen) {
    const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (element.querySelector(selector));
    this.select = /** @type {HTMLSelectElement} */ (part("select"));
    this.notes = part(".notice");
    this.device = part(".device");
    this.standIns = part("[data-stand-ins]");
    this.select.addEventListener("change", () => chosen(this.select.value));
  }

  /** @param {Shown} shown Without `html`, the last screen stays. */
  show({ html, screens, screen, notes, standIns }) {
    fill(this.notes, ...notes.map((note) => el("p", {}, note)));
    this.notes.hidden = !notes.length;
    if (!html || !screens) return;
    fill(this.select, ...screens.map((name) => el("option", { value: name, selected: name === screen }, nameOf(name))));
    [this.select.hidden, this.standIns.hidden] = [false, !standIns];
    if (html === this.#html) return;
    this.#html = html;
    const frame = el("iframe", { title: "Preview", class: "loading", srcdoc: html });
    this.device.querySelector(".loading")?.remove();
    frame.addEventListener("load", () => {
      const page = /** @type {Document} */ (frame.contentDocument);
      const reveal = () => {
        if (page.getElementById("fallback") || !frame.matches(".loading")) return;
        while (frame.previousSibling) frame.previousSibling.remove();
        frame.classList.remove("loading");
      };
      new MutationObserver(reveal).observe(page.body, { childList: true });
      reveal();
    });
    this.device.append(frame);
  }
}
