/** Checks, practice screens and quiz screens: their expected answers and their texts follow the round's questions. */

import { asWord } from "./definitions.js";
import { shownName } from "./keys.js";
import { askingWords } from "../languages.js";
import { screenName } from "../wording.js";

/** @import { Before } from "./history.js" */

export const ENDS = ["best", "worst"];
/** Which row is expected as best and as worst, for the moments in which two rows read alike. @type {WeakMap<object, Record<string, number>>} */
const rows = new WeakMap();

/** Whether its answer is a pick among rows. @param {any} round */
export const ranks = (round) => "best_label" in round.settings;

/**
 * The answers that are right. Where one answer is a set, a list of keys is that set.
 * @param {any} value
 * @param {any} [question]
 * @returns {any[]}
 */
export function allowed(value, question) {
  const all = Array.isArray(value) ? value : [value];
  if (question?.type !== "multiple") return all;
  return all.some((one) => one === null || Array.isArray(one)) ? all.map((one) => (one === null ? one : [one].flat())) : [all];
}

/**
 * A round's examples by their field, such as `checks.units[0]`.
 * @param {any} round
 * @returns {Map<string, any>}
 */
export function examplesOf(round) {
  /** @type {Record<string, any[]>} */
  const parts = { training: round.training, "quiz.units": round.quiz?.units ?? [], "checks.units": round.checks?.units ?? [] };
  return new Map(Object.entries(parts).flatMap(([part, list]) => list.map((example, index) => [`${part}[${index}]`, example])));
}

/** The keys of an answer, in the order of the screen. @param {any} round @returns {string[]} */
export function askedKeys({ settings }) {
  return [...(settings.labels ? ["stance"] : []), ...(settings.questions ?? []).map((/** @type {any} */ one) => one.key)];
}

/**
 * @param {any} round
 * @param {Before} before
 * @returns {string[]} What had to be removed.
 */
export function followExamples(round, before) {
  return [...examplesOf(round)].flatMap(([field, example]) => {
    const was = before.of(example);
    if (!was) {
      if (!example.texts.length && !example.items.length) example.texts = Array(ranks(round) ? rowCount(round) : 1).fill("");
      return [];
    }
    const lost = ranks(round) ? followRows(round, example, before) : followAnswers(round, example, before);
    if (example.attention && !was.attention && !example.texts.some(Boolean)) askInText(round, example);
    return lost ? [`${screenName(field)} no longer expects this. Look at its expected answer.`] : [];
  });
}

const rowCount = (/** @type {any} */ { settings }) => Math.min(8, Math.max(3, Number(settings.tuple_size) || 4));

/**
 * @param {any} round
 * @param {any} example
 * @param {Before} before
 */
function followAnswers(round, example, before) {
  const { settings } = round;
  const was = before.of(settings);
  const first = askedKeys(round).find((key) => key in example.expected);
  let lost = false;
  const entries = Object.entries(example.expected).flatMap(([key, value]) => {
    const question = was.questions?.find((/** @type {any} */ one) => before.of(one).key === key);
    const [holder, list] = question ? [question, "options"] : [settings, "labels"];
    const asked = !question || (settings.questions.includes(question) && question.type === before.of(question).type);
    const fate = before.fates(holder, list);
    const passes = (/** @type {any} */ one) => String(one) !== "null" || !was.allow_pass || settings.allow_pass;
    const right = allowed(value, question && before.of(question));
    const kept = right.filter((one) => asked && passes(one) && (one === null || !allowed(one).map(fate).includes(null)));
    lost ||= kept.length < right.length;
    const option = before.of(holder)[list]?.find((/** @type {any} */ one) => before.of(one).key === kept[0]);
    if (option && shownName(option) !== shownName(before.of(option))) {
      rename(example, shownName(before.of(option)), key === first ? "{answer}" : shownName(option), key === first);
    }
    const now = kept.map((one) => (one === null ? one : Array.isArray(one) ? one.map(fate) : fate(one)));
    const listed = question?.type === "multiple" ? now.length > 1 : Array.isArray(value);
    return now.length ? [[question?.key ?? key, listed ? now : now[0]]] : [];
  });
  example.expected = Object.fromEntries(entries);
  return lost;
}

/**
 * Puts something else for a name in the texts of an attention check.
 * @param {any} example
 * @param {string} name
 * @param {string} replacement
 * @param {boolean} [unquoted] Also where the name stands without quotation marks.
 */
function rename(example, name, replacement, unquoted = false) {
  if (!example.attention) return;
  const quoted = asWord(name, "[“„«\"'‘]", "[”“»\"'’]", "giu");
  example.texts.forEach((/** @type {string} */ text, /** @type {number} */ index) => {
    const pattern = unquoted && text.search(quoted) < 0 && !text.includes(replacement) ? asWord(name) : quoted;
    example.texts[index] = text.replace(pattern, (_, opening, closing) => opening + replacement + closing);
  });
}

/**
 * A row is expected by its text, or by its item's id.
 * @param {any} round
 * @param {any} example
 * @param {Before} before
 */
function followRows({ settings }, example, before) {
  const [was, known] = [before.of(example), rows.get(example) ?? {}];
  const moved = example.texts.length !== was.texts.length || example.texts.filter((/** @type {string} */ text, /** @type {number} */ index) => text !== was.texts[index]).length > 1;
  for (const end of ENDS) {
    const old = before.of(settings)[`${end}_label`];
    if (old !== settings[`${end}_label`]) rename(example, old || end, `{${end}}`);
  }
  let lost = false;
  for (const end of ENDS.filter((one) => one in example.expected)) {
    const now = allowed(example.expected[end]).flatMap((value, place) => {
      const index = was.texts[known[end + place]] === value ? known[end + place] : was.texts.indexOf(value);
      if (index >= 0 && !moved) return [example.texts[(known[end + place] = index)]];
      const gone = [...was.texts, ...was.items].includes(value) && ![...example.texts, ...example.items].includes(value);
      lost ||= gone;
      return gone ? [] : [value];
    });
    if (now.length) example.expected[end] = Array.isArray(example.expected[end]) ? now : now[0];
    else delete example.expected[end];
  }
  rows.set(example, known);
  return lost;
}

/** Whether an attention check's text asks for the expected answer by its changing name. @param {any} example */
export const asksInText = (example) => example.texts.some((/** @type {string} */ text) => /\{(answer|best|worst)\}/.test(text));

/**
 * Has an attention check's text say what to choose.
 * @param {any} round
 * @param {any} example
 */
export function askInText(round, example) {
  const { texts, expected } = example;
  const say = askingWords(round);
  if (!texts.length) return;
  if (!ranks(round)) return void (texts[0] = `${texts[0] || say.opening} ${say.button}`);
  const written = texts.some(Boolean);
  ENDS.forEach((end, place) => {
    const index = written ? texts.indexOf(allowed(expected[end])[0]) : place;
    if (index in texts) expected[end] = texts[index] = `${texts[index] || say.opening} ${say.row.replace("{end}", `{${end}}`)}`;
  });
  texts.forEach((/** @type {string} */ text, /** @type {number} */ index) => (texts[index] = text || (say.others[index - ENDS.length] ?? "")));
}
