/** Is a text meant literally? One key per answer. */

import { choiceGroup } from "../work/choices.js";
import { el } from "../work/dom.js";
import { questionHeading, readingPanel } from "../work/item.js";

export function render({ assignment, settings: { question, readings }, value, submit }) {
  const choices = choiceGroup(readings, (reading) => submit({ reading }), { label: question });
  choices.mark(value?.reading);
  const element = el("div", { class: "unit" }, questionHeading(question), readingPanel(assignment), choices.element);
  return { element, keys: () => choices.keys };
}
