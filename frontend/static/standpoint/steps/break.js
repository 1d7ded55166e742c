/** A break between two blocks. It ends with a press, so that no unit is timed while its reader is away. */

import { button, el, icon } from "../work/dom.js";
import { numeral, t } from "../work/strings.js";
import { heading } from "./page.js";

/** @param {import("../work/types.js").Stepping<{seconds: number, block: number, blocks: number}>} stepping */
export function render({ step: { seconds, block, blocks }, done, signal }) {
  const end = Date.now() + seconds * 1000;
  const clock = el("p", { class: "clock", role: "timer" });
  const over = el("p", { class: "muted over", role: "status" });
  const proceed = button({ class: "button primary", key: "Enter" }, done, t("continue"));
  const timer = setInterval(tick, 250);
  signal.addEventListener("abort", () => clearInterval(timer));

  function tick() {
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    clock.textContent = `${numeral(Math.floor(left / 60))}:${numeral(left % 60).padStart(2, numeral(0))}`;
    proceed.disabled = left > 0;
    if (left) return;
    over.textContent = t("breakOver");
    clearInterval(timer);
  }
  tick();

  const progress = el("p", { class: "muted" }, t("breakDetail", { block, blocks }));
  const element = el("div", { class: "message" }, icon("wait"), heading(t("break")), progress, clock, proceed, over);
  return { element, keys: () => ({ Enter: () => proceed.click() }) };
}
