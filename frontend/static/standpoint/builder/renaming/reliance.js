/** A new name may be a new meaning. What decides about people by the old one is shown where the name is typed. */

import { el } from "../../work/dom.js";
import { alike, isOption } from "./definitions.js";
import { allowed, examplesOf } from "./examples.js";
import { sections } from "./history.js";
import { shownName, unnamed } from "./keys.js";
import { screenName } from "../wording.js";

/** @import { Maker } from "../fields/fields.js" */
/** @import { Before } from "./history.js" */

const QUOTED = 60;
/** By option, its name when something last came to rely on it. @type {WeakMap<object, string>} */
const reliedOnAs = new WeakMap();

/**
 * What lets people in or marks them right for choosing this option, in sentences. An attention check names its answer.
 * @param {any} study
 * @param {any} option
 * @returns {Generator<string>}
 */
function* relyingOn(study, option) {
  const name = `“${shownName(option)}”`;
  const asked = study.questionnaire.find((/** @type {any} */ one) => one.options?.includes(option));
  for (const rule of study.screening) {
    if (asked?.key === rule.attribute && rule.allow.includes(option.key)) yield `People who answer ${name} are let in.`;
  }
  for (const round of study.rounds) {
    const { labels, questions } = round.settings;
    const key = labels?.includes(option) ? "stance" : questions?.find((/** @type {any} */ one) => one.options?.includes(option))?.key;
    for (const [field, example] of key ? examplesOf(round) : []) {
      if (example.attention || !allowed(example.expected[key]).flat().includes(option.key)) continue;
      const text = String(example.texts[0] ?? example.items[0] ?? "");
      yield `${screenName(field)} expects ${name} for “${text.slice(0, QUOTED)}${text.length > QUOTED ? "…" : ""}”.`;
    }
  }
}

/**
 * To be called once the references have followed the edit.
 * @param {any} study
 * @param {Before} before
 */
export function noteRenamed(study, before) {
  for (const option of sections(study)) {
    const was = isOption(option) && before.of(option);
    if (!was || (option.name === was.name && !reliedOnAs.has(option))) continue;
    if (relyingOn(study, option).next().done) reliedOnAs.delete(option);
    else if (!reliedOnAs.has(option) && !unnamed(option)) reliedOnAs.set(option, shownName(was));
  }
}

/** @type {Maker} */
export function nameField(fields, spot) {
  const [field, option] = [fields.plain(spot), spot.holder];
  const read = () => {
    const was = reliedOnAs.get(option);
    if (!was || alike(was, shownName(option))) return "";
    return `This was “${was}”. ${[...relyingOn(fields.editor.study(), option)].join(" ")} Is that still right?`;
  };
  field.append(fields.live(read, (words) => (words ? [el("p", { class: "notice warning", dir: "auto" }, words)] : [])));
  return field;
}
