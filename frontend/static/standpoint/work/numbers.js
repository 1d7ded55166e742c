/** A box for a number. The browser's own goes by the browser's language, and drops digits and marks that it does not know. */

import { el } from "./dom.js";
import { numeral, t } from "./strings.js";

/** @typedef {{min: number | null, max: number | null, whole: boolean}} Limits */

const DIGIT = /\p{Nd}/u;

/** @param {string} digit Every script's digits lie in a row of ten, from zero. */
function valueOf(digit) {
  let zero = digit.codePointAt(0) ?? 0;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String(((digit.codePointAt(0) ?? 0) - zero) % 10);
}

const writesComma = () => numeral(0.5).includes(",");

/**
 * The number, or else what is wrong with it. A mark that may stand between thousands is never guessed at.
 * @param {string} written
 * @param {Limits} limits
 */
function read(written, { min, max, whole }) {
  const text = written.normalize("NFKC").replace(/\p{Cf}/gu, "").replace(/\p{Nd}/gu, valueOf).replace(/^[−–ー]/, "-").replace("،", ",");
  const examples = { decimal: 2.5, whole: 45000 };
  if (text.includes(",") && !writesComma()) return t("noComma", examples);
  const grouped = writesComma() && /^[-+]?[1-9]\d{0,2}\.\d{3}$/.test(text);
  if (grouped || !/^[-+]?(\d+[.,٫。]?\d*|[.,٫。]\d+)$/.test(text)) return t("notNumber", examples);
  const number = Number(text.replace(/[,٫。]/, "."));
  if (whole && !Number.isInteger(number)) return t("numberWhole");
  if (min !== null && number < min) return t("numberLow", { min });
  return max !== null && number > max ? t("numberHigh", { max }) : number;
}

/**
 * @param {string} label
 * @param {Limits} limits
 * @param {(number: number | undefined) => void} typed
 */
export function numberBox(label, limits, typed) {
  const { min, max, whole } = limits;
  // A phone's number pad may have no minus, and only the decimal mark of the phone's own language.
  const padWillDo = min !== null && min >= 0 && (whole || writesComma() || !(0.5).toLocaleString().includes(","));
  const input = el("input", {
    role: "spinbutton",
    dir: "ltr",
    autocomplete: "off",
    inputmode: padWillDo && (whole ? "numeric" : "decimal"),
    placeholder: min !== null && max !== null && `\u2066${numeral(min)}\u200e … ${numeral(max)}\u2069`,
    "aria-label": label,
    "aria-valuemin": min ?? undefined,
    "aria-valuemax": max ?? undefined,
  });

  function take() {
    const found = input.value.trim() ? read(input.value.trim(), limits) : undefined;
    input.setCustomValidity(typeof found === "string" ? found : "");
    if (typeof found !== "number") return void input.removeAttribute("aria-valuenow");
    input.setAttribute("aria-valuenow", String(found));
    return found;
  }
  /** @param {unknown} given */
  function show(given) {
    input.value = typeof given === "number" ? numeral(given) : "";
    take();
  }

  input.addEventListener("input", () => typed(take()));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    show(Math.max(min ?? -Infinity, Math.min((take() ?? 0) + step, max ?? Infinity)));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return { element: input, input, keys: {}, show };
}
