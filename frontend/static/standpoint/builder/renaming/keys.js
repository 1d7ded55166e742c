/** Until answers depend on them, keys follow names. They are never empty, and never the same twice in a list. */

import { sections } from "./history.js";
import { entryOf, plain } from "../wording.js";

/** @import { Before } from "./history.js" */
/**
 * @typedef {object} Naming
 * @property {string} field Where the key is.
 * @property {string} wording What it follows.
 * @property {(words: string) => string} from
 * @property {(typed: string) => string} tidy For a key that is typed by hand.
 * @property {string} [joint]
 * @property {string[]} [reserved]
 */

const LONGEST = 40;
/** Entries whose key follows their wording, since that was typed on this page. */
const following = new WeakSet();
/** Entries whose key was typed by hand. */
const pinned = new WeakSet();
/** An entry's key and wording as they were loaded. @type {WeakMap<object, {key: string, words: string}>} */
const origins = new WeakMap();

/**
 * @param {string[] | null} words
 * @param {string} joint
 */
function joined(words, joint) {
  const [first = "", ...rest] = words ?? [];
  const fitting = rest.filter((_, index) => [first, ...rest.slice(0, index + 1)].join(joint).length <= LONGEST);
  return [[...first].slice(0, LONGEST).join(""), ...fitting].join(joint);
}

const small = (/** @type {string} */ words) => words.normalize("NFC").toLowerCase().replace(/['’]/g, "");
/** Signs count, so that “−1” and “+1”, or two emoji, stay apart. @param {string} words */
const optionKey = (words) => joined(small(words).match(/(?:^[-−+](?=\d))?[\p{L}\p{M}\p{N}\p{So}]+/gu), "_");
/** Of letters, a question's key takes those from ß to the end of Hangul. @param {string} words */
const wordKey = (words) => joined(small(words).replace(/[^ -~\u00df-\ud7ff]/g, " ").match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}-]*/gu), "_");
/** @param {string} words */
const slugOf = (words) => joined(small(words).normalize("NFKD").replace(/\p{M}/gu, "").match(/[a-z0-9][a-z0-9_]*/g), "-");

/** @type {Record<string, Naming>} */
const NAMINGS = {
  option: { field: "key", wording: "name", from: optionKey, tidy: (typed) => typed.trim() },
  question: { field: "key", wording: "text", from: wordKey, tidy: wordKey, reserved: ["stance", "spans", "flags", "condition", "list", "invitation"] },
  condition: { field: "key", wording: "", from: wordKey, tidy: wordKey },
  round: { field: "slug", wording: "title", from: slugOf, tidy: slugOf, joint: "-" },
};

/** What participants read for an option or a question. @param {any} entry */
export const shownName = (entry) => entry.name || entry.text || plain(String(entry.key));
/** Whether it still has to be given a name. @param {any} entry */
export const unnamed = (entry) => following.has(entry) && !entry.name && !entry.text;

/**
 * The places of options and questions that were left blank, which participants would read as “Option 3”.
 * @param {any} value
 * @returns {string[]}
 */
export function blanks(value, path = "") {
  if (value === null || typeof value !== "object") return [];
  const wording = "key" in value && unnamed(value) && ["name", "text"].find((field) => field in value);
  const step = (/** @type {string} */ key) => (Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  return [...(wording ? [step(wording)] : []), ...Object.entries(value).flatMap(([key, inner]) => blanks(inner, step(key)))];
}

/**
 * @param {any} study
 * @param {Before} before
 * @param {WeakSet<object>} frozen
 */
export function followNames(study, before, frozen) {
  const opened = study.rounds.filter((/** @type {any} */ round) => frozen.has(round)).map((/** @type {any} */ round) => round.settings);
  for (const holder of [...sections(study, (section) => !frozen.has(section)), ...sections(opened)]) {
    for (const [name, list] of Object.entries(holder)) {
      const first = Array.isArray(list) && typeof list[0] === "object" && list[0];
      if (!first || !("key" in first || name === "rounds")) continue;
      const naming = name === "rounds" ? "round" : "name" in first ? "option" : "text" in first ? "question" : "condition";
      assign(/** @type {any[]} */ (list), NAMINGS[naming], entryOf(name), before, frozen);
    }
  }
}

/**
 * @param {any[]} list
 * @param {Naming} naming
 * @param {string} word What a nameless entry is called.
 * @param {Before} before
 * @param {WeakSet<object>} frozen
 */
function assign(list, { field, wording, from, tidy, joint = "_", reserved = [] }, word, before, frozen) {
  /** @type {any[]} */
  const typed = [];
  for (const entry of list.filter((one) => !frozen.has(one))) {
    const was = before.of(entry);
    const retyped = was && entry[field] !== was[field];
    if (retyped && wording === "name" && !entry.name && !following.has(entry)) entry.name = shownName(was);
    if (retyped && tidy(entry[field])) {
      following.delete(entry);
      pinned.add(entry);
      typed.push(entry);
    } else if (!tidy(entry[field]) && entry[field] !== was?.[field]) {
      following.add(entry);
      pinned.delete(entry);
    } else if (was && entry[wording] !== was[wording] && !pinned.has(entry) && field === "key") {
      // A saved round keeps its short name, which is in its addresses.
      if (!following.has(entry)) origins.set(entry, { key: was.key, words: shownName(was) });
      following.add(entry);
    }
  }
  const moving = [...typed, ...list.filter((entry) => following.has(entry))];
  const taken = new Set([...reserved, ...list.filter((entry) => !moving.includes(entry)).map((entry) => entry[field].toLowerCase())]);
  for (const entry of moving) {
    const [origin, words] = [origins.get(entry), entry[wording] ?? ""];
    const wanted = typed.includes(entry) ? tidy(entry[field])
      : origin?.words === words.trim() ? origin?.key
      : from(words) || from(`${word} ${list.indexOf(entry) + 1}`);
    entry[field] = wanted;
    for (let number = 2; taken.has(entry[field].toLowerCase()); number++) entry[field] = `${wanted}${joint}${number}`;
    taken.add(entry[field].toLowerCase());
  }
}
