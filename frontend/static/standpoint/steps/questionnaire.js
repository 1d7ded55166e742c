/** Questions about the participant. */

import { questionForm } from "../work/form.js";
import { card, heading, replier } from "./page.js";
import { say } from "./strings.js";

/** @param {import("../work/types.js").Stepping<{questions: import("../work/form.js").Question[]}>} stepping */
export function render(stepping) {
  const { send, problem } = replier(stepping);
  const form = questionForm(stepping.step.questions, null, (value) => send({ value }), "", stepping.draft);
  return { element: card(heading(say("questionnaire")), form.element, problem), keys: form.keys };
}
