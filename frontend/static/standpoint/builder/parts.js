/** What the builder shows for the study's own keys, for one round, and for a new round. */

import { button, el } from "../work/dom.js";
import { outdatedInstructions } from "./renaming/definitions.js";
import { entryTools, faultLine, fold, lock } from "./fields/fields.js";
import { ROUND_FOLDS, STUDY_FOLDS } from "./wording.js";

/** @import { Fields, Fixed } from "./fields/fields.js" */
/** @import { Rule } from "./fields/schema.js" */

/**
 * @param {string} title
 * @param {...(HTMLElement | false)} children
 */
export function card(title, ...children) {
  return el("section", { class: "card stack" }, el("h2", {}, title), ...children);
}

/**
 * @param {Rule} section
 * @param {string[]} shown
 * @param {[string, string[]][]} folds
 * @param {(keys: string[]) => HTMLElement[]} some
 */
function folded(section, shown, folds, some) {
  const listed = [...shown, ...folds.flatMap(([, keys]) => keys)];
  const rest = Object.keys(section.properties).filter((key) => !listed.includes(key));
  return folds.map(([title, keys]) => fold(title, "", some(keys.length ? keys : rest), "card slim"));
}

/**
 * @param {Fields} fields
 * @param {any} study
 */
export function studyPart(fields, study) {
  const some = (/** @type {string[]} */ keys) => fields.some(study, fields.schema.root, keys, "", "free");
  const [about, way] = [["title", "description"], ["warning", "consent", "debriefing"]];
  return [
    card("About the study", ...some(about)),
    card("Before and after the work", ...some(way)),
    ...folded(fields.schema.root, [...about, ...way, "slug", "version", "rounds"], STUDY_FOLDS, some),
  ];
}

/**
 * @param {Fields} fields
 * @param {any[]} rounds
 * @param {number} index
 * @param {(index: number) => void} moved
 */
export function roundPart(fields, rounds, index, moved) {
  const { schema } = fields;
  const [round, path, section] = [rounds[index], `rounds[${index}]`, schema.root.$defs.RoundDocument];
  const kind = schema.kinds.find(({ name }) => name === round.kind) ?? schema.kinds[0];
  const opened = fields.editor.frozen.has(round);
  /** @type {Fixed} */
  const fixed = opened ? "now" : "later";
  const some = (/** @type {string[]} */ keys) => fields.some(round, section, keys, path, fixed);
  const tools = entryTools(rounds, index, "this round", moved).slice(0, opened ? 2 : 3);
  const legend = opened
    ? "This round has opened, and its answers depend on what is marked so. You can reword the rest, and add labels and optional questions. Merge or retire labels on its Codebook page."
    : "marks what is fixed once the round opens. The rest can be reworded at any time.";
  const settings = `${path}.settings`;
  const asked = fields.commonFirst(round.settings, schema.resolve(kind.settings), settings, fixed, "More settings");
  return [
    el("section", { class: "card stack", "data-path": path },
      el("div", { class: "row spread" }, el("h2", {}, `Round ${index + 1}: ${kind.title}`), el("div", { class: "tools" }, ...tools)),
      el("p", { class: opened ? "notice legend" : "hint legend" }, lock(fixed), legend),
      faultLine(path),
      el("div", { class: "stack", "data-path": settings }, faultLine(settings), asked, outdatedInstructions(fields, round))),
    card("Title and instructions", ...some(["title", "instructions", "judgments_per_unit"])),
    ...folded(section, ["kind", "settings", "title", "instructions", "judgments_per_unit"], ROUND_FOLDS, some),
  ];
}

/**
 * @param {Fields} fields
 * @param {any[]} rounds
 * @param {(index: number) => void} added
 */
export function newRoundPart({ schema }, rounds, added) {
  const choices = schema.kinds.map(({ name, title, settings }) => button({}, () => {
    const round = { ...schema.section(schema.root.$defs.RoundDocument), title, kind: name, settings: schema.blank(settings) };
    added(rounds.push(round) - 1);
  }, title));
  return [card("What do people do in the new round?", el("div", { class: "grid" }, ...choices))];
}
