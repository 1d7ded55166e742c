/** A round's language, and its own words for strings, which are picked from a list. */

import { button, el, fill, icon } from "../../work/dom.js";
import { catalogueOf, SHIPPED } from "../languages.js";

/** @import { Fields, Maker, Spot } from "./fields.js" */
/** @import { Catalogue, Forms, Listed } from "../languages.js" */

const ANOTHER = "another";
const UNREACHED = "The list of strings could not be fetched. Try again.";

/** @param {Forms} forms */
const usual = (forms) => (typeof forms === "string" ? forms : forms.other);

/** @type {Maker} */
export function languageField(fields, spot) {
  const { holder, path } = spot;
  const shipped = () => SHIPPED.find(({ code }) => code === holder.language);
  const tag = el("input", { value: holder.language, placeholder: "pt-BR", spellcheck: "false", autocapitalize: "off" });
  const typed = el("label", { class: "field", hidden: Boolean(shipped()) }, el("span", { class: "caption" }, "Language tag"), tag);
  const origin = el("p", { class: "notice", role: "status" });

  async function explain() {
    const { language } = holder;
    const words = (shipped() ?? (language && (await catalogueOf(language))))?.origin ?? "";
    if (language === holder.language) Object.assign(origin, { textContent: words, hidden: !words });
  }
  /** @param {string} language */
  function set(language) {
    holder.language = language;
    fields.editor.changed();
  }

  const choices = () => [...SHIPPED.map(({ code, name }) => [code, name]), [ANOTHER, "Another language or region…"]];
  const select = fields.select(choices, () => (typed.hidden ? holder.language : ANOTHER), (code) => {
    typed.hidden = code !== ANOTHER;
    if (typed.hidden) set(code);
    tag.value = holder.language;
    explain();
  });
  tag.addEventListener("input", () => ((origin.hidden = true), set(tag.value.trim())));
  tag.addEventListener("change", explain);
  tag.setAttribute("aria-describedby", `fault-${path}`);
  origin.hidden = true;
  explain();
  const field = fields.labelled(spot, select);
  field.classList.add("wide");
  select.after(typed);
  field.append(el("div", { class: "live" }, origin));
  return field;
}

/** @type {Maker} */
export function stringsField(fields, spot) {
  const { holder } = spot;
  const search = el("input", { type: "search", "aria-label": "Find a string to reword", placeholder: "Find a string to reword" });
  const [found, rows] = [el("div", { class: "strings" }), el("div", { class: "stack tight" })];

  /** @param {string} [added] */
  async function showRows(added) {
    const catalogue = Object.keys(holder.strings).length ? await catalogueOf(holder.language) : null;
    /** @param {string} name */
    const remove = (name) => {
      delete holder.strings[name];
      fields.editor.changed();
      showRows();
      search.focus();
    };
    fill(rows, ...Object.keys(holder.strings).map((name) => rewording(fields, spot, name, catalogue, () => remove(name))));
    if (added) rows.lastElementChild?.querySelector("textarea")?.select();
  }

  async function showFound() {
    const catalogue = await catalogueOf(holder.language);
    const wanted = search.value.toLowerCase().split(/\s+/);
    const matches = (catalogue?.strings ?? []).filter(({ name, english, words }) => {
      const text = [name, usual(english), usual(words)].join(" ").toLowerCase();
      return !(name in holder.strings) && wanted.every((word) => text.includes(word));
    });
    const none = el("p", { class: "hint", role: "status" }, catalogue ? "No string has these words." : UNREACHED);
    fill(found, ...matches.map((one) => offer(one, () => catalogue && add(one, catalogue))), !matches.length && none);
  }

  /**
   * @param {Listed} string
   * @param {Catalogue} catalogue
   */
  function add({ name, words }, { forms }) {
    const plural = (/** @type {Record<string, string>} */ given) => Object.keys(forms).map((form) => [form, given[form] ?? given.other]);
    holder.strings[name] = typeof words === "string" ? words : Object.fromEntries(plural(words));
    search.value = "";
    fill(found);
    fields.editor.changed();
    showRows(name);
  }

  for (const event of ["click", "input"]) search.addEventListener(event, showFound);
  let language = holder.language;
  fields.painters.push(() => {
    if (language === holder.language) return;
    language = holder.language;
    fill(found);
    showRows();
  });
  showRows();
  return fields.group(spot, rows, search, found);
}

/**
 * @param {Listed} string
 * @param {() => void} pick
 */
function offer({ group, english, words }, pick) {
  const about = usual(english) === usual(words) ? group : `${group}: ${usual(english)}`;
  return button({ class: undefined }, pick, el("bdi", {}, usual(words)), el("span", { class: "hint" }, about));
}

/**
 * @param {Fields} fields
 * @param {Spot} spot
 * @param {string} name
 * @param {Catalogue | null} catalogue
 * @param {() => void} remove
 */
function rewording({ editor }, { holder: { strings, language } }, name, catalogue, remove) {
  const title = usual(catalogue?.strings.find((one) => one.name === name)?.english ?? name);
  /** @param {any} holder @param {string} key @param {string} label */
  const box = (holder, key, label) => {
    const text = el("textarea", { rows: Math.ceil(title.length / 60), dir: "auto", lang: language, "aria-label": label }, holder[key]);
    text.addEventListener("input", () => {
      // A form that is left empty, as after a change of language, takes the words of “other”.
      if (text.value || holder === strings || key === "other") holder[key] = text.value;
      else delete holder[key];
      editor.changed();
    });
    return text;
  };
  const forms = typeof strings[name] === "string" ? [] : [...new Set([...Object.keys(catalogue?.forms ?? {}), ...Object.keys(strings[name])])];
  const boxes = forms.flatMap((form) => {
    const counts = catalogue?.forms[form];
    const label = counts?.length ? `For ${counts.join(", ")}${counts.length > 2 ? " …" : ""} (${form})` : `Plural form “${form}”`;
    return [el("p", { class: "hint", "aria-hidden": "true" }, label), box(strings[name], form, label)];
  });
  const tool = button({ class: "button quiet tool", "aria-label": `Remove the rewording of “${title}”`, title: "Remove this rewording" }, remove, icon("close"));
  const head = el("div", { class: "row spread" }, el("p", {}, title, " ", el("code", { class: "hint" }, name)), tool);
  return el("div", { class: "entry rewording stack tight", role: "group", "aria-label": name }, head, ...(forms.length ? boxes : [box(strings, name, title)]));
}
