/** What this browser remembers about one study. */

const FORMAT = 1;

export class Store {
  /** @type {Storage | null} */
  #disk = null;
  /** What could not be written, because storage is full, blocked or not wanted. @type {Map<string, any>} */
  #memory = new Map();
  #prefix;

  /**
   * @param {string | null} scope Null keeps everything in memory.
   * @param {"localStorage" | "sessionStorage"} [place] The second lasts as long as the tab.
   */
  constructor(scope, place = "localStorage") {
    this.#prefix = `standpoint:${FORMAT}:${scope}:`;
    try {
      if (scope) this.#disk = window[place];
    } catch {
      // Browsers that block site data throw at the mere mention of localStorage.
    }
  }

  /** Whether a reload would lose nothing. */
  get lasts() {
    return Boolean(this.#disk) && this.#memory.size === 0;
  }

  /** @param {string} name */
  get(name) {
    return this.#memory.get(name) ?? JSON.parse(this.#disk?.getItem(this.#prefix + name) ?? "null");
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    this.#memory.set(name, value);
    if (!this.#disk) return;
    try {
      this.#disk.setItem(this.#prefix + name, JSON.stringify(value));
      this.#memory.delete(name);
    } catch {
      // Storage is full. The value stays in memory, and the page warns before it is closed with answers unsent.
    }
  }

  /** @param {string} name */
  remove(name) {
    this.#memory.delete(name);
    this.#disk?.removeItem(this.#prefix + name);
  }

  /** @param {string} start The values of all names that start so. */
  all(start) {
    return this.names(start)
      .map((name) => this.get(name))
      .filter((value) => value !== null);
  }

  /** @param {string} start */
  names(start = "") {
    const onDisk = Object.keys(this.#disk ?? {})
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
    return [...new Set([...onDisk, ...this.#memory.keys()])].filter((name) => name.startsWith(start));
  }

  /**
   * Reports what other tabs write (or, with null, remove) under names that start so.
   * @param {string} start
   * @param {(value: any) => void} changed
   */
  watch(start, changed) {
    addEventListener("storage", ({ key, newValue }) => {
      if (this.#disk && key?.startsWith(this.#prefix + start)) changed(JSON.parse(newValue ?? "null"));
    });
  }
}
