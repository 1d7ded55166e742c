/** Picking other rounds, and items: by the round that they came out of, by a column's values, or one by one. */

import { button, el, fill, icon } from "../../work/dom.js";
import { roundName } from "../renaming/references.js";

/** @import { Fields, Maker, Spot } from "./fields.js" */
/** @typedef {{values?: [string, string][], more?: boolean, faults?: {message: string}[]}} Found */

/** Items that came out of a round carry its short name in this column. */
const SOURCE = "round";
const PAUSE_MS = 250;

/** One of the study's rounds: a later one to continue with, or any other as a copy's original. @type {Maker} */
export function roundField(fields, spot) {
  const { holder, key, path } = spot;
  const { editor } = fields;
  const [{ rounds }, own] = [editor.study(), editor.roundAt(path)];
  /** @type {any[]} */
  const others = key === "then" ? rounds.slice(rounds.indexOf(own) + 1) : rounds.filter((/** @type {any} */ one) => one !== own);
  const choices = () => [["", key === "then" ? "None" : "Choose…"], ...others.map((one) => [one.slug, `${rounds.indexOf(one) + 1}. ${one.title || one.slug}`])];
  const select = fields.select(choices, () => holder[key] ?? "", (slug) => ((holder[key] = slug || null), editor.changed()));
  return fields.labelled(key === "then" ? spot : { ...spot, rule: {} }, select);
}

/** @type {Maker} */
export function filterField(fields, spot) {
  const { holder, path, fixed, label } = spot;
  const { editor, schema } = fields;
  const filter = holder.items;
  /** @type {any[]} */
  const writers = editor.study().rounds.filter((/** @type {any} */ one) => one !== editor.roundAt(path) && schema.shapeOf(one) === "texts");
  const assertionsOf = (/** @type {any} */ round) => `Accepted assertions of ${roundName(round)}`;

  const limits = Object.keys(filter).map((column) => {
    const written = column === SOURCE && (writers.length > 0 || !editor.columns.includes(SOURCE));
    const title = written ? "Where they come from" : column === "id" ? "Single items" : `Values of the column “${column}”`;
    const known = written ? Promise.resolve({ values: writers.map((one) => /** @type {[string, string]} */ ([one.slug, assertionsOf(one)])) }) : null;
    const drop = () => (delete filter[column], editor.rearranged(path));
    const tool = fixed !== "now" && button({ class: "button quiet tool", "aria-label": `Remove this limit: ${title}`, title: "Remove this limit" }, drop, icon("close"));
    const ticks = valueTicks(fields, { ...spot, holder: filter, key: column }, (query) => known ?? editor.values(column, query));
    return el("div", { class: "entry stack tight", role: "group", "aria-label": title }, el("div", { class: "row spread" }, el("p", { class: "caption" }, title), tool), ticks);
  });

  const columns = editor.columns.filter((column) => !(column in filter) && !(column === SOURCE && writers.length));
  /** @type {[string, string, string[]][]} */
  const further = [
    ...(SOURCE in filter ? [] : writers.map((one) => /** @type {[string, string, string[]]} */ ([assertionsOf(one), SOURCE, [one.slug]]))),
    ...columns.map((column) => /** @type {[string, string, string[]]} */ ([column === "id" ? "Single items" : `Values of the column “${column}”`, column, []])),
  ];
  const choices = () => [["", limits.length ? "Narrow them further…" : "All items"], ...further.map(([words], index) => [String(index), words])];
  const select = fields.select(choices, () => "", (index) => {
    const [, column, values] = further[Number(index)];
    filter[column] = values;
    editor.rearranged(path);
  });
  select.setAttribute("aria-label", label);
  select.disabled = fixed === "now";
  return fields.group({ ...spot, rule: {} }, ...limits, !(limits.length && fixed === "now") && select);
}

/** The columns to show, in the order in which they are ticked. @type {Maker} */
export function shownColumnsField(fields, spot) {
  const columns = fields.editor.furtherColumns.map((name) => /** @type {[string, string]} */ ([name, ""]));
  const faults = [{ message: "Upload items with further columns, and pick them here." }];
  return fields.group(spot, valueTicks(fields, spot, async () => ({ values: columns, faults })));
}

/** The study's items in place of an example's own texts. @type {Maker} */
export function itemsField(fields, spot) {
  const { holder, path, fixed } = spot;
  const box = el("div", { class: "stack tight" });
  const open = () => fill(box, valueTicks(fields, spot, (query) => fields.editor.values("id", query), () => {
    if (!holder.texts.length || holder.texts.some(Boolean)) return;
    holder.texts = [];
    fields.editor.rearranged(path);
  }));
  if (holder.items.length) open();
  else fill(box, button({ class: "button small", disabled: fixed === "now" ? "" : undefined }, open, "Pick from the study’s items"));
  return fields.group(spot, box);
}

/**
 * A tick for each value that is chosen or found. Where there are too many to list, a search finds the others.
 * @param {Fields} fields
 * @param {Spot} spot
 * @param {(query: string) => Promise<Found>} find
 */
function valueTicks(fields, { holder, key, fixed }, find, ticked = () => {}) {
  const list = el("div", { class: "ticks" });
  const search = el("input", { type: "search", "aria-label": "Search for others", placeholder: "Search for others", hidden: true });
  const show = async () => {
    const query = search.value;
    const { values = [], more, faults } = await find(query);
    if (query !== search.value) return;
    if (more && fixed !== "now") search.hidden = false;
    const names = new Map([...holder[key].map((/** @type {string} */ value) => [value, ""]), ...values]);
    const lines = [...names].map(([value, words]) => fields.tick(words || value, holder[key].includes(value), fixed, (on) => {
      holder[key] = [...holder[key].filter((/** @type {string} */ one) => one !== value), ...(on ? [value] : [])];
      ticked();
    }));
    fill(list, ...lines, !values.length && el("p", { class: "hint" }, faults?.[0].message ?? "There is nothing to choose from."));
  };
  let timer = 0;
  search.addEventListener("input", () => (clearTimeout(timer), (timer = setTimeout(show, PAUSE_MS))));
  show();
  return el("div", { class: "stack tight" }, search, list);
}
