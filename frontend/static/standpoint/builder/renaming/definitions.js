/** What explained a label under its old name is never left to explain another. */

import { button, el } from "../../work/dom.js";
import { sections } from "./history.js";
import { shownName, unnamed } from "./keys.js";
import { listed } from "../wording.js";

/** @import { Fields, Spot } from "../fields/fields.js" */
/** @import { Before } from "./history.js" */

/** Definitions that were taken off their option, with the name that they explained. @type {WeakMap<object, {name: string, description: string}>} */
const setAside = new WeakMap();
/** Options that were defined before they had a name. */
const nameless = new WeakSet();
/** By round, the names that its answers have had in a saved document. @type {Map<string, Set<string>>} */
const formerNames = new Map();

export const isOption = (/** @type {any} */ section) => "key" in section && "name" in section;
export const alike = (/** @type {string} */ a, /** @type {string} */ b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/**
 * A pattern for this name as a word of its own. Its two groups hold what stands before and after.
 * @param {string} name
 */
export const asWord = (name, opening = "^|[^\\p{L}\\p{N}{]", closing = "$|[^\\p{L}\\p{N}}]", flags = "u") =>
  new RegExp(`(${opening})${name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(${closing})`, flags);

/**
 * @param {any} study
 * @param {Before} before
 * @param {WeakSet<object>} frozen
 */
export function followDefinitions(study, before, frozen) {
  for (const option of sections(study, (section) => !frozen.has(section))) {
    const was = isOption(option) && before.of(option);
    if (!was) continue;
    if (option.description !== was.description) {
      setAside.delete(option);
      nameless[unnamed(option) ? "add" : "delete"](option);
    }
    if (option.name === was.name || alike(shownName(option), shownName(was))) continue;
    const kept = setAside.get(option);
    if (kept && alike(kept.name, option.name)) {
      option.description = kept.description;
      setAside.delete(option);
    } else if (option.description && !nameless.has(option)) {
      setAside.set(option, { name: shownName(was), description: option.description });
      option.description = "";
    }
  }
}

/**
 * Under a definition's field: what it said before the option was renamed.
 * @param {Fields} fields
 * @param {Spot} spot
 */
export function formerDefinition(fields, { holder, path }) {
  return fields.live(() => setAside.get(holder), (kept) => {
    if (!kept) return [];
    const keep = () => ((holder.description = kept.description), fields.editor.rearranged(path));
    const words = el("span", {}, `“${kept.description}” defined “${kept.name}”, so it was taken off.`);
    return [el("p", { class: "notice warning row" }, words, button({ class: "button small" }, keep, "It still applies"))];
  });
}

/** @param {any} round */
function namesIn({ settings }) {
  const options = [...sections(settings)].filter(isOption).map(shownName);
  return [...options, settings.best_label, settings.worst_label].filter(Boolean);
}

/** @param {any} study As it was loaded or saved. */
export function rememberNames(study) {
  for (const round of study.rounds) formerNames.set(round.slug, new Set([...(formerNames.get(round.slug) ?? []), ...namesIn(round)]));
}

/**
 * Points out names that the instructions explain, and no button has any more. Only their author can rewrite them.
 * @param {Fields} fields
 * @param {any} round
 */
export function outdatedInstructions(fields, round) {
  const former = [...(formerNames.get(round.slug) ?? [])];
  const stale = () => {
    const prose = [round, ...round.conditions].map((one) => one.instructions).concat(round.training.map((/** @type {any} */ one) => one.explanation)).join("\n");
    const now = namesIn(round);
    const said = (/** @type {string} */ name) => asWord(name).test(prose) || asWord(name, '[*_“„"]', '[*_”“"]', "iu").test(prose);
    return former.filter((name) => !now.some((one) => alike(one, name)) && said(name));
  };
  return fields.live(stale, (names) =>
    names.length ? [el("p", { class: "notice warning", role: "status" }, `The instructions or explanations still speak of ${listed(names)}, which people no longer see. Reword them.`)] : [],
  );
}
