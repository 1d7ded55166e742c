/**
 * The text in which spans are marked. It turns drags, taps and arrow keys into selections of whole words, and draws
 * the spans. Its elements are built once and only restyled, since replacing them would break a drag in progress.
 */

import { el } from "../../work/dom.js";
import { doubled } from "../../work/guard.js";
import { cut, join, overlap } from "./words.js";

/** @import { Stretch } from "./words.js" */

const LANES = 3;

export class Passage {
  element = el("p", { class: "passage" });
  #characters;
  #pieces;
  #words;
  #selected;
  /** @type {Stretch | null} */
  #selection = null;
  /** The words where the selection began and where it now ends, as places in `#words`. */
  #anchor = -1;
  #head = -1;

  /**
   * @param {string} text
   * @param {(selection: Stretch | null, reshaped?: boolean) => void} selected Told whether the last one was only stretched.
   * @param {AbortSignal} signal
   */
  constructor(text, selected, signal) {
    this.#characters = [...text];
    this.#selected = selected;
    this.#pieces = cut(text).map((piece) => ({ ...piece, element: el("span", {}, piece.text) }));
    this.#words = this.#pieces.filter((piece) => !piece.blank);
    for (const piece of this.#pieces) this.element.append(piece.element);

    let finger = false;
    this.element.addEventListener("pointerdown", (event) => (finger = event.pointerType !== "mouse"));
    this.element.addEventListener("click", (event) => this.#clicked(event, finger));
    document.addEventListener("selectionchange", () => this.readDrag(), { signal });
  }

  /** @param {Stretch} stretch */
  quote({ start, end }) {
    return this.#characters.slice(start, end).join("");
  }

  /** Takes over the browser's own selection, as far as it lies in the text, and says whether there was one. */
  readDrag() {
    const native = getSelection();
    if (!native?.rangeCount || native.isCollapsed) return false;
    const range = native.getRangeAt(0);
    if (!range.intersectsNode(this.element)) return false;
    const dragged = {
      start: this.#offsetOf(range.startContainer, range.startOffset),
      end: this.#offsetOf(range.endContainer, range.endOffset),
    };
    const first = this.#words.findIndex((word) => overlap(word, dragged));
    const last = this.#words.findLastIndex((word) => overlap(word, dragged));
    if (first >= 0) this.#select(first, last, this.#selection !== null && overlap(this.#selection, dragged));
    return first >= 0;
  }

  /**
   * @param {"left" | "right"} side
   * @param {boolean} extend
   */
  move(side, extend) {
    if (!this.#words.length) return;
    const onwards = (side === "right") === (getComputedStyle(this.element).direction === "ltr");
    const from = this.#head < 0 && !onwards ? this.#words.length : this.#head;
    const head = Math.max(0, Math.min(from + (onwards ? 1 : -1), this.#words.length - 1));
    this.dropDrag();
    const reshaped = extend && this.#selection !== null;
    this.#select(reshaped ? this.#anchor : head, head, reshaped);
    this.#words[head].element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Stretch} stretch Scrolls to it, and lets the arrow keys go on from there. */
  visit(stretch) {
    this.#anchor = this.#words.findIndex((word) => overlap(word, stretch));
    this.#head = this.#words.findLastIndex((word) => overlap(word, stretch));
    this.#words[this.#anchor]?.element.scrollIntoView({ block: "nearest" });
  }

  /** Ends the browser's own selection, and with it a phone's handles and menu. */
  dropDrag() {
    getSelection()?.removeAllRanges();
  }

  /**
   * @param {(Stretch & {tone: string, lane: number})[]} spans
   * @param {Stretch | null} selection
   */
  paint(spans, selection) {
    this.#selection = selection;
    for (const piece of this.#pieces) {
      const over = spans.flatMap((span, index) => (overlap(span, piece) ? [{ ...span, index }] : []));
      const classes = over.map(({ tone, lane }) => `lane${lane % LANES}-${tone}`);
      if (over.length) classes.push("marked");
      if (selection && overlap(selection, piece)) classes.push("selected");
      if (piece.element.className !== classes.join(" ")) piece.element.className = classes.join(" ");
      const starting = over.filter((span) => span.start >= piece.start).map(({ index }) => index + 1);
      if (starting.length) piece.element.dataset.numbers = starting.join(" ");
      else delete piece.element.dataset.numbers;
    }
  }

  /**
   * A point before the text gives 0, and one after it at least the text's length.
   * @param {Node} node
   * @param {number} offset
   */
  #offsetOf(node, offset) {
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(node, offset);
    return [...before.toString()].length;
  }

  /**
   * @param {MouseEvent} event
   * @param {boolean} finger A further tap moves the nearer end of the selection, as a click with Shift does.
   */
  #clicked(event, finger) {
    const index = this.#words.findIndex((word) => word.element === event.target);
    const extending = (finger || event.shiftKey) && this.#selection && index >= 0;
    const dragged = !extending && this.readDrag();
    this.dropDrag();
    if (dragged || index < 0) return;
    if (!extending) return this.#select(index, index, false);
    const [first, last] = [this.#anchor, this.#head].sort((a, b) => a - b);
    if (index !== first || index !== last) this.#select(index - first < last - index ? last : first, index, true);
    else if (!doubled()) this.#selected(null);
  }

  /**
   * @param {number} anchor
   * @param {number} head
   * @param {boolean} reshaped
   */
  #select(anchor, head, reshaped) {
    this.#anchor = anchor;
    this.#head = head;
    const stretch = join(this.#words[anchor], this.#words[head]);
    if (stretch.start !== this.#selection?.start || stretch.end !== this.#selection.end) this.#selected(stretch, reshaped);
  }
}
