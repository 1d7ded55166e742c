/** Checkboxes for all that apply, within limits. An exclusive option takes the others' place. */

import { button, el, icon } from "./dom.js";
import { doubled } from "./guard.js";
import { keyName } from "./keyboard.js";
import { optionName, t } from "./strings.js";

/** @import { Control, Given, Multiple } from "./form.js" */

/**
 * @param {Multiple} question
 * @param {(given: Given, remark?: string) => void} change
 * @returns {Control}
 */
export function tickControl({ key: name, text, options, min, max, required }, change) {
  /** @type {typeof options} */
  let ticked = [];
  const [least, most] = [t("tickAtLeast", { count: min }), t("tickAtMost", { count: max ?? 0 })];
  const keysOf = () => ticked.map(({ key }) => key);

  /** @param {Given} given */
  function show(given) {
    ticked = options.filter(({ key }) => Array.isArray(given) && given.includes(key));
    boxes.forEach((box, index) => box.setAttribute("aria-checked", String(ticked.includes(options[index]))));
  }

  /** @param {typeof options[0]} option */
  function toggle(option) {
    if (doubled()) return;
    const kept = ticked.filter((one) => one !== option && !one.exclusive && !option.exclusive && max !== 1);
    const adding = !ticked.includes(option);
    if (adding && kept.length === max) return change(keysOf(), most);
    show([...kept, ...(adding ? [option] : [])].map(({ key }) => key));
    change(ticked.length || (required && !min) ? keysOf() : undefined);
  }

  const boxes = options.map((option) => {
    const attributes = { class: "choice", role: "checkbox", key: option.shortcut, title: option.description || undefined };
    return button(attributes, () => toggle(option), icon("check"), el("bdi", { class: "words" }, optionName(option)));
  });
  const limits = el("p", { class: "hint", id: `limits-${name}` }, [min > 1 && least, max && most].filter(Boolean).join(" ") || t("tickAny"));
  const group = { class: "choices ticking", role: "group", "aria-label": text, "aria-describedby": limits.id };
  return {
    element: el("div", {}, limits, el("div", group, ...boxes)),
    keys: Object.fromEntries(options.filter((one) => one.shortcut).map((one) => [keyName(one.shortcut), () => toggle(one)])),
    show,
    fault: () => (ticked.length && ticked.length < min && !ticked[0].exclusive ? least : ""),
  };
}
