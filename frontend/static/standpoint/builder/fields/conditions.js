/** When a question is asked: picked from the earlier questions and their answers. */

import { button, el, icon } from "../../work/dom.js";
import { answersTo, offered } from "./attributes.js";
import { shownName } from "../renaming/keys.js";

/** @import { Editor, Maker } from "./fields.js" */

/**
 * The questions on the same screen as this one, with a round's stance before them.
 * @param {Editor} editor
 * @param {string} path
 * @returns {any[]}
 */
function screenOf(editor, path) {
  const settings = editor.roundAt(path)?.settings;
  if (!settings) return editor.study().questionnaire;
  const stance = { key: "stance", text: settings.question || "Stance", type: "choice", options: settings.labels };
  return [...(settings.labels ? [stance] : []), ...settings.questions];
}

/**
 * The earlier questions whose answers can be listed.
 * @param {Editor} editor
 * @param {string} path
 * @param {any} question
 */
export function couldLeadTo(editor, path, question) {
  const questions = screenOf(editor, path);
  return questions.slice(0, questions.indexOf(question)).filter((one) => answersTo(one, Infinity).length);
}

/** @type {Maker} */
export function conditionField(fields, spot) {
  const { holder: question, path, fixed, label } = spot;
  const { editor } = fields;
  const read = () => Object.entries(question.show_if).map(([key, given]) => {
    const asked = screenOf(editor, path).find((one) => one.key === key) ?? { key };
    // An answer that is being added to an opened round may still be made to lead here.
    const added = (asked.options ?? []).filter((/** @type {any} */ one) => !editor.frozen.has(one)).map((/** @type {any} */ one) => one.key);
    return { key, given, added: editor.roundAt(path) ? added : [], name: shownName(asked), answers: offered(asked, given, Infinity) };
  });
  const conditions = fields.live(read, (all) => all.map(({ key, given, added, name, answers }, index) => {
    const title = `${index ? "And" : "Only"} if the answer to “${name}” is one of`;
    const drop = () => (delete question.show_if[key], editor.rearranged(path));
    const tool = fixed !== "now" && button({ class: "button quiet tool", "aria-label": `Remove the condition on “${name}”`, title: "Remove this condition" }, drop, icon("close"));
    const ticks = answers.map(([value, words]) => fields.tick(words, given.includes(value), added.includes(value) ? "later" : fixed, (on) => {
      question.show_if[key] = answers.map(([one]) => one).filter((one) => (one === value ? on : question.show_if[key].includes(one)));
    }));
    return el("div", { class: "stack tight inset", role: "group", "aria-label": title },
      el("div", { class: "row spread" }, el("p", { dir: "auto" }, title), tool), el("div", { class: "row" }, ...ticks));
  }));
  const further = () => couldLeadTo(editor, path, question).filter((one) => !Object.hasOwn(question.show_if, one.key));
  const choices = () => [
    ["", Object.keys(question.show_if).length ? "Add a further condition…" : "Always"],
    ...further().map((one) => [one.key, `Only after certain answers to “${shownName(one)}”`]),
  ];
  const select = fields.select(choices, () => "", (key) => ((question.show_if[key] = []), editor.rearranged(path)));
  select.setAttribute("aria-label", label);
  select.disabled = fixed === "now";
  const paint = () => (select.hidden = Object.keys(question.show_if).length > 0 && (fixed === "now" || !further().length));
  fields.painters.push(paint);
  paint();
  return fields.group({ ...spot, rule: {} }, conditions, select);
}
