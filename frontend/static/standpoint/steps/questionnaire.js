/** Questions about the participant. */

import { questionForm } from "../work/form.js";
import { t } from "../work/strings.js";
import { card, heading, replier } from "./page.js";

/** @param {import("../work/types.js").Stepping<{questions: import("../work/form.js").Question[]}>} stepping */
export function render(stepping) {
  const { send, problem } = replier(stepping);
  const form = questionForm(stepping.step.questions, null, (value) => send({ value }), "", stepping.draft);
  return { element: card(heading(t("questionnaire")), form.element, problem), keys: form.keys };
}
