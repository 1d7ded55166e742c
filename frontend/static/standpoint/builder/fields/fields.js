/** Fields made from the schema. Each changes its own key of the document in place, and leaves the others alone. */

import { button, el, fill, icon, unseen } from "../../work/dom.js";
import { shownName, unnamed } from "../renaming/keys.js";
import { SPECIAL, unused } from "./special.js";
import { COMMON, entryOf, hintOf, labelOf, nameOf } from "../wording.js";

/** @import { Child } from "../../work/dom.js" */
/** @import { Found } from "./sources.js" */
/** @import { Rule, Schema } from "./schema.js" */

/**
 * @typedef {object} Editor
 * @property {Schema} schema
 * @property {WeakSet<object>} frozen Sections that answers depend on.
 * @property {string[]} columns Those of the study's items.
 * @property {string[]} furtherColumns Those that participants do not see by default.
 * @property {() => any} study
 * @property {(round: string) => string} added The work that the edits would add to an open round, in words.
 * @property {(path: string) => any} roundAt
 * @property {(column: string, query: string) => Promise<Found>} values
 * @property {(path: string, also: boolean) => void} ask Shows an example's screen, to be answered.
 * @property {(path: string) => void} reveal Goes to a field, in whichever part it is.
 * @property {() => void} changed
 * @property {(focus: string) => void} rearranged Draws the fields again, and focuses within that path.
 * @property {(text: HTMLTextAreaElement) => HTMLElement} imagePicker
 *
 * @typedef {"free" | "later" | "now"} Fixed Whether, and from when, a key cannot change.
 * @typedef {{holder: any, key: string | number, path: string, label: string, rule: Rule, fixed: Fixed, name?: string}} Spot
 *   `name` is `section.key`.
 * @typedef {(fields: Fields, spot: Spot) => HTMLElement | undefined} Maker Without a field, the schema's is used.
 */

const LONG = 5000;

/** @param {string} text */
const linesOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

/**
 * @param {string} title
 * @param {string} path
 * @param {HTMLElement[]} children
 */
export function fold(title, path, children, look = "") {
  if (!children.length) return null;
  return el("details", { class: `fold ${look}`, "data-fold": `${path} ${title}` }, el("summary", {}, title), el("div", { class: "grid" }, ...children));
}

/**
 * Buttons that move or remove one entry of a list.
 * @param {any[]} list
 * @param {number} index
 * @param {string} name
 * @param {(index: number) => void} done Gets the entry's new place, or -1.
 */
export function entryTools(list, index, name, done) {
  /** @param {"up" | "down" | "close"} sign @param {string} label @param {number} to */
  const tool = (sign, label, to) => {
    const made = button({ class: "button quiet tool", "aria-label": label, title: label, "data-tool": sign }, () => {
      const [entry] = list.splice(index, 1);
      if (to >= 0) list.splice(to, 0, entry);
      done(to);
    }, icon(sign));
    made.disabled = sign !== "close" && (to < 0 || to >= list.length);
    return made;
  };
  return [tool("up", `Move ${name} earlier`, index - 1), tool("down", `Move ${name} later`, index + 1), tool("close", `Remove ${name}`, -1)];
}

export class Fields {
  /** One edit can change what other fields show. Each of these brings one up to date. @type {(() => void)[]} */
  painters = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.schema = editor.schema;
  }

  /**
   * @param {Record<string, any>} holder
   * @param {Rule} section
   * @param {string[]} keys
   * @param {string} path
   * @param {Fixed} fixed
   */
  some(holder, section, keys, path, fixed) {
    return keys.filter((key) => key in section.properties).map((key) => {
      const rule = this.schema.resolve(section.properties[key]);
      const place = { holder, key, path: path ? `${path}.${key}` : key, label: labelOf(key, section.title) };
      /** @type {Spot} */
      const spot = { ...place, name: `${section.title}.${key}`, rule, fixed: rule["x-editable"] ? "free" : fixed };
      const field = SPECIAL[spot.name ?? ""]?.(this, spot) ?? this.plain(spot);
      this.#paint(() => (field.hidden = unused(this, spot) && !field.contains(document.activeElement)));
      return field;
    });
  }

  /** @param {() => void} painter */
  #paint(painter) {
    this.painters.push(painter);
    painter();
  }

  /**
   * A part that is drawn anew whenever what it shows has changed, unless it is being used.
   * @template Shown
   * @param {() => Shown} read
   * @param {(shown: Shown) => Child[]} draw
   */
  live(read, draw) {
    const box = el("div", { class: "stack tight live" });
    let drawn = "never";
    this.#paint(() => {
      const shown = read();
      const typing = box.contains(document.activeElement) && document.activeElement?.matches("input");
      if (JSON.stringify(shown) === drawn || typing) return;
      drawn = JSON.stringify(shown);
      fill(box, ...draw(shown));
    });
    return box;
  }

  /**
   * @param {() => string[][]} choices Each with its value and its words.
   * @param {() => string} chosen
   * @param {(value: string) => void} choose
   */
  select(choices, chosen, choose) {
    const select = el("select");
    this.#paint(() => {
      if (select !== document.activeElement) fill(select, ...choices().map(([value, words]) => el("option", { value, selected: value === chosen() }, words)));
    });
    select.addEventListener("change", () => choose(select.value));
    return select;
  }

  /**
   * @param {string} words
   * @param {boolean} checked
   * @param {Fixed} fixed
   * @param {(checked: boolean) => void} set
   */
  tick(words, checked, fixed, set) {
    const box = el("input", { type: "checkbox", checked, disabled: fixed === "now" });
    box.addEventListener("change", () => (set(box.checked), box.isConnected && this.editor.changed()));
    return el("label", { class: "tick" }, box, el("bdi", {}, words));
  }

  /**
   * A section's common keys, with the rest folded away.
   * @param {Record<string, any>} holder
   * @param {Rule} section
   * @param {string} path
   * @param {Fixed} fixed
   */
  commonFirst(holder, section, path, fixed, more = "More") {
    const keys = Object.keys(section.properties);
    const common = keys.filter((key) => COMMON.has(key) || section.required?.includes(key));
    const leading = (/** @type {string} */ key) => Number(key === "attention" || ("key" in holder && (key === "name" || key === "text"))) - Number(key === "show_if");
    common.sort((a, b) => leading(b) - leading(a));
    const [first, rest] = common.length ? [common, keys.filter((key) => !common.includes(key))] : [keys, []];
    const folded = fold(more, path, this.some(holder, section, rest, path, fixed));
    return el("div", { class: "grid" }, ...this.some(holder, section, first, path, fixed), folded);
  }

  /**
   * The field that the schema alone calls for.
   * @param {Spot} spot
   * @returns {HTMLElement}
   */
  plain(spot) {
    const { rule } = spot;
    const entry = rule.type === "array" ? this.schema.resolve(rule.items) : {};
    if (rule.properties) return this.#section(spot);
    if (rule.type === "object") return this.#pairs(spot);
    if (entry.properties || entry.discriminator || entry.maxLength > LONG) return this.#list(spot, entry);
    if (entry.enum) return this.#ticks(spot, entry.enum);
    return this.labelled(spot, this.#control(spot, entry));
  }

  /**
   * @param {Spot} spot
   * @param {Rule} entry
   */
  #control({ holder, key, rule }, entry) {
    const value = holder[key];
    /** @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control @param {() => string} shown @param {(typed: string) => any} read */
    const bind = (control, shown, read) => {
      const show = () => control !== document.activeElement && control.value !== shown() && (control.value = shown());
      this.#paint(show);
      control.addEventListener("blur", show);
      control.addEventListener("input", () => {
        holder[key] = read(control.value);
        if (rule.retype) rule.retype();
        else this.editor.changed();
      });
      return control;
    };
    if (rule.type === "boolean") {
      const box = el("input", { type: "checkbox", checked: Boolean(value) });
      return bind(box, () => "on", () => box.checked);
    }
    if (rule.enum) {
      const values = [...(rule.nullable ? [null] : []), ...rule.enum];
      const options = values.map((one, index) => el("option", { value: index }, one === null ? "Default" : nameOf(String(one))));
      return bind(el("select", {}, ...options), () => String(values.indexOf(holder[key])), (index) => values[Number(index)]);
    }
    if (rule.type === "integer" || rule.type === "number") {
      const input = el("input", { inputmode: rule.minimum >= 0 ? "decimal" : "text", placeholder: rule.default ?? undefined });
      return bind(input, () => String(holder[key] ?? ""), (typed) => typed.trim() || null);
    }
    if (rule.type === "string") {
      const rows = Math.min(12, Math.max(2, Math.ceil(String(value).length / 45)));
      const text = rule.maxLength > LONG ? el("textarea", { rows, dir: "auto" }) : el("input", { dir: "auto" });
      const named = (key === "name" || key === "text") && "key" in holder;
      return bind(text, () => (named && !unnamed(holder) ? shownName(holder) : (holder[key] ?? "")), (typed) => (typed || !rule.nullable ? typed : null));
    }
    if (entry.type === "string") return bind(el("textarea", { rows: 2, placeholder: "One per line" }), () => (holder[key] ?? []).join("\n"), linesOf);
    if (entry.items?.type === "string" && !value.flat().join("").includes(",")) {
      const lists = el("textarea", { rows: 3, placeholder: "One per line, with commas between its ids" });
      const parts = (/** @type {string} */ line) => linesOf(line.replaceAll(",", "\n"));
      return bind(lists, () => holder[key].map((/** @type {string[]} */ ids) => ids.join(", ")).join("\n"), (typed) => linesOf(typed).map(parts));
    }
    const written = () => (typeof holder[key] === "string" ? holder[key] : JSON.stringify(holder[key]));
    return bind(el("textarea", { rows: 2, class: "editor", placeholder: "As JSON" }), written, (typed) => {
      try {
        return JSON.parse(typed || "null");
      } catch {
        return typed;
      }
    });
  }

  /**
   * @param {Spot} spot
   * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
   */
  labelled({ key, path, label, rule, fixed, name }, control) {
    const tick = control.type === "checkbox";
    const wide = tick || control instanceof HTMLTextAreaElement || (rule.maxLength > 200 && !/^name$|_label$/.test(String(key)));
    control.id = `field-${path}`;
    control.disabled = fixed === "now";
    control.setAttribute("aria-describedby", `hint-${path} fault-${path}`);
    const caption = el("div", { class: "caption" }, tick && control, el("label", { for: control.id }, label), lock(fixed));
    const picker = key === "instructions" && control instanceof HTMLTextAreaElement && this.editor.imagePicker(control);
    const hint = el("p", { id: `hint-${path}`, class: "hint" }, hintOf(rule.description, name));
    return el("div", { class: `field${wide ? " wide" : ""}`, "data-path": path }, caption, !tick && control, faultLine(path), hint, picker);
  }

  /**
   * @param {Spot} spot
   * @param {...(HTMLElement | false | null)} children
   */
  group({ path, label, rule, fixed, name }, ...children) {
    const legend = el("legend", { class: "caption" }, label, !rule.properties && lock(fixed));
    const hint = el("p", { class: "hint" }, hintOf(rule.description, name));
    return el("fieldset", { class: "group wide", "data-path": path }, legend, hint, faultLine(path), ...children);
  }

  /** @param {Spot} spot */
  #section(spot) {
    const { holder, key, path, rule, fixed } = spot;
    const inside = holder[key] && el("div", { class: "grid inset" }, ...this.some(holder[key], rule, Object.keys(rule.properties), path, fixed));
    if (!rule.nullable) return this.group(spot, inside);
    const box = el("input", { type: "checkbox", checked: Boolean(inside) });
    box.addEventListener("change", () => {
      holder[key] = box.checked ? (switchedOff.get(holder)?.[key] ?? this.schema.section(rule)) : switchOff(holder, key);
      this.editor.rearranged(path);
    });
    const field = this.labelled(spot, box);
    if (inside) field.append(inside);
    return field;
  }

  /**
   * @param {Spot} spot
   * @param {Rule} entry
   */
  #list(spot, entry) {
    const { holder, key, path, fixed } = spot;
    /** @type {any[]} */
    const list = (holder[key] ??= []);
    const word = entryOf(String(key), spot.name);
    // The codebook of a round that has opened can still gain labels and optional questions.
    const grows = fixed === "now" && path.includes(".settings.") && Boolean(this.schema.variant(entry, null).properties?.key);
    const rows = list.map((value, index) => {
      const [at, name] = [`${path}[${index}]`, `${word} ${index + 1}`];
      const own = this.editor.frozen.has(value) ? "now" : grows ? "later" : fixed;
      const body = typeof value === "string"
        ? this.plain({ holder: list, key: index, path: `${at}.text`, label: nameOf(name), rule: entry, fixed })
        : this.commonFirst(value, this.#typed(list, index, entry, at), at, own);
      const moved = (/** @type {number} */ to) => this.editor.rearranged(to < 0 ? `${path}+` : `${path}[${to}]`);
      const tools = (grows ? own : fixed) !== "now" && el("div", { class: "tools" }, ...entryTools(list, index, name, moved));
      const title = entry.properties?.expected && el("h3", {}, nameOf(name));
      return el("div", { class: "entry", role: "group", "aria-label": nameOf(name), "data-path": at }, title, faultLine(at), body, tools);
    });
    const add = button({ class: "button small", "data-path": `${path}+` }, () => {
      const blank = this.schema.blank(entry);
      if (grows && blank.required) blank.required = false;
      this.editor.rearranged(`${path}[${list.push(blank) - 1}]`);
    }, `Add ${word}`);
    return this.group(grows ? { ...spot, fixed: "free" } : spot, ...rows, (grows || fixed !== "now") && add);
  }

  /**
   * An entry's section. Where it has a type to choose, choosing another keeps the keys that both have.
   * @param {any[]} list
   * @param {number} index
   * @param {Rule} entry
   * @param {string} path
   */
  #typed(list, index, entry, path) {
    const [value, section] = [list[index], this.schema.variant(entry, list[index])];
    if (!entry.discriminator) return section;
    const { mapping, propertyName } = entry.discriminator;
    const retype = () => {
      const variant = this.schema.variant(entry, value);
      this.schema.refit(value, variant);
      for (const option of value.options ?? []) this.schema.refit(option, this.schema.resolve(variant.properties.options.items));
      this.editor.rearranged(`${path}.${propertyName}`);
    };
    const choice = { type: "string", enum: Object.keys(mapping), description: section.properties[propertyName].description, retype };
    return { ...section, properties: { ...section.properties, [propertyName]: choice } };
  }

  /**
   * @param {Spot} spot
   * @param {string[]} values
   */
  #ticks(spot, values) {
    const { holder, key, fixed } = spot;
    return this.group(spot, ...values.map((value) => this.tick(nameOf(value), holder[key].includes(value), fixed, (on) => {
      holder[key] = values.filter((one) => (one === value ? on : holder[key].includes(one)));
    })));
  }

  /** Names that the researcher chooses, each with a value. @param {Spot} spot */
  #pairs(spot) {
    const { holder, key, rule, fixed } = spot;
    const { type } = this.schema.resolve(rule.additionalProperties ?? true);
    const [pairs, rows] = [Object.entries(holder[key] ?? {}), el("div", { class: "stack tight" })];
    const draw = (/** @type {[string, any]} */ pair) => {
      const shown = [pair[1]].flat().map((one) => (typeof one === "string" ? one : JSON.stringify(one))).join("\n");
      const disabled = fixed === "now";
      const name = el("input", { value: pair[0], "aria-label": `${spot.label}: name`, placeholder: key === "counts" ? "Value" : "Name", disabled });
      const value = el("textarea", { rows: 1, "aria-label": `${spot.label}: value`, placeholder: type === "integer" ? "Number" : "Values, one per line", disabled }, shown);
      const row = el("div", { class: "pair" }, name, value);
      row.addEventListener("input", ({ target }) => {
        const lines = linesOf(value.value);
        if (target === name) pair[0] = name.value.trim();
        else pair[1] = type === "array" || lines.length > 1 ? lines : (lines[0] ?? "");
        holder[key] = Object.fromEntries(pairs.filter(([named]) => named));
        this.editor.changed();
      });
      rows.append(row);
      return name;
    };
    pairs.forEach(draw);
    const add = button({ class: "button small" }, () => draw(pairs[pairs.push(["", ""]) - 1]).focus(), "Add a row", unseen(` to ${spot.label}`));
    const hint = pairs.length > 0 && el("p", { class: "hint" }, "Clear a name to remove its row.");
    return this.group(spot, rows, fixed !== "now" && hint, fixed !== "now" && add);
  }
}

/** What a section held when it was switched off, so that a slip loses nothing. @type {WeakMap<object, any>} */
const switchedOff = new WeakMap();

/**
 * @param {any} holder
 * @param {string | number} key
 */
function switchOff(holder, key) {
  switchedOff.set(holder, { ...switchedOff.get(holder), [key]: holder[key] });
  return null;
}

/** @param {string} path */
export function faultLine(path) {
  return el("p", { id: `fault-${path}`, class: "error", hidden: true });
}

/** @param {Fixed} fixed */
export function lock(fixed) {
  const words = fixed === "now" ? "Fixed, since answers depend on it" : "Fixed once the round opens";
  return fixed !== "free" && el("span", { class: "lock", role: "img", "aria-label": words, title: words });
}
