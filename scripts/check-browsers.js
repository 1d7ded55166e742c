/**
 * Fails if the annotator's scripts or style sheets use what the browsers in package.json lack, according to MDN's data.
 * It goes by names and not by types, so a method counts as known if any kind of object has long had one of that name.
 */

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const data = require("@mdn/browser-compat-data");
const OLDEST = require("../package.json").browserslist.map((line) => line.split(" >= "));
const FOLDER = "frontend/static/standpoint";
const SHEETS = readFileSync("studies/screens/static_files.py", "utf8").match(/^SHEETS = .*/m)[0];

/** What older browsers do well without. */
const HARMLESS = new Set([
  "text-size-adjust", // Beside its prefixed form.
  "user-select", // Likewise.
  "text-wrap", // Lines break as usual.
  "-webkit-tap-highlight-color", // The others draw no such highlight.
]);

/** Syntax that has no name to look up, and that spoils a whole file or rule. */
const SYNTAX = {
  js: [
    [/\(\?<[=!]/g, data.javascript.regular_expressions.lookbehind_assertion],
    [/\(\?[ims]*-?[ims]+:/g, data.javascript.regular_expressions.modifier],
    [/\/[dgimsy]*v[dgimsy]*[.,;)]/g, data.javascript.builtins.RegExp.unicodeSets],
    [/\bstatic \{/g, data.javascript.classes.static.initialization_blocks],
    [/" with \{/g, data.javascript.statements.import.import_attributes],
  ],
  css: [
    [/&|^[^@\n{]+\{[^{}]*\{/gm, data.css.selectors.nesting],
    [/@media[^{]*[<>]/g, data.css["at-rules"].media.range_syntax],
    [/\w\(from /g, data.css.types.color.rgb.relative_syntax],
  ],
};

/** The first of the oldest browsers that lacks this feature. */
function lacking(feature) {
  const has = ([browser, oldest]) =>
    [feature.__compat.support[browser] ?? []].flat().some(({ version_added: added, flags, prefix, alternative_name }) => {
      const since = String(added).replace("≤", "");
      return !flags && !prefix && !alternative_name && /^\d/.test(since) && since.localeCompare(oldest, "en", { numeric: true }) <= 0;
    });
  return OLDEST.find((browser) => !has(browser))?.join(" ");
}

/** The features in these parts of the data, down to this depth, by name. */
function byName(parts, depth, found = new Map()) {
  for (const [name, feature] of parts.flatMap(Object.entries)) {
    if (name === "__compat") continue;
    if (feature.__compat) found.set(name, [...(found.get(name) ?? []), feature]);
    if (depth > 1) byName([feature], depth - 1, found);
  }
  return found;
}

const sources = readdirSync(FOLDER, { recursive: true })
  .filter((file) => /\.(js|css)$/.test(file) && (/^(work|kinds|steps)\//.test(file) || SHEETS.includes(`"${file}"`)))
  .map((file) => [file, readFileSync(`${FOLDER}/${file}`, "utf8")])
  .map(([file, text]) => [file, text.replace(/\/\*[^]*?\*\/|^ *\/\/.*/gm, (comment) => comment.replace(/./g, ""))]);
const ownMethods = new Set(sources.flatMap(([, text]) => [...text.matchAll(/^ +(\w+)\(.*\) \{$/gm)].map((hit) => hit[1])));

const { api, css, javascript } = data;
const globals = byName([api, javascript.builtins, api.Window], 1);
const members = byName([api, javascript.builtins], 3);
const functions = byName([css.types], 3);

function* namesInScript(source) {
  for (const { 0: used, 1: owner, 2: member, index } of source.matchAll(/\b([A-Z]\w+)\.(\w+)/g)) {
    const parent = api[owner] ?? javascript.builtins[owner];
    yield [used, index, [parent?.[`${member}_static`] ?? parent?.[member]]];
  }
  for (const { 1: used, index } of source.matchAll(/\.(\w+)\(/g)) {
    if (!ownMethods.has(used)) yield [used, index, [used, `${used}_static`].flatMap((name) => members.get(name) ?? [])];
  }
  for (const { 1: used, index } of source.matchAll(/(?<![.#\w])([A-Z]\w+(?=[.(])|[a-z]+[A-Z]\w+(?=\())/g)) {
    if (!new RegExp(`(class|function|const|import \\{[^}]*) ${used}\\b`).test(source)) yield [used, index, globals.get(used)];
  }
}

function* namesInStyles(source) {
  for (const { 1: property, 2: value, index } of source.matchAll(/[{;]\s*([a-z-]+): ([^;{}]+)(?=[;}])/g)) {
    if (HARMLESS.has(property)) continue;
    yield [property, index + 1, [css.properties[property]]];
    for (const word of value.split(/[\s,]+/)) yield [`${property}: ${word}`, index + 1, [css.properties[property]?.[word]]];
    for (const [, name] of value.matchAll(/([a-z-]+)\(/g)) yield [`${name}()`, index + 1, functions.get(name)];
    for (const [, unit] of value.matchAll(/\d([a-z]+)\b/g)) yield [unit, index + 1, [css.types.length[unit]]];
  }
  for (const { 0: used, 1: name, index } of source.matchAll(/:([a-z][a-z-]+)/g)) yield [used, index, [css.selectors[name]]];
  for (const { 0: used, 1: name, index } of source.matchAll(/@([a-z-]+)/g)) yield [used, index, [css["at-rules"][name]]];
  for (const { 1: name, index } of source.matchAll(/\(([a-z-]+):/g)) yield [name, index, [css["at-rules"].media[name]]];
}

for (const [file, source] of sources) {
  const language = file.split(".").at(-1);
  const written = SYNTAX[language].flatMap(([sign, feature]) => [...source.matchAll(sign)].map((hit) => [hit[0], hit.index, [feature]]));
  for (const [used, index, candidates] of [...written, ...(language === "js" ? namesInScript : namesInStyles)(source)]) {
    const gaps = (candidates ?? []).filter((feature) => feature?.__compat).map(lacking);
    if (!gaps.length || !gaps.every(Boolean)) continue;
    console.error(`${FOLDER}/${file}:${source.slice(0, index).split("\n").length}: ${gaps[0]} lacks “${used.trim()}”.`);
    process.exitCode = 1;
  }
}
