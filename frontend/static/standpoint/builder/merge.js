/** Two people's edits of one document, put together. */

/** @param {any} value */
const isSection = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
/** @param {any} a @param {any} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * Their version with my edits. Where both changed one key, mine stands, and `clashes` gets its place.
 * @param {any} base
 * @param {any} mine
 * @param {any} theirs
 * @param {string[]} clashes
 * @returns {any}
 */
export function merge(base, mine, theirs, clashes, path = "") {
  if (same(base, mine)) return theirs;
  if (same(base, theirs) || same(mine, theirs)) return mine;
  if (path === "rounds") {
    const bySlug = (/** @type {any[]} */ rounds) => Object.fromEntries(rounds.map((round) => [` ${round.slug}`, round]));
    const [before, own, other] = [base, mine, theirs].map(bySlug);
    const merged = merge(before, own, other, clashes, "round");
    const order = same(Object.keys(before), Object.keys(own)) ? { ...other, ...own } : { ...own, ...other };
    return Object.keys(order).map((slug) => merged[slug]).filter(Boolean);
  }
  if (![base, mine, theirs].every(isSection)) {
    clashes.push(path);
    return mine;
  }
  const keys = Object.keys({ ...mine, ...theirs });
  return Object.fromEntries(keys.map((key) => [key, merge(base[key], mine[key], theirs[key], clashes, path ? `${path} › ${key.trim()}` : key)]));
}
