/**
 * Cuts a text into the pieces that a selection snaps to. All offsets here are code points, half-open, as the server
 * counts them; the browser's own UTF-16 offsets never leave passage.js.
 */

/**
 * @typedef {{start: number, end: number}} Stretch
 * @typedef {Stretch & {text: string, blank: boolean}} Piece
 */

// Where words are not set apart, the segmenter only guesses at them, so any character may end a span.
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

const words = new Intl.Segmenter(undefined, { granularity: "word" });
const characters = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/**
 * @param {string} text
 * @returns {Piece[]} Words, punctuation, emoji and the blanks between them, which together give the text again.
 */
export function cut(text) {
  let end = 0;
  return [...words.segment(text)]
    .flatMap((word) => (UNSPACED.test(word.segment) ? [...characters.segment(word.segment)] : [word]))
    .map(({ segment }) => {
      const start = end;
      end += [...segment].length;
      return { text: segment, start, end, blank: !segment.trim() };
    });
}

/**
 * @param {Stretch} a
 * @param {Stretch} b
 */
export function overlap(a, b) {
  return a.start < b.end && b.start < a.end;
}

/**
 * The shortest stretch that holds both.
 * @param {Stretch} a
 * @param {Stretch} b
 * @returns {Stretch}
 */
export function join(a, b) {
  return { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}

/**
 * Puts a span among others, which it replaces where they overlap it and say the same. So marking more or less of a
 * passage again changes its span, and marking on from its middle lengthens it.
 * @template {Stretch & {target: string, stance: string}} Span
 * @param {Stretch & {target: string, stance: string}} span
 * @param {Span[]} others
 * @returns {{stretch: Stretch, replaced: Span[]}}
 */
export function absorb(span, others) {
  const replaced = others.filter((one) => one.target === span.target && one.stance === span.stance && overlap(one, span));
  const crossed = replaced.filter((one) => one.start > span.start || one.end < span.end);
  return { stretch: crossed.reduce(join, { start: span.start, end: span.end }), replaced };
}

/**
 * Gives each stretch the first underline that no overlapping one has taken.
 * @param {Stretch[]} stretches
 */
export function lanesOf(stretches) {
  /** @type {number[]} */
  const lanes = [];
  for (const stretch of stretches) {
    const taken = lanes.filter((_, index) => overlap(stretches[index], stretch));
    let lane = 0;
    while (taken.includes(lane)) lane++;
    lanes.push(lane);
  }
  return lanes;
}
