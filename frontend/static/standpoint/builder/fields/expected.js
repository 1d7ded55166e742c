/** An example's expected answer, which is given on the annotator's own screen and shown in its words. */

import { button, el } from "../../work/dom.js";
import { allowed, askedKeys, askInText, asksInText, ENDS, ranks } from "../renaming/examples.js";
import { shownName } from "../renaming/keys.js";
import { listed, plain } from "../wording.js";

/** @import { Maker } from "./fields.js" */

/** @type {Record<string, string>} */
const VOTES = { true: "Agree", false: "Disagree", null: "Pass" };
/** The parts of the last answer that do not count, so that a tick can bring them back. @type {WeakMap<object, Record<string, any>>} */
const spare = new WeakMap();
const questionAt = (/** @type {any} */ round, /** @type {string} */ key) => round.settings.questions?.find((/** @type {any} */ one) => one.key === key);

/**
 * @param {any} round
 * @param {any} example
 * @param {Record<string, any>} answer The parts that can be expected.
 * @param {boolean} also Whether it is right as well as the earlier ones, and not in their place.
 */
export function takeAnswer(round, example, answer, also) {
  const [earlier, keys] = [example.expected, Object.keys(answer)];
  const kept = keys.filter((key) => key in earlier);
  // An attention check asks for one button, so whatever people give to further questions is right.
  const first = example.attention && !ranks(round) && askedKeys(round).find((key) => key in answer);
  const counted = kept.length ? kept : first ? [first] : keys;
  const right = (/** @type {string} */ key) => {
    const others = also && key in earlier ? allowed(earlier[key], questionAt(round, key)).filter((one) => String(one) !== String(answer[key])) : [];
    return others.length ? [...others, answer[key]] : answer[key];
  };
  example.expected = Object.fromEntries(counted.map((key) => [key, right(key)]));
  spare.set(example, first ? {} : answer);
}

/**
 * @param {any} round
 * @param {string} key
 * @param {any} value
 */
function inWords(round, key, value) {
  const { settings } = round;
  const question = questionAt(round, key);
  const end = (/** @type {string} */ name) => settings[`${name}_label`] || plain(name);
  /** @param {any} one @returns {string} */
  const name = (one) => {
    if (Array.isArray(one)) return one.map(name).join(" + ") || "Nothing ticked";
    const option = (question ? question.options : settings.labels)?.find((/** @type {any} */ { key }) => key === one);
    if (option) return shownName(option);
    if (key === "agree" && !question) return VOTES[String(one).toLowerCase()] ?? String(one);
    return one === null ? "Prefer not to say" : String(one).replace(/\{(best|worst)\}/g, (_, slot) => end(slot));
  };
  const asked = question ? shownName(question) : ENDS.includes(key) ? end(key) : key === "agree" ? "" : plain(key);
  return `${asked}${/^$|[?:.]$/.test(asked) ? "" : ":"} ${listed(allowed(value, question).map(name), "or")}`.trim();
}

/** @type {Maker} */
export function expectedField(fields, spot) {
  const { holder: example, path, fixed } = spot;
  const { editor } = fields;
  const round = editor.roundAt(path);
  const read = () => {
    const asked = askedKeys(round);
    const others = Object.entries(spare.get(example) ?? {}).filter(([key]) => ranks(round) || asked.includes(key));
    const parts = Object.entries({ ...Object.fromEntries(others), ...example.expected });
    const given = Object.keys(example.expected).length > 0;
    return {
      parts: parts.map(([key, value]) => ({ key, value, words: inWords(round, key, value), counts: key in example.expected })),
      given,
      unsaid: given && example.attention && example.texts.length > 0 && !asksInText(example),
    };
  };
  return fields.group(spot, fields.live(read, ({ parts, given, unsaid }) => {
    const lines = parts.map(({ key, value, words, counts }) => {
      if (parts.length === 1 && counts) return el("p", { class: "answer", dir: "auto" }, words);
      return fields.tick(words, counts, fixed, (on) => {
        spare.set(example, { ...spare.get(example), [key]: value });
        if (on) example.expected[key] = value;
        else delete example.expected[key];
      });
    });
    const act = (/** @type {string} */ words, /** @type {() => void} */ action) => button({ class: "button small" }, action, words);
    const actions = fixed !== "now" && el("div", { class: "row" },
      act(given ? "Answer it again" : "Answer it on the screen", () => editor.ask(path, false)),
      given && !example.attention && act("Accept another answer too", () => editor.ask(path, true)),
      unsaid && act("Ask for it in the text", () => (askInText(round, example), editor.rearranged(path))));
    return [...lines, parts.length > 1 && el("p", { class: "hint" }, "Only the ticked parts count."), actions];
  }));
}
