/** What the screens say, in the words of the round on screen. The strings are in frontend/locale. */

import { CATALOGUES, importModule } from "./modules.js";

/**
 * @typedef {Omit<typeof import("../../../locale/english.json"), "From the server" | "default">} Groups
 * @typedef {{[Group in keyof Groups]: keyof Groups[Group]}[keyof Groups]} Name
 * @typedef {string | Partial<Record<Intl.LDMLPluralRule, string>> & {other: string}} Forms
 * @typedef {Record<string, string | number>} Values A number called `count` chooses the plural form.
 * @typedef {{catalogue: string, locale: string, direction: "ltr" | "rtl", strings: Record<string, Forms>}} Wording
 */

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** @type {Map<string, Record<string, Forms>>} */
const catalogues = new Map();
/** @type {Wording} */
let current;
/** @type {Intl.NumberFormat} */
let numbers;

/** @param {{wording: Wording}} round */
export async function loadCatalogue({ wording: { catalogue } }) {
  catalogues.set(catalogue, (await importModule(`${CATALOGUES}${catalogue}.js`)).strings);
}

/** @param {{language: string, wording: Wording}} round Its catalogue has been loaded. */
export function speak({ language, wording }) {
  current = wording;
  Object.assign(document.documentElement, { lang: language, dir: wording.direction });
  numbers = new Intl.NumberFormat([wording.locale, "en"], { maximumSignificantDigits: 15, useGrouping: false });
}

/** @param {number} number With the language's digits and decimal mark. It is not grouped, since it may be a year. */
export function numeral(number) {
  return numbers.format(number);
}

export function rightToLeft() {
  return current.direction === "rtl";
}

/**
 * For a text's `dir`. Browsers go by the first letter, which in a post is often that of “RT”, a name or a link.
 * @param {string} text
 */
export function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return "auto";
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word) && !/^(RT$|\W?@|https?:|\[link\])/.test(word));
  const balance = words.reduce((sum, word) => sum + (RIGHT_TO_LEFT.test(word) ? 1 : -1), 0);
  return balance > 0 ? "rtl" : balance < 0 ? "ltr" : "auto";
}

/**
 * @param {Name} name
 * @param {Values} [values]
 */
export function t(name, values = {}) {
  const own = current.strings[name];
  const forms = own ?? catalogues.get(current.catalogue)?.[name] ?? name;
  return worded(forms, own ? current.locale : current.catalogue, values);
}

/**
 * @param {Forms} forms
 * @param {string} language The one that they are written in.
 * @param {Values} values
 */
function worded(forms, language, values) {
  const category = () => new Intl.PluralRules([language, "en"]).select(Number(values.count));
  const phrase = typeof forms === "string" ? forms : (forms[category()] ?? forms.other);
  const filled = phrase.replace(/\{(\w+)\}/g, (slot, key) => (Object.hasOwn(values, key) ? shown(values[key]) : slot));
  // On a right-to-left page, English words would have their full stop or their number at the wrong end.
  const astray = rightToLeft() && !RIGHT_TO_LEFT.test(phrase) && /^\P{L}|\P{L}$/u.test(phrase);
  return astray ? `\u2066${filled}\u2069` : filled;
}

/** @param {string | number} value Words are isolated where their direction may differ from the sentence's. */
function shown(value) {
  if (typeof value === "number") return numeral(value);
  return rightToLeft() || RIGHT_TO_LEFT.test(value) ? `\u2068${value}\u2069` : value;
}

/**
 * Makes a look-up for a kind from another package, whose phrases are in no catalogue.
 * @template {string} Own
 * @param {Record<Own, {en: Forms} & Record<string, Forms>>} phrases Each by language.
 * @returns {(name: Own, values?: Values) => string}
 */
export function translator(phrases) {
  return (name, values = {}) => {
    const language = [document.documentElement.lang, current.catalogue].find((one) => one in phrases[name]) ?? "en";
    return worded(phrases[name][language], language, values);
  };
}

/** @param {{key: string, name: string}} option Its name, translated if it is a stock label that the study has not named. */
export function optionName({ key, name }) {
  const stock = /** @type {Name} */ (`option.${key}`);
  return catalogues.get(current.catalogue)?.[`${stock}.stock`] === name ? t(stock) : name;
}

/**
 * Puts elements into a phrase's `{slots}`.
 * @param {string} phrase
 * @param {Record<string, () => Node>} slots
 */
export function weave(phrase, slots) {
  return phrase.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    return Object.hasOwn(slots, part) ? slots[part]() : `{${part}}`;
  });
}
