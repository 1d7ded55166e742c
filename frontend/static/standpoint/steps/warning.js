/** The content warning. */

import { prose } from "../work/dom.js";
import { t } from "../work/strings.js";
import { card, decision, heading, replier } from "./page.js";

/** @param {import("../work/types.js").Stepping<{html: string}>} stepping */
export function render(stepping) {
  const { send, problem } = replier(stepping);
  const choice = decision(
    t("leave"),
    () => send({ agree: true }),
    () => send({ agree: false }),
  );
  return { element: card(heading(t("warning")), prose(stepping.step.html), problem, choice.element), keys: choice.keys };
}
