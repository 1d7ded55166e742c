/** Best–worst scaling: of a few items, one is picked as best and another as worst, each on its own row. */

import { choiceGroup, confirmRow, keyList, voteKeys } from "../work/choices.js";
import { button, el, icon, setPressed, unseen } from "../work/dom.js";
import { guardKey } from "../work/guard.js";
import { inContext, questionHeading } from "../work/item.js";
import { directionOf, t } from "../work/strings.js";

/** @import { Item, Keys, Unit, View } from "../work/types.js" */
/**
 * @typedef {{question: string, best_label: string, worst_label: string, ask_agreement: boolean}} Settings
 * @typedef {"best" | "worst"} End
 * @typedef {Record<End, string> & {agree?: Record<string, boolean>}} Value
 */

// The key for worst lies below the key for best.
const ENDS = /** @type {const} */ ({
  best: { keys: "12345678", arrow: "up", tone: "favor", other: "worst" },
  worst: { keys: "qwertyui", arrow: "down", tone: "against", other: "best" },
});

/** @param {Settings} settings */
const namesOf = (settings) => ({ best: settings.best_label || t("best"), worst: settings.worst_label || t("worst") });

/**
 * Agree or disagree on each row. The arrow keys answer one row after the other.
 * @param {Item[]} items
 * @param {Record<string, boolean>} earlier
 * @param {() => void} changed
 */
function ballot(items, earlier, changed) {
  const votes = new Map(Object.entries(earlier));
  const sides = /** @type {const} */ (["disagree", "agree"]);
  const options = sides.map((key) => ({ key, name: t(key), shortcut: voteKeys()[key] }));
  const groups = items.map(({ id, text }, index) => {
    const vote = (/** @type {string} */ side) => {
      votes.set(id, side === "agree");
      changed();
      moveTo(index + 1);
      guardKey();
    };
    return choiceGroup(options, vote, { label: text || t("image"), layout: "chips" });
  });
  let active = 0;

  /** @param {number} index */
  function moveTo(index) {
    active = Math.max(0, Math.min(index, items.length - 1));
    groups.forEach(({ element, mark }, place) => {
      const vote = votes.get(items[place].id);
      mark(vote === undefined ? null : sides[Number(vote)]);
      element.classList.toggle("active", place === active);
    });
  }
  moveTo(0);
  return {
    elements: groups.map((group) => group.element),
    keys: () => ({ ...groups[active].keys, ArrowUp: () => moveTo(active - 1), ArrowDown: () => moveTo(active + 1) }),
    given: () => Object.fromEntries(votes),
    /** All votes. If one is missing there are none, and the keys move to its row. */
    collect() {
      const missing = items.findIndex(({ id }) => !votes.has(id));
      if (missing < 0) return Object.fromEntries(votes);
      moveTo(missing);
    },
  };
}

/**
 * @param {Unit<Settings, Value>} unit
 * @returns {View}
 */
export function render({ assignment, settings, value, submit, draft }) {
  const { items } = assignment;
  const names = namesOf(settings);
  /** @type {Partial<Value>} */
  const { agree: voted = {}, ...picked } = draft.read() ?? value ?? {};
  const next = confirmRow(confirm);
  const votes = settings.ask_agreement ? ballot(items, voted, changed) : null;
  /** @type {Keys} */
  const keys = { Enter: confirm };

  function changed() {
    next.complain("");
    draft.write({ ...picked, agree: votes?.given() });
  }

  function confirm() {
    const { best, worst } = picked;
    const agree = votes?.collect();
    if (best === undefined || worst === undefined) next.complain(t("bwsHelp", names));
    else if (votes && !agree) next.complain(t("bwsVotes"));
    else submit({ best, worst, ...(agree && { agree }) });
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
      changed();
      paint();
    };
    const attributes = { class: "choice", key, "data-tone": tone, "aria-describedby": `row-${index}` };
    return button(attributes, keys[key], icon(arrow), unseen(names[end]));
  }

  const rows = items.map((item, index) => {
    const { id, text, text2 } = item;
    const [best, worst] = [pickButton("best", index), pickButton("worst", index)];
    const second = text2 && el("span", { class: "second", dir: directionOf(text2) }, text2);
    const shown = inContext(assignment, item, text, second);
    const words = el("div", { id: `row-${index}`, class: "text", dir: directionOf(text), translate: "no" }, ...shown);
    return { id, best, worst, element: el("li", {}, best, words, worst, votes?.elements[index]) };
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
  return { element, confirm, keys: () => ({ ...keys, ...votes?.keys() }) };
}

/** @param {Settings} settings */
export function help(settings) {
  const names = namesOf(settings);
  /** @type {[string[], string][]} */
  const voting = [
    [[voteKeys().disagree], t("disagree")],
    [[voteKeys().agree], t("agree")],
    [["ArrowUp", "ArrowDown"], t("keyRow")],
  ];
  const keys = keyList([
    [[...ENDS.best.keys.slice(0, 3)], names.best],
    [[...ENDS.worst.keys.slice(0, 3)], names.worst],
    ...(settings.ask_agreement ? voting : []),
    [["Enter"], t("keyConfirm")],
  ]);
  return [el("p", {}, t("bwsHelp", names), settings.ask_agreement && ` ${t("bwsVotes")}`), keys];
}
