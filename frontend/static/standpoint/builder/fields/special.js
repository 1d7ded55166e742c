/** Keys that take more than the schema says: those that refer to something else, and those that do not always apply. */

import { allowField, attributeField, countsField, testsOf } from "./attributes.js";
import { conditionField, couldLeadTo } from "./conditions.js";
import { el } from "../../work/dom.js";
import { formerDefinition } from "../renaming/definitions.js";
import { expectedField } from "./expected.js";
import { languageField, stringsField } from "./language.js";
import { same } from "../merge.js";
import { nameField } from "../renaming/reliance.js";
import { filterField, itemsField, roundField, shownColumnsField } from "./sources.js";

/** @import { Fields, Maker, Spot } from "./fields.js" */

/** @type {Maker} */
function definitionField(fields, spot) {
  const field = fields.plain(spot);
  field.append(formerDefinition(fields, spot));
  return field;
}

/** With a quota, this is the sum of its counts. Otherwise an open round may raise it. @type {Maker} */
function placesField(fields, spot) {
  if (!spot.holder.quota) return spot.holder.adaptive ? undefined : raisableField(fields, spot);
  const field = fields.plain({ ...spot, rule: { ...spot.rule, description: "The sum of the quota’s groups, under “Who sees which items”." } });
  field.querySelector("input")?.setAttribute("readonly", "");
  return field;
}

/** @type {Maker} */
function raisableField(fields, spot) {
  const description = `${spot.rule.description} Once the round is open, it can only be raised.`;
  const field = fields.plain({ ...spot, fixed: "free", rule: { ...spot.rule, description } });
  const added = fields.live(() => fields.editor.added(spot.holder.slug), (text) => [text && el("p", { class: "notice" }, text)]);
  added.setAttribute("role", "status");
  field.append(added);
  return field;
}

/** By `section.key`. @type {Record<string, Maker>} */
export const SPECIAL = {
  "AttributeQuota.attribute": attributeField, "AttributeQuota.counts": countsField,
  "Requirement.attribute": attributeField, "Requirement.allow": allowField,
  "Check.expected": expectedField, "Example.expected": expectedField, "Check.items": itemsField, "Example.items": itemsField,
  "RoundDocument.items": filterField, "Condition.items": filterField, "RoundDocument.show": shownColumnsField,
  "RoundDocument.then": roundField, "Origin.round": roundField,
  "Option.name": nameField, "Option.description": definitionField, "Target.description": definitionField,
  "Checkbox.name": nameField, "Checkbox.description": definitionField,
  ...Object.fromEntries(["Choice", "Multiple", "Scale", "Number", "Text"].map((type) => [`${type}.show_if`, conditionField])),
  "RoundDocument.judgments_per_unit": placesField,
  "RoundDocument.language": languageField, "RoundDocument.strings": stringsField,
};

/**
 * Whether a key has no effect as things stand. One that is set all the same stays in sight, to be cleared.
 * @param {Fields} fields
 * @param {Spot} spot
 */
export function unused({ editor, schema }, { holder, key, path, rule, name }) {
  const round = editor.roundAt(path);
  const [shape, adapts] = [round && schema.shapeOf(round), round?.settings.design === "adaptive"];
  const textAlone = round && !round.settings.labels && round.settings.questions?.length && round.settings.questions.every((/** @type {any} */ one) => one.type === "text");
  if (name === "Recruitment.link_attributes") return true;
  if (key === "retired") return !holder.retired;
  if (name === "RoundDocument.judgments_per_unit") return adapts;
  /** @type {[RegExp, () => boolean][]} */
  const cases = [
    [/^BestWorstSettings\.budget$/, () => !adapts],
    [/^BestWorstSettings\.(tuples_per_item|tuples|ask_agreement)$/, () => adapts],
    [/^RoundDocument\.(lists|overlap|conditions)$/, () => adapts || round.adaptive],
    [/^RoundDocument\.overlap$/, () => round.quota],
    [/^RoundDocument\.adaptive$/, () => shape !== "labels" && shape !== "agreement"],
    [/^(RoundDocument\.active_learning|Adaptive\.confidence)$/, () => shape !== "labels"],
    [/^Adaptive\.precision$/, () => shape === "labels"],
    [/^RoundDocument\.(items|sample|show|training|quiz|checks|repeats)$/, () => shape === "texts"],
    [/^RoundDocument\.(quiz|repeats|adaptive|active_learning)$/, () => textAlone],
    [/^Example\.expected$/, () => textAlone && path.includes(".training[")],
    [/\.show_if$/, () => !couldLeadTo(editor, path, holder).length],
    [/^Sampling\.column$/, () => !["proportional", "equal"].includes(holder.design)],
    [/^Sampling\.model$/, () => !["unsure", "rare"].includes(holder.design)],
    [/^Quality\.max_straight_lining$/, () => shape !== "bws"],
    [/\.explanation$/, () => !path.includes(".training[")],
    [/^(Check|Example)\.texts$/, () => holder.items.length],
    [/^Recruitment\.(id|session)_parameter$/, () => holder.source !== "platform"],
    [/^Recruitment\.prolific$/, () => holder.source !== "prolific"],
    [/^(Requirement\.allow|AttributeQuota\.counts)$/, () => !testsOf(editor.study(), holder).values],
    [/^Requirement\.(min|max)$/, () => !testsOf(editor.study(), holder).range],
  ];
  return cases.some(([names, holds]) => name && names.test(name) && holds()) && same(holder[key], schema.blank(rule));
}
