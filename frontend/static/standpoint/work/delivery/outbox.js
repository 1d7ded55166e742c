/**
 * Answers that the server has not confirmed. Each has a storage key of its own, so two tabs never overwrite each
 * other's. Both may send the same one, which changes nothing.
 */

/** @import { Answer } from "../types.js" */
/** @import { Store } from "./store.js" */

/**
 * An entry carries its own token, so that it is never sent in the name of someone who joins later.
 * @typedef {Answer & {token: string, milliseconds: number, refusal?: string}} Entry
 */

export const PREFIX = "outbox:";

/** @param {Entry} entry */
const nameOf = (entry) => `${PREFIX}${entry.assignment.id}:${entry.revision}`;

export class Outbox {
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  /** @returns {Entry[]} Oldest first. */
  entries() {
    return this.#store.all(PREFIX).sort((a, b) => a.revision - b.revision);
  }

  waiting() {
    return this.entries().filter((entry) => entry.refusal === undefined);
  }

  refused() {
    return this.entries().filter((entry) => entry.refusal !== undefined);
  }

  /** @param {Entry} entry Takes the place of a refused answer to the same unit. */
  add(entry) {
    this.#store.set(nameOf(entry), entry);
    for (const old of this.refused()) {
      if (old.assignment.id === entry.assignment.id && old.token === entry.token) this.remove(old);
    }
  }

  /** @param {Entry} entry */
  remove(entry) {
    this.#store.remove(nameOf(entry));
  }

  /**
   * @param {Entry} entry
   * @param {string} refusal
   */
  refuse(entry, refusal) {
    if (this.#store.get(nameOf(entry))) this.#store.set(nameOf(entry), { ...entry, refusal });
  }

  /** @param {(entry: Entry | null) => void} changed Called when another tab adds, marks or removes an entry. */
  watch(changed) {
    this.#store.watch(PREFIX, changed);
  }
}
