/** The document as it was before the last edit. Fields edit it in place, so a section is known by its identity. */

/**
 * Every section in a value, the outer ones first.
 * @param {any} value
 * @param {(section: object) => boolean} [enter] Whether to take a section, and those in it.
 * @returns {Generator<any>}
 */
export function* sections(value, enter = () => true) {
  if (value === null || typeof value !== "object") return;
  if (!Array.isArray(value)) {
    if (!enter(value)) return;
    yield value;
  }
  for (const inner of Object.values(value)) yield* sections(inner, enter);
}

export class Before {
  /** @type {Map<object, any>} */
  #copies = new Map();

  /** @param {any} study */
  constructor(study) {
    this.text = JSON.stringify(study);
    for (const section of sections(study)) {
      const entries = Object.entries(section).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]);
      this.#copies.set(section, Object.fromEntries(entries));
    }
  }

  /** The section's own keys as they were, or undefined if it is new. @param {object} section */
  of(section) {
    return this.#copies.get(section);
  }

  /**
   * What has become of the keys in one of a section's lists: the key that an entry has now, or null if it is gone.
   * @param {any} holder
   * @param {string} list
   * @returns {(key: any) => any} Leaves alone what was no key there.
   */
  fates(holder, list, field = "key") {
    /** @type {any[]} */
    const earlier = this.of(holder)?.[list] ?? [];
    return (key) => {
      const keyed = (/** @type {(one: any) => string} */ read) => earlier.find((one) => read(this.of(one)[field]) === read(key));
      const entry = keyed(String) ?? keyed((one) => String(one).toLowerCase());
      if (!entry) return key;
      if (!holder[list]?.includes(entry)) return null;
      return entry[field] === this.of(entry)[field] ? key : entry[field];
    };
  }
}
