/** The answers that a person has given, sent or not, in the order in which they first gave them. */

/** @import { Answer, Assignment } from "../types.js" */

export class Trail {
  /** @type {Map<number, Answer>} */
  #answers = new Map();
  #revision = 0;

  /** @param {Pick<Assignment, "id" | "recode">} assignment One that was sent back has no answer until its next. */
  get({ id, recode }) {
    const answer = this.#answers.get(id);
    return recode && answer && answer.revision <= recode.revision ? undefined : answer;
  }

  /** @param {Answer} answer Kept unless a later one is known. */
  note(answer) {
    this.#revision = Math.max(this.#revision, answer.revision);
    const known = this.get(answer.assignment);
    // A recoded answer goes to the end, where going back finds it first.
    if (!known) this.forget(answer.assignment);
    if (!known || known.revision <= answer.revision) this.#answers.set(answer.assignment.id, answer);
  }

  /** @param {Answer[]} history The server's record, which goes before what this page has seen. */
  prepend(history) {
    const recent = [...this.#answers.values()];
    this.#answers.clear();
    for (const answer of [...history, ...recent]) this.note(answer);
  }

  /** @param {Assignment} assignment */
  forget(assignment) {
    this.#answers.delete(assignment.id);
  }

  /** @param {Answer[]} answers Those of which the server knows nothing yet. */
  keepOnly(answers) {
    const kept = new Set(answers.map((answer) => answer.assignment.id));
    for (const id of [...this.#answers.keys()]) if (!kept.has(id)) this.#answers.delete(id);
  }

  /** Higher than any before, even if the clock was set back. @param {Assignment} assignment */
  nextRevision({ recode }) {
    return Math.max(this.#revision + 1, (recode?.revision ?? 0) + 1, Date.now());
  }

  /**
   * The unit answered before (-1) or after (1) this one. An unanswered one, or none, counts as the last.
   * @param {string} round
   * @param {Assignment | undefined} from
   * @param {-1 | 1} direction
   * @returns {Assignment | undefined}
   */
  beside(round, from, direction) {
    const units = [...this.#answers.values()].map((answer) => answer.assignment).filter((one) => one.round === round);
    const index = units.findIndex((one) => one.id === from?.id);
    return units[(index < 0 ? units.length : index) + direction];
  }
}
