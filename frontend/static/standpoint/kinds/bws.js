/** Best–worst scaling: of a few items, one is picked as best and another as worst, each on its own row. */

import { confirmRow, keyList } from "../work/choices.js";
import { button, el, icon, setPressed, unseen } from "../work/dom.js";
import { questionHeading } from "../work/item.js";
import { t } from "../work/strings.js";

/** @import { Keys, Unit, View } from "../work/types.js" */
/**
 * @typedef {{question: string, best_label: string, worst_label: string}} Settings
 * @typedef {"best" | "worst"} End
 */

// The key for worst lies below the key for best.
const ENDS = /** @type {const} */ ({
  best: { keys: "12345678", arrow: "up", tone: "favor", other: "worst" },
  worst: { keys: "qwertyui", arrow: "down", tone: "against", other: "best" },
});

/** @param {Settings} settings */
const namesOf = (settings) => ({ best: settings.best_label || t("best"), worst: settings.worst_label || t("worst") });

/**
 * @param {Unit<Settings, Record<End, string>>} unit
 * @returns {View}
 */
export function render({ assignment: { items }, settings, value, submit }) {
  const names = namesOf(settings);
  /** @type {Partial<Record<End, string>>} */
  const picked = { ...value };
  const next = confirmRow(confirm);
  /** @type {Keys} */
  const keys = { Enter: confirm };

  function confirm() {
    const { best, worst } = picked;
    if (best !== undefined && worst !== undefined) submit({ best, worst });
    else next.complain(t("bwsHelp", names));
  }

  /**
   * @param {End} end
   * @param {number} index
   */
  function pickButton(end, index) {
    const { arrow, tone, other } = ENDS[end];
    const key = ENDS[end].keys[index];
    keys[key] = () => {
      picked[end] = items[index].id;
      if (picked[other] === picked[end]) delete picked[other];
      next.complain("");
      paint();
    };
    const attributes = { class: "choice", key, "data-tone": tone, "aria-describedby": `row-${index}` };
    return button(attributes, keys[key], icon(arrow), unseen(names[end]));
  }

  const rows = items.map(({ id, text }, index) => {
    const [best, worst] = [pickButton("best", index), pickButton("worst", index)];
    const words = el("p", { id: `row-${index}`, class: "text", dir: "auto", translate: "no" }, text);
    return { id, best, worst, element: el("li", {}, best, words, worst) };
  });

  function paint() {
    for (const { id, best, worst, element } of rows) {
      setPressed(best, picked.best === id);
      setPressed(worst, picked.worst === id);
      element.dataset.tone = picked.best === id ? "favor" : picked.worst === id ? "against" : "";
    }
  }
  paint();

  const caption = (/** @type {End} */ end) =>
    el("span", { "data-tone": ENDS[end].tone }, icon(ENDS[end].arrow), el("bdi", {}, names[end]));
  const element = el(
    "div",
    { class: "unit ranking" },
    questionHeading(settings.question || (settings.best_label ? t("bwsHelp", names) : t("bwsQuestion"))),
    el("div", { class: "ends", "aria-hidden": "true" }, caption("best"), caption("worst")),
    el(
      "ul",
      { class: "rows", tabindex: -1, "data-focus": true, "aria-labelledby": "question" },
      ...rows.map((row) => row.element),
    ),
    next.element,
  );
  return { element, keys: () => keys };
}

/** @param {Settings} settings */
export function help(settings) {
  const names = namesOf(settings);
  const keys = keyList([
    [[...ENDS.best.keys.slice(0, 3)], names.best],
    [[...ENDS.worst.keys.slice(0, 3)], names.worst],
    [["Enter"], t("keyConfirm")],
  ]);
  return [el("p", {}, t("bwsHelp", names)), keys];
}
