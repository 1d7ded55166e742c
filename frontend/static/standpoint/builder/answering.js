/** While the preview shows a check, a practice screen or a quiz screen, an answer given there becomes the expected one. */

import { examplesOf } from "./renaming/examples.js";
import { takeAnswer } from "./fields/expected.js";
import { post } from "./server.js";

export class Answering {
  /** The next answer is right as well as the earlier ones. */
  also = false;

  /** @param {string} address */
  constructor(address) {
    this.address = address;
  }

  /** The example's screen that a field belongs to, such as `checks.units[0]`. @param {string} path */
  screenOf(path) {
    return path.match(/^rounds\[\d+\]\.((?:training|\w+\.units)\[\d+\])/)?.[1];
  }

  /** What the preview says above such a screen. */
  get prompt() {
    return this.also ? "Give a further answer that is right too." : "Answer as people should. That becomes the expected answer.";
  }

  /**
   * @param {any} study
   * @param {any} round
   * @param {string} screen
   * @param {any} value
   * @returns {Promise<string | undefined>} Why it was not taken.
   */
  async take(study, round, screen, value) {
    const [example, also] = [examplesOf(round).get(screen), this.also];
    if (!value) return "A skip cannot be expected. Give an answer.";
    const sent = { action: "expect", document: JSON.stringify(study), round: round.slug, screen, value: JSON.stringify(value) };
    const { expected, faults } = await post(this.address, sent);
    if (faults) return faults[0].message;
    takeAnswer(round, example, expected, also);
    this.also = false;
  }
}
