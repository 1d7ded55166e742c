/** Options as buttons with their keys, and as lists for the instructions. */

import { button, el, icon, keyCap, setPressed } from "./dom.js";
import { keyName } from "./keyboard.js";
import { optionName, rightToLeft, t } from "./strings.js";

/** @import { Keys, Option } from "./types.js" */

/** @type {[tone: "favor" | "against" | "neutral", keys: string[]][]} */
const TONES = [
  ["favor", ["favor", "favour", "pro", "agree", "for", "support", "dafür"]],
  ["against", ["against", "con", "contra", "disagree", "oppose", "dagegen"]],
  ["neutral", ["none", "neutral", "neither"]],
];

/** @param {string} key The side that a label takes, if its key tells. A side has a shape as well as a colour. */
export function toneOf(key) {
  return TONES.find(([, keys]) => keys.includes(key))?.[0];
}

/** The arrows that point at the buttons for disagreeing and agreeing, which swap sides on a right-to-left page. */
export function voteKeys() {
  return rightToLeft() ? { disagree: "ArrowRight", agree: "ArrowLeft" } : { disagree: "ArrowLeft", agree: "ArrowRight" };
}

/**
 * @param {Option[]} options
 * @param {(key: string) => void} choose
 * @param {{label: string, layout?: "tiles" | "list" | "chips" | "scale"}} look
 */
export function choiceGroup(options, choose, { label, layout = "tiles" }) {
  const sided = layout !== "list" && ["favor", "against"].every((side) => options.some(({ key }) => toneOf(key) === side));
  const buttons = options.map(({ key, name, description, shortcut }) => {
    const tone = sided ? toneOf(key) : undefined;
    const detail = description && layout === "list" && el("small", { dir: "auto" }, description);
    const attributes = {
      class: name === shortcut ? "choice own-key" : "choice",
      key: shortcut,
      "data-tone": tone,
      title: (!detail && description) || undefined,
    };
    const words = el("span", { class: "words" }, el("bdi", {}, optionName({ key, name })), detail);
    return button(attributes, () => choose(key), tone && icon(tone), words);
  });
  /** @type {Keys} */
  const keys = {};
  for (const { key, shortcut } of options) if (shortcut) keys[keyName(shortcut)] = () => choose(key);
  const attributes = { class: `choices ${layout}`, role: "group", "aria-label": label, "data-count": options.length };
  return {
    element: el("div", attributes, ...buttons),
    keys,
    /** @param {...(string | null | undefined)} chosen */
    mark(...chosen) {
      options.forEach(({ key }, index) => setPressed(buttons[index], chosen.includes(key)));
    },
    /** @param {boolean} enabled */
    enable(enabled) {
      for (const one of buttons) one.disabled = !enabled;
    },
  };
}

/**
 * The Next button, beside a line that says what is still missing.
 * @param {() => void} confirm
 */
export function confirmRow(confirm) {
  const problem = el("p", { class: "error", role: "alert" });
  const next = button({ class: "button primary", key: "Enter" }, confirm, t("next"));
  return {
    element: el("div", { class: "confirm" }, problem, next),
    /** @param {string} text */
    complain(text) {
      problem.textContent = text;
    },
  };
}

/** @param {Option[]} options What each means, and its key. */
export function optionList(options) {
  const rows = options.map((option) => {
    const cap = el("span", { class: "caps" }, option.shortcut && keyCap(option.shortcut));
    const meaning = option.description && el("span", { class: "muted" }, ` ${option.description}`);
    return el("li", {}, cap, el("span", { dir: "auto" }, el("strong", {}, optionName(option)), meaning));
  });
  return el("ul", { class: "legend" }, ...rows);
}

/** @param {[keys: string[], meaning: string][]} rows */
export function keyList(rows) {
  const items = rows.map(([keys, meaning]) =>
    el("li", {}, el("span", { class: "caps" }, ...keys.map(keyCap)), meaning),
  );
  return el("ul", { class: "legend keys" }, ...items);
}
