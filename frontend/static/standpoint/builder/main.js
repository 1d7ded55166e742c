/** The builder: holds the document, has the server check and preview each edit, and saves. */

import { button, el, fill } from "../work/dom.js";
import { Answering } from "./answering.js";
import { rememberNames } from "./renaming/definitions.js";
import { examplesOf } from "./renaming/examples.js";
import { fieldAt, markFaults, unfold } from "./faults.js";
import { Fields } from "./fields/fields.js";
import { Before } from "./renaming/history.js";
import { blanks } from "./renaming/keys.js";
import { merge, same } from "./merge.js";
import { card, newRoundPart, roundPart, studyPart } from "./parts.js";
import { Preview } from "./preview.js";
import { follow } from "./renaming/references.js";
import { Schema } from "./fields/schema.js";
import { post } from "./server.js";
import { fieldName, withoutKeys } from "./wording.js";

/** @import { Fault } from "./faults.js" */
/** @typedef {{document: any, revision: string, opened: string[], pages: Record<string, string>}} Stored */
/** @typedef {number | "study" | "add" | "yaml"} Part */

const PAUSE_MS = 350;
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const boot = JSON.parse(byId("boot").textContent ?? "");
const frozen = new WeakSet();
const roundNumber = (/** @type {string} */ path) => Number(path.match(/^rounds\[(\d+)\]/)?.[1]);
const fields = new Fields({
  schema: new Schema(boot.schema), columns: boot.columns, furtherColumns: boot.furtherColumns, frozen, changed, rearranged, imagePicker, ask, reveal,
  study: () => study,
  added: (round) => added[round] ?? "",
  roundAt: (path) => study.rounds[roundNumber(path)],
  values: (column, query) => post(boot.check, { action: "values", column, query }),
});
const preview = new Preview(byId("preview"), (chosen) => ((screen = chosen), check()), answered);
const answering = new Answering(boot.check);
const yaml = el("textarea", { class: "editor", "aria-label": "Study document", rows: 24, wrap: "off", spellcheck: "false" });

/** @type {Stored} */
let stored = boot;
/** @type {any} */
let study;
/** @type {Part} */
let part = stored.document.rounds.length ? 0 : "study";
/** @type {Fault[]} */
let faults = [];
/** What would keep the previewed round from opening. A draft can be saved with these. @type {Fault[]} */
let obstacles = [];
/** By round, the work that saving would add. @type {Record<string, string>} */
let added = Object.create(null);
/** @type {Before} */
let before;
/** The YAML has edits that `study` has not taken in yet. */
let yamlAhead = false;
let [screen, previewed, edits, checks, timer, saving] = ["item", 0, 0, 0, 0, false];

const source = () => (yamlAhead ? yaml.value : JSON.stringify(study));
const unsaved = () => yamlAhead || !same(study, stored.document);
const previewedRound = () => study.rounds[previewed] ?? study.rounds[0];
const answerable = () => boot.owner && !yamlAhead && previewedRound() && !frozen.has(previewedRound()) && examplesOf(previewedRound()).has(screen);

/** @param {any} document */
function adopt(document) {
  study = structuredClone(document);
  yamlAhead = false;
  const asked = stored.opened.length ? stored.document.questionnaire.map((/** @type {any} */ one) => one.key) : [];
  for (const round of study.rounds.filter((/** @type {any} */ one) => stored.opened.includes(one.slug))) {
    frozen.add(round);
    freezeSaved(round.settings, stored.document.rounds.find((/** @type {any} */ one) => one.slug === round.slug)?.settings);
  }
  for (const question of study.questionnaire) if (asked.includes(question.key)) frozen.add(question);
  before = new Before(study);
  rememberNames(stored.document);
  byId("followed").hidden = true;
}

/**
 * An opened round can gain labels and questions, which stay free until they are saved.
 * @param {any} section
 * @param {any} saved
 */
function freezeSaved(section, saved) {
  for (const [name, inner] of Object.entries(section ?? {})) {
    if (!inner || typeof inner !== "object") continue;
    if (!Array.isArray(inner)) freezeSaved(inner, saved?.[name]);
    for (const entry of Array.isArray(inner) ? inner.filter((one) => one?.key) : []) {
      const twin = saved?.[name]?.find((/** @type {any} */ one) => one.key === entry.key);
      if (twin) freezeSaved(entry, (frozen.add(entry), twin));
    }
  }
}

/** Lets everything follow the last edit. What had to be removed for it is named, and can be brought back. */
function settle() {
  const [removed, { text }] = [follow(study, before, frozen), before];
  before = new Before(study);
  const undo = () => (adopt(JSON.parse(text)), rearranged(""));
  fill(byId("followed"), el("span", {}, [...new Set(removed)].join(" ")), button({ class: "button small" }, undo, "Undo"));
  byId("followed").hidden = !removed.length;
}

function changed() {
  settle();
  for (const paint of fields.painters) paint();
  checkSoon();
}

function checkSoon() {
  edits++;
  showState();
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS);
}

/** @param {string} path */
function rearranged(path) {
  const tool = document.activeElement?.getAttribute("data-tool");
  settle();
  draw();
  const place = byId("fields").querySelector(`[data-path="${CSS.escape(path)}"]`);
  const again = [...(place?.querySelectorAll(`[data-tool="${tool}"]:enabled`) ?? [])].at(typeof part === "number" && path === `rounds[${part}]` ? 0 : -1);
  const target = again ?? place?.querySelector(":is(input, select, textarea, button):enabled") ?? place ?? byId("parts").querySelector("[aria-current]");
  /** @type {HTMLElement | null} */ (target)?.focus();
  checkSoon();
}

/**
 * @param {string} path
 * @param {boolean} also
 */
async function ask(path, also) {
  [screen, answering.also] = [answering.screenOf(path) ?? screen, also];
  flip(true);
  await check();
  byId("preview").scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} shown The screen on which the answer was given.
 * @param {any} value
 */
async function answered(shown, value) {
  if (shown !== screen || !answerable()) return;
  const path = `rounds[${previewed}].${screen}.expected`;
  const refusal = await answering.take(study, previewedRound(), screen, value);
  preview.forget();
  flip(false);
  if (!refusal) return rearranged(path);
  await check();
  showFaults([...faults, { field: path, message: refusal }]);
}

/** @param {string} path */
async function reveal(path) {
  const number = roundNumber(path);
  await go(Number.isNaN(number) ? "study" : number);
  focusOn(path);
}

/** @param {string} path */
function focusOn(path) {
  const field = fieldAt(byId("fields"), path);
  unfold(field);
  field?.scrollIntoView({ block: "center" });
  const first = (/** @type {string} */ controls) => /** @type {HTMLElement | null | undefined} */ (field?.querySelector(`:is(${controls}):enabled`));
  (first("input, select, textarea") ?? first("button"))?.focus();
}

/** @param {number} index */
function roundMoved(index) {
  part = index < 0 ? (study.rounds.length ? 0 : "add") : index;
  rearranged(`rounds[${index}]`);
}

function draw() {
  if (typeof part === "number" && part >= study.rounds.length) part = "study";
  if (typeof part === "number") previewed = part;
  fields.painters = [];
  const open = [...document.querySelectorAll("details[open]")].map((fold) => fold.getAttribute("data-fold"));
  const children = typeof part === "number" ? roundPart(fields, study.rounds, part, roundMoved)
    : part === "study" ? studyPart(fields, study)
    : part === "add" ? newRoundPart(fields, study.rounds, roundMoved)
    : [card("The same document as YAML", el("p", { class: "hint" }, "Keys left out have their defaults, and comments are not kept."), yaml, yamlPicker())];
  fill(byId("fields"), el("fieldset", { class: "stack", disabled: !boot.owner }, ...children));
  for (const fold of document.querySelectorAll("details")) fold.open = open.includes(fold.getAttribute("data-fold"));
  drawParts();
  showState();
}

function drawParts() {
  const focused = byId("parts").contains(document.activeElement);
  /** @param {Part} to @param {string} label */
  const chip = (to, label) => button({ class: `chip ${to}`, "aria-current": to === part ? "true" : undefined }, () => go(to), label);
  const rounds = study.rounds.map((/** @type {any} */ round, /** @type {number} */ index) => chip(index, `${index + 1}. ${round.title || round.slug}`));
  fill(byId("parts"), chip("study", "Study"), ...rounds, boot.owner && chip("add", "Add round"), chip("yaml", "YAML"));
  if (focused) /** @type {HTMLElement} */ (byId("parts").querySelector("[aria-current]")).focus();
}

/** The fields and the YAML can take over from each other only while the document can be read. @param {Part} to */
async function go(to) {
  if (to === "yaml" || yamlAhead) {
    const reply = await check({ yaml: "1" });
    if (!reply.document) return showFaults(reply.faults, "Put this right first.");
    if (yamlAhead) return;
    if (to === "yaml") yaml.value = reply.yaml;
  }
  [part, screen] = [to, "item"];
  draw();
  showFaults(faults);
  check();
}

async function check(more = {}) {
  clearTimeout(timer);
  const [edit, number] = [edits, ++checks];
  const reply = await post(boot.check, { action: "check", document: source(), round: previewedRound()?.slug ?? "", screen, ...more });
  if (edit !== edits || number !== checks) return reply;
  if (yamlAhead && reply.document) (adopt(reply.document), drawParts());
  const stale = { notes: [reply.unreached ? "The preview is out of date." : "The preview catches up once the marked faults are put right."] };
  preview.show(reply.preview ?? stale, answerable() ? answering.prompt : undefined);
  obstacles = reply.obstacles ?? [];
  added = Object.assign(Object.create(null), reply.added);
  for (const paint of fields.painters) paint();
  showFaults(reply.faults ?? []);
  return reply;
}

/**
 * @param {Fault[]} found
 * @param {string} [heading] With one, all faults are listed and the list takes the focus.
 */
function showFaults(found, heading) {
  faults = found;
  const elsewhere = markFaults(byId("fields"), [...faults, ...obstacles]);
  const lines = (heading ? faults : elsewhere).map(({ field, message }) => {
    const [round, name] = [roundNumber(field) + 1, fieldName(field)];
    const words = `Go to ${name ? `“${name}”` : "it"}${round ? ` in round ${round}` : ""}`;
    const place = part === "yaml" ? el("code", {}, field) : button({ class: "button small" }, () => reveal(field), words);
    return el("p", { class: "row" }, el("span", {}, withoutKeys(message)), field && place);
  });
  tell(heading, ...lines);
  showState();
}

/**
 * @param {string | undefined} heading
 * @param {...HTMLElement} lines
 */
function tell(heading, ...lines) {
  const box = byId("faults");
  fill(box, heading && el("strong", {}, heading), ...lines);
  box.hidden = !lines.length;
  if (heading) (flip(false), box.focus());
}

function showState() {
  const total = faults.length + obstacles.length;
  const count = total === 1 ? "1 fault" : `${total} faults`;
  const [edited, saved] = total ? [`Unsaved, with ${count}`, `Saved, with ${count} to put right before opening`] : ["Unsaved edits", "Saved"];
  const words = !boot.owner ? "Only owners can edit" : saving ? "Saving…" : unsaved() ? edited : saved;
  if (byId("state").textContent !== words) byId("state").textContent = words;
  const page = stored.pages[previewedRound()?.slug];
  Object.assign(byId("onward"), { hidden: !page || unsaved(), href: page });
}

async function save() {
  if (saving || !boot.owner) return;
  // The server cannot tell a blank's stand-in key from one that was meant.
  const blank = yamlAhead ? [] : blanks(study).map((field) => ({ field, message: "Fill this in, or remove it." }));
  clearTimeout(timer);
  if (blank.length) return (checks++, showFaults(blank, "Nothing was saved."));
  [saving, checks] = [true, checks + 1];
  showState();
  const edit = edits;
  const reply = await post(location.pathname, { action: "save", document: source(), revision: stored.revision });
  saving = false;
  if (reply.theirs) return offerMerge(reply.theirs);
  if (reply.faults) return showFaults(reply.faults, "Nothing was saved.");
  stored = reply.stored;
  // What was typed while the request was under way stays unsaved.
  if (edit === edits) {
    const focused = document.activeElement?.id;
    adopt(stored.document);
    draw();
    if (focused) document.getElementById(focused)?.focus();
  }
  showFaults([]);
  check();
}

/** @param {Stored} theirs */
async function offerMerge(theirs) {
  if (yamlAhead) await check();
  /** @type {string[]} */
  const clashes = [];
  const merged = () => merge(stored.document, study, theirs.document, clashes);
  merged();
  const take = (/** @type {any} */ document) => {
    stored = theirs;
    adopt(JSON.parse(JSON.stringify(document)));
    go(part);
    byId("save").focus();
  };
  const words = clashes.length ? `You both changed ${clashes.join("; ")}. Combining keeps your version there.` : "You changed different things, so both can be kept.";
  const choices = [button({ class: "button small primary" }, () => take(merged()), "Combine, then review"), button({ class: "button small" }, () => take(theirs.document), "Drop my edits")];
  tell("Someone else has saved since you began. Nothing of yours is saved yet.", el("p", {}, words), el("div", { class: "row" }, ...choices));
  showState();
}

/**
 * @param {string} label
 * @param {string} accept
 * @param {(file: File) => Promise<void>} use
 */
function picker(label, accept, use) {
  const input = el("input", { type: "file", accept, class: "visually-hidden" });
  input.addEventListener("change", async () => {
    if (input.files?.length) await use(input.files[0]);
    input.value = "";
  });
  return el("label", { class: "button small picker" }, label, input);
}

/** @param {HTMLTextAreaElement} text */
function imagePicker(text) {
  const fault = el("p", { class: "error", role: "alert", hidden: true });
  const choose = picker("Insert an image", "image/png,image/jpeg,image/gif,image/webp", async (file) => {
    const reply = await post(location.pathname, { action: "image", file });
    Object.assign(fault, { hidden: !reply.faults, textContent: reply.faults?.[0].message ?? "" });
    if (reply.faults) return;
    text.setRangeText(`\n\n${reply.markdown}\n\n`, text.selectionEnd, text.selectionEnd, "end");
    text.focus();
    text.dispatchEvent(new Event("input"));
  });
  return el("div", { class: "row" }, choose, fault);
}

function yamlPicker() {
  return picker("Replace with a file", ".yaml,.yml,.json", async (file) => {
    yaml.value = await file.text();
    yaml.dispatchEvent(new Event("input"));
  });
}

/** On a narrow screen the preview takes the place of the fields. @param {boolean} previewing */
function flip(previewing) {
  byId("builder").classList.toggle("previewing", previewing);
  byId("flip").setAttribute("aria-pressed", String(previewing));
}

// The preview follows the field that is being edited.
byId("fields").addEventListener("focusin", ({ target }) => {
  const path = /** @type {Element} */ (target).closest("[data-path]")?.getAttribute("data-path") ?? "";
  const [key, index] = path.replace(/^rounds\[\d+\]\.?/, "").split(/[.[\]+]/);
  const arm = key === "conditions" && previewedRound().conditions[index];
  const example = answering.screenOf(path);
  const wanted = example ?? (arm ? `instructions:${arm.key}` : ({ debriefing: "farewell", settings: "item", title: "instructions" }[key] ?? key));
  const follows = example || /^(warning|consent|questionnaire|instructions|training|quiz|item$|farewell)/.test(wanted);
  if (follows && wanted !== screen) (([screen, answering.also] = [wanted, false]), checkSoon());
});
yaml.addEventListener("input", () => ((yamlAhead = true), checkSoon()));
byId("flip").addEventListener("click", () => flip(!byId("builder").matches(".previewing")));
document.getElementById("save")?.addEventListener("click", save);
addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) (event.preventDefault(), save());
});
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());

/** Other pages link to a field as `#recruitment.pay`, `#rounds.SLUG.instructions` or `#rounds[0].quota`. */
function begin() {
  const slugs = study.rounds.map((/** @type {any} */ round) => round.slug);
  const given = location.hash.slice(1).replace(/%5B/gi, "[").replace(/%5D/gi, "]");
  const path = given.replace(/^rounds\.([^.]+)/, (_, slug) => `rounds[${slugs.indexOf(slug)}]`);
  if (roundNumber(path) < slugs.length) part = roundNumber(path);
  else if (!path.startsWith("rounds") && Object.hasOwn(study, path.split(/[.[]/)[0])) part = "study";
  draw();
  if (!/^rounds\[-?\d+\]$/.test(path)) focusOn(path);
}

adopt(stored.document);
begin();
check();
