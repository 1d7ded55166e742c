/** Quotas and screening, which go by a question of the questionnaire or, by choice, by something in the link. */

import { button, el } from "../../work/dom.js";
import { shownName } from "../renaming/keys.js";

/** @import { Fields, Maker, Spot } from "./fields.js" */

const [LINK, NOTHING] = [" link", " nothing"];
const [MOST_GROUPS, MOST_POINTS] = [50, 101];
/** Quotas and requirements whose attribute in the link is still to be named. */
const naming = new WeakSet();

/** @param {any} study @param {any} holder */
const questionOf = (study, holder) => !naming.has(holder) && study.questionnaire.find((/** @type {any} */ one) => one.key === holder.attribute);
/** @param {any} study @param {any} holder */
const inLink = (study, holder) => naming.has(holder) || (!questionOf(study, holder) && study.recruitment.link_attributes.includes(holder.attribute));

/** A question's possible answers with their names. @param {any} question @returns {[string, string][]} */
export function answersTo(question, most = MOST_GROUPS) {
  if (question.options) return question.options.map((/** @type {any} */ option) => [option.key, shownName(option)]);
  const points = question.type === "scale" ? Number(question.max) - Number(question.min) + 1 : 0;
  return Array.from({ length: points <= Math.min(most, MOST_POINTS) ? points : 0 }, (_, index) => [String(Number(question.min) + index), String(Number(question.min) + index)]);
}

/**
 * Those answers, and any other values that are given already, so that they can be taken off.
 * @param {any} question
 * @param {string[]} given
 * @returns {[string, string][]}
 */
export function offered(question, given, most = MOST_GROUPS) {
  const spelt = (/** @type {string} */ key) => given.find((value) => value.toLowerCase() === key.toLowerCase()) ?? key;
  const answers = answersTo(question, most).map(([key, name]) => /** @type {[string, string]} */ ([spelt(key), name]));
  const strays = given.filter((value) => !answers.some(([key]) => key === value));
  return [...answers, ...strays.map((value) => /** @type {[string, string]} */ ([value, `${value} (not offered)`]))];
}

/**
 * The study lists an attribute of the link for as long as something goes by it.
 * @param {any} study
 * @param {any} holder
 * @param {string} attribute
 * @param {boolean} carried
 */
function goBy(study, holder, attribute, carried) {
  holder.attribute = attribute;
  const used = [...study.screening, ...study.rounds.map((/** @type {any} */ round) => round.quota)].map((one) => one?.attribute);
  const names = [...study.recruitment.link_attributes, ...(carried && attribute ? [attribute] : [])];
  study.recruitment.link_attributes = [...new Set(names)].filter((name) => used.includes(name));
}

/** @type {Maker} */
export function attributeField(fields, spot) {
  const { holder, path, fixed } = spot;
  const { editor } = fields;
  const [study, quota] = [editor.study(), "counts" in holder];
  const usable = (/** @type {any} */ one) => one === questionOf(study, holder) || (quota ? answersTo(one).length > 0 && one.type !== "multiple" : one.type !== "text");
  const chosen = () => (inLink(study, holder) ? LINK : questionOf(study, holder) ? holder.attribute : NOTHING);
  const choices = () => [
    ...(chosen() === NOTHING ? [[NOTHING, holder.attribute ? `“${holder.attribute}”, which nobody is asked` : "Choose…"]] : []),
    ...study.questionnaire.filter(usable).map((/** @type {any} */ one) => [one.key, shownName(one)]),
    [LINK, "Something that I add to each link"],
  ];
  const select = fields.select(choices, chosen, (value) => {
    const stray = chosen() === NOTHING && holder.attribute;
    naming[value === LINK ? "add" : "delete"](holder);
    goBy(study, holder, value === LINK ? stray || "" : value, value === LINK);
    const question = questionOf(study, holder);
    if (quota && (question || !stray)) holder.counts = question ? evenCounts(study, editor.roundAt(path), question) : {};
    else if (question || !stray) Object.assign(holder, { allow: [], min: null, max: null });
    editor.rearranged(path);
  });
  const field = fields.labelled({ ...spot, rule: { maxLength: Infinity } }, select);
  if (inLink(study, holder)) field.append(linkName(fields, spot));
  else if (fixed !== "now" && chosen() === NOTHING) {
    const words = holder.attribute ? "No question asks for this, so everybody would be turned away." : "People are sorted by their answer to a question, which they are asked before the work.";
    const add = button({ class: "button small" }, () => editor.reveal("questionnaire"), "Go to the questionnaire");
    field.append(el("p", { class: holder.attribute ? "error" : "hint" }, words), add);
  }
  return field;
}

/**
 * The round's people per screen, shared out among the answers that pass the screening.
 * @param {any} study
 * @param {any} round
 * @param {any} question
 */
function evenCounts(study, round, question) {
  const rules = study.screening.filter((/** @type {any} */ rule) => rule.attribute === question.key && rule.allow.length);
  const groups = answersTo(question).map(([key]) => key).filter((key) => rules.every((/** @type {any} */ rule) => rule.allow.includes(key)));
  return Object.fromEntries(groups.map((key) => [key, Math.max(1, Math.round(Number(round.judgments_per_unit) / groups.length) || 1)]));
}

/**
 * @param {Fields} fields
 * @param {Spot} spot
 */
function linkName({ editor }, { holder, path, fixed }) {
  const input = el("input", { id: `link-${path}`, value: holder.attribute, dir: "auto", disabled: fixed === "now" });
  const hint = el("p", { class: "hint" });
  const explain = () => (hint.textContent = `Each person’s link must end in ?${holder.attribute || "NAME"}=VALUE. Whoever comes by the plain link is turned away.`);
  input.addEventListener("input", () => {
    naming.add(holder);
    goBy(editor.study(), holder, input.value.trim(), true);
    explain();
    editor.changed();
  });
  explain();
  return el("div", { class: "field inset" }, el("label", { for: input.id, class: "caption" }, "Its name in the link"), input, hint);
}

/** @type {Maker} */
export function countsField(fields, spot) {
  const { holder, path, fixed } = spot;
  const question = questionOf(fields.editor.study(), holder);
  if (!question) return undefined;
  const counts = offered(question, Object.keys(holder.counts)).map(([key, name], index) => {
    const input = el("input", { id: `count-${path}-${index}`, inputmode: "numeric", placeholder: "0", value: Object.hasOwn(holder.counts, key) && holder.counts[key], disabled: fixed === "now" });
    input.addEventListener("input", () => {
      if (/^\s*0*\s*$/.test(input.value)) delete holder.counts[key];
      else holder.counts[key] = input.value.trim();
      fields.editor.changed();
    });
    return el("div", { class: "count" }, el("label", { for: input.id, dir: "auto" }, name), input);
  });
  const description = "People whose answer has no places, or who give none, are left out of this round. They still do any round that it continues with.";
  return fields.group({ ...spot, rule: { description } }, ...counts);
}

/** @type {Maker} */
export function allowField(fields, spot) {
  const { holder, fixed } = spot;
  const question = questionOf(fields.editor.study(), holder);
  if (!question || !answersTo(question).length) return undefined;
  return fields.group({ ...spot, rule: {} }, fields.live(() => offered(question, holder.allow), (answers) =>
    answers.map(([key, name]) => fields.tick(name, holder.allow.includes(key), fixed, (on) => {
      holder.allow = [...holder.allow.filter((/** @type {string} */ value) => value !== key), ...(on ? [key] : [])];
    })),
  ));
}

/**
 * How a quota or a requirement can tell people apart: by values that are listed, by a range of numbers, or not yet.
 * @param {any} study
 * @param {any} holder
 */
export function testsOf(study, holder) {
  const question = questionOf(study, holder);
  if (!question) return { values: inLink(study, holder), range: inLink(study, holder) };
  return { values: "options" in question || ("counts" in holder && question.type === "scale"), range: !("options" in question) };
}
