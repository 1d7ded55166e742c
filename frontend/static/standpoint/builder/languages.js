/** The languages that Standpoint has words for, and the strings that a round can reword. */

import { post } from "./server.js";

/**
 * @typedef {string | Record<string, string>} Forms
 * @typedef {{name: string, group: string, english: Forms, words: Forms}} Listed
 * @typedef {{origin: string, forms: Record<string, number[]>, strings: Listed[]}} Catalogue
 * @typedef {{code: string, script: string, name: string, origin: string, asking: Record<string, string>}} Shipped
 */

const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
/** @type {Shipped[]} */
export const SHIPPED = boot.languages;
/** @type {Map<string, Promise<Catalogue | null>>} */
const catalogues = new Map();

/**
 * @param {string} language
 * @returns {Promise<Catalogue | null>} Null if the server could not be reached.
 */
export function catalogueOf(language) {
  const fetched = catalogues.get(language) ?? post(boot.check, { action: "strings", language }).then((reply) => {
    if (!reply.strings) catalogues.delete(language);
    return reply.strings ? reply : null;
  });
  catalogues.set(language, fetched);
  return fetched;
}

/** @param {string} tag It may be half typed. */
function shippedFor(tag) {
  try {
    const { language, script } = new Intl.Locale(tag).maximize();
    return SHIPPED.find((one) => one.code === language && one.script === script);
  } catch {
    return undefined;
  }
}

/** The sentences of an attention check, as this round has them. @param {any} round */
export function askingWords(round) {
  const stock = (shippedFor(round.language) ?? shippedFor("en"))?.asking ?? {};
  const [opening, button, row, ...others] = Object.keys(stock).map((name) => round.strings[name] || stock[name]);
  return { opening, button, row, others };
}
