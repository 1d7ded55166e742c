/** What a person has begun and not sent. It outlasts a reload, and is wiped once it is sent or of no more use. */

/** @import { Answer, Assignment, Step } from "../types.js" */
/** @import { Store } from "./store.js" */
/** @import { Trail } from "./trail.js" */

const PREFIX = "draft:";
const CHANGE = `${PREFIX}change:`;
const TIME = ":time";

/** @param {unknown} value The same for equal values, in whatever order their keys stand. */
const spelling = (value) =>
  JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );

export class Draft {
  #store;
  #name;
  #earlier;
  #consulted = false;
  #touched = false;
  /** Called after each change, to give the time spent so far. @type {() => number | void} */
  onWrite = () => {};

  /**
   * @param {Store} store
   * @param {string} name
   * @param {Answer} [earlier] The answer that it would replace.
   */
  constructor(store, name, earlier) {
    this.#store = store;
    this.#name = name;
    this.#earlier = earlier;
  }

  read = () => {
    this.#consulted = true;
    return this.#store.get(this.#name);
  };

  /** @param {unknown} value */
  write = (value) => {
    const asBefore = this.#earlier && spelling(value) === spelling(this.#earlier.value);
    if (asBefore) this.drop();
    else this.#store.set(this.#name, value);
    const milliseconds = this.onWrite();
    if (milliseconds && !asBefore) this.#store.set(this.#name + TIME, milliseconds);
  };

  drop() {
    this.#touched = false;
    this.#store.remove(this.#name);
    this.#store.remove(this.#name + TIME);
  }

  /** The person has used a control. Of a kind that keeps no draft, that is all that can be known. */
  touch() {
    this.#touched = true;
  }

  /** Whether it differs from an answer that was given before. */
  get changed() {
    return Boolean(this.#earlier) && (this.#consulted ? this.#store.get(this.#name) !== null : this.#touched);
  }

  /** The time spent on it before a reload, without which a careful answer would look hasty. @returns {number} */
  get milliseconds() {
    return this.#store.get(this.#name + TIME) ?? 0;
  }
}

export class Drafts {
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  /**
   * @param {Assignment} assignment
   * @param {Answer} [earlier]
   */
  ofUnit(assignment, earlier) {
    return new Draft(this.#store, (earlier ? CHANGE : PREFIX) + assignment.id, earlier);
  }

  /**
   * @param {string} round
   * @param {Step & {attempt?: number, number?: number}} step
   */
  ofStep(round, { type, attempt, number }) {
    return new Draft(this.#store, [`${PREFIX}step`, round, type, attempt, number].join(":"));
  }

  /** @param {Assignment} [assignment] What a report is about. A comment has none. */
  ofNote(assignment) {
    return new Draft(this.#store, `${PREFIX}note:${assignment?.id ?? ""}`);
  }

  /** Whether the last visit ended in the middle of changing an answer. */
  get interrupted() {
    return this.#store.names(CHANGE).length > 0;
  }

  /**
   * The unit whose answer was being changed. If it can no longer be reached, the change is wiped.
   * @param {Trail} trail
   */
  resume(trail) {
    const names = this.#store.names(CHANGE);
    const found = names.map((name) => trail.get({ id: Number(name.slice(CHANGE.length)) })).find(Boolean);
    if (!found) this.#wipe(names);
    return found?.assignment;
  }

  /** Wipes the drafts of steps, since the work has begun. */
  passSteps() {
    this.#wipe(this.#store.names(`${PREFIX}step:`));
  }

  /** Wipes the drafts of units, of reports on them, and of steps, once there is nothing left to answer. */
  finish() {
    this.#wipe(this.#store.names(PREFIX).filter((name) => /^draft:(\d|step:|note:\d)/.test(name)));
  }

  /** Wipes them all, because they are someone else's. */
  clear() {
    this.#wipe(this.#store.names(PREFIX));
  }

  /** @param {string[]} names */
  #wipe(names) {
    for (const name of names) this.#store.remove(name);
  }
}
