/**
 * Keeps the second half of a double tap, or a key that bounces, from answering what nobody has seen yet.
 * Meanwhile `<html data-settling>` says what is held back, and the style sheet shows those controls as not ready.
 */

// Longer than a double tap or a stutter of the hand, and shorter than it takes to read anything and decide.
const AFTER_TAP_MS = 450;
const AFTER_KEY_MS = 300;
// Shorter than a finger takes to strike one key twice on purpose.
const BOUNCE_MS = 100;
// Going back and forth answers nothing, so it is never held back. work.css names the same parts.
const GUARDED = "main, dialog, .skip";

/** @typedef {"screen" | "taps" | "key"} Reach Everything, only taps and clicks, or only the last key. */

/** The last press that counted: its key, or "" for a tap. @type {string | undefined} */
let last;
/** @type {Reach} */
let reach = "screen";
let until = 0;
let timer = 0;
let touchedAt = 0;
/** The last two presses: the key or the control, and when. @type {[what: unknown, at: number][]} */
let recent = [];
let tellRefused = () => {};

/**
 * @param {Reach} wanted
 * @param {number} milliseconds
 */
function hold(wanted, milliseconds) {
  const { dataset } = document.documentElement;
  if (last === undefined || (dataset.settling === "screen" && wanted !== "screen")) return;
  dataset.settling = reach = wanted;
  until = performance.now() + milliseconds;
  clearTimeout(timer);
  timer = setTimeout(() => {
    until = Math.min(until, performance.now());
    delete dataset.settling;
  }, milliseconds);
}

/** There is something new to read. */
export function guardScreen() {
  hold("screen", last ? AFTER_KEY_MS : AFTER_TAP_MS);
}

/** Another control now lies under the finger, or the key that was just pressed now means something else. */
export function guardPart() {
  if (last) guardKey();
  else hold("taps", AFTER_TAP_MS);
}

/** The key that was just pressed now means something else, but nothing has moved. */
export function guardKey() {
  if (last) hold("key", BOUNCE_MS);
}

/** Whether the press in hand is the second half of a double one. A switch that heeded it would end as it began. */
export function doubled() {
  const [before, now] = recent;
  return Boolean(now) && now[0] === before[0] && now[1] - before[1] < (last ? BOUNCE_MS : AFTER_TAP_MS);
}

/**
 * @param {string} key
 * @param {unknown} what
 * @param {number} at
 */
function note(key, what, at) {
  last = key;
  recent = [...recent.slice(-1), [what, at]];
}

/**
 * Whether a key press counts. It goes by when the key was struck, which on a busy phone is long before now.
 * @param {KeyboardEvent} event
 * @param {boolean} answers It would act on the view.
 */
export function admitsKey({ key, timeStamp }, answers) {
  const held = timeStamp < until && (reach === "key" ? key === last : reach === "screen" && answers);
  if (!held) note(key, key, timeStamp);
  else if (reach === "screen") tellRefused();
  return !held;
}

/** @param {() => void} refused Called for a press that came too soon for a new screen. */
export function guardTaps(refused) {
  tellRefused = refused;
  addEventListener("pointerdown", (event) => (touchedAt = event.timeStamp), { capture: true });
  addEventListener(
    "click",
    (event) => {
      // A click without a count comes from a key or a screen reader.
      const tap = event.detail > 0;
      const early = (tap ? touchedAt : event.timeStamp) < until && (reach === "screen" || (tap && reach === "taps"));
      const target = /** @type {Element} */ (event.target);
      if (early && target.closest(GUARDED)) {
        event.preventDefault();
        event.stopPropagation();
        if (reach === "screen") refused();
      } else if (tap || last === undefined) {
        note("", target.closest("button") ?? target, touchedAt);
      }
    },
    { capture: true },
  );
}
