/** The only listener for keys. Views say what their keys do; this decides what counts as a press. */

/** @import { Keys } from "./types.js" */

/** What an American keyboard has in these places, without Shift and with it. @type {Record<string, string>} */
const SIGNS = { Comma: ",", Period: ".", Minus: "-", Equal: "=", Slash: "/?" };
/** The signs that the Hebrew and Greek layouts have in place of a letter. @type {Record<string, string>} */
const DISPLACED = { KeyQ: "/;", KeyW: "'׳" };

/** @type {WeakSet<() => void>} */
const repeatable = new WeakSet();

/**
 * Lets an action repeat while its key is held. All others happen once per press.
 * @param {() => void} action
 */
export function repeating(action) {
  repeatable.add(action);
  return action;
}

/** @param {string} key Letters are bound in lower case, so that Shift and Caps Lock make no difference. */
export function keyName(key) {
  return key.length === 1 ? key.toLowerCase() : key;
}

/**
 * The names that a press may go by, best first.
 * @param {KeyboardEvent} event
 */
function namesOf({ key, code, shiftKey }) {
  // An input method for Chinese or Japanese hides the key behind this name.
  const hidden = key === "Process";
  if (/^[A-Z]\w/.test(key) && !hidden) return [shiftKey ? `Shift+${key}` : key];
  const typed = keyName(key.normalize("NFKC").replace("؟", "?").replace("،", ","));
  // Other scripts' layouts have no Latin letters, and the French and Czech ones have their digits behind Shift.
  const foreign = hidden || /(?!\p{Script=Latin})[\p{L}\p{M}]|(?![0-9])\p{Nd}|[।。、ー・]/u.test(key) || DISPLACED[code]?.includes(key);
  const place = /^(?:Key|Digit|Numpad)(.)$/.exec(code)?.[1] ?? SIGNS[code]?.[Number(shiftKey)];
  const digit = code.startsWith("Digit");
  return place && (digit ? !shiftKey : foreign) ? [typed, keyName(place)] : [typed];
}

/**
 * Whether the focused control has its own use for this key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    return key !== "Enter" && key !== "Escape";
  }
  return target.matches("button, a, summary") && (key === "Enter" || key === " ");
}

/**
 * @param {() => Keys} currentKeys Asked at each press, so a key always goes to what is on screen.
 * @param {(event: KeyboardEvent, action?: () => void) => boolean} [admits] May turn a press away.
 */
export function listen(currentKeys, admits = () => true) {
  let lastShortcut = "";

  addEventListener("keydown", (event) => {
    // Filling in a form from the browser's memory sends a keydown without a key.
    if (!event.key || event.isComposing) return;
    if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) return;
    if (!event.repeat) lastShortcut = "";
    // A held key must not press the next screen's button, or type into the field that it moved to.
    if (event.repeat && (event.key === "Enter" || event.key === lastShortcut)) event.preventDefault();

    const keys = belongsToControl(event) ? {} : currentKeys();
    const action = namesOf(event)
      .map((name) => keys[name])
      .find(Boolean);
    if (!admits(event, action)) return event.preventDefault();
    if (!action) return;
    event.preventDefault();
    if (event.repeat && !repeatable.has(action)) return;
    lastShortcut = event.key;
    action();
  });

  // A clicked button gives up the focus, so that Enter confirms the answer instead of pressing it again.
  addEventListener(
    "click",
    (event) => {
      if (event.detail > 0 && event.target instanceof Element) event.target.closest("button")?.blur();
    },
    { capture: true },
  );
}
