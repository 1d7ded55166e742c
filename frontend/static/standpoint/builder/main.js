/** The builder: holds the document, has the server check and preview each edit, and saves. */

import { button, el, fill } from "../work/dom.js";
import { fieldAt, markFaults } from "./faults.js";
import { Fields } from "./fields.js";
import { merge, same } from "./merge.js";
import { card, newRoundPart, roundPart, studyPart } from "./parts.js";
import { Preview } from "./preview.js";
import { Schema } from "./schema.js";
import { post } from "./server.js";
import { plainFault } from "./wording.js";

/** @import { Fault } from "./faults.js" */
/** @typedef {{document: any, revision: string, opened: string[], pages: Record<string, string>}} Stored */
/** @typedef {number | "study" | "add" | "yaml"} Part */

const PAUSE_MS = 350;
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const boot = JSON.parse(byId("boot").textContent ?? "");
const frozen = new WeakSet();
const fields = new Fields({ schema: new Schema(boot.schema), frozen, changed, rearranged, imagePicker });
const preview = new Preview(byId("preview"), (chosen) => ((screen = chosen), check()));
const yaml = el("textarea", { class: "editor", "aria-label": "Study document", rows: 24, wrap: "off", spellcheck: "false" });

/** @type {Stored} */
let stored = boot;
/** @type {any} */
let study;
/** @type {Part} */
let part = stored.document.rounds.length ? 0 : "study";
/** @type {Fault[]} */
let faults = [];
/** The YAML has edits that `study` has not taken in yet. */
let yamlAhead = false;
let [screen, previewed, edits, checks, timer, saving] = ["item", 0, 0, 0, 0, false];

const source = () => (yamlAhead ? yaml.value : JSON.stringify(study));
const unsaved = () => yamlAhead || !same(study, stored.document);
const previewedRound = () => study.rounds[previewed] ?? study.rounds[0];

/** @param {any} document */
function adopt(document) {
  study = structuredClone(document);
  yamlAhead = false;
  const asked = stored.opened.length ? stored.document.questionnaire.map((/** @type {any} */ one) => one.key) : [];
  for (const round of study.rounds) if (stored.opened.includes(round.slug)) frozen.add(round);
  for (const question of study.questionnaire) if (asked.includes(question.key)) frozen.add(question);
}

function changed() {
  edits++;
  showState();
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS);
}

/** @param {string} path */
function rearranged(path) {
  const tool = document.activeElement?.getAttribute("data-tool");
  draw();
  const place = byId("fields").querySelector(`[data-path="${CSS.escape(path)}"]`);
  const again = [...(place?.querySelectorAll(`[data-tool="${tool}"]:enabled`) ?? [])].at(typeof part === "number" && path === `rounds[${part}]` ? 0 : -1);
  const target = again ?? place?.querySelector(":is(input, select, textarea, button):enabled") ?? place ?? byId("parts").querySelector("[aria-current]");
  /** @type {HTMLElement | null} */ (target)?.focus();
  changed();
}

/** @param {number} index */
function roundMoved(index) {
  part = index < 0 ? (study.rounds.length ? 0 : "add") : index;
  rearranged(`rounds[${index}]`);
}

function draw() {
  if (typeof part === "number" && part >= study.rounds.length) part = "study";
  if (typeof part === "number") previewed = part;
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
  preview.show(reply.preview ?? { notes: [reply.unreached ? "The preview is out of date." : "The preview catches up once the marked faults are put right."] });
  showFaults(reply.faults ?? []);
  return reply;
}

/**
 * @param {Fault[]} found
 * @param {string} [heading] With one, all faults are listed and the list takes the focus.
 */
function showFaults(found, heading) {
  faults = found;
  const elsewhere = markFaults(byId("fields"), faults);
  const lines = (heading ? faults : elsewhere).map(({ field, message }) => {
    const round = field.match(/^rounds\[(\d+)\]/)?.[1];
    const visit = async () => {
      await go(round ? Number(round) : "study");
      const line = byId("fields").querySelector(".error:not([hidden])");
      /** @type {HTMLElement | null | undefined} */ (line?.parentElement?.querySelector("input, textarea, select, button"))?.focus();
    };
    const place = part === "yaml" ? el("code", {}, field) : button({ class: "button small" }, visit, round ? `Go to it in round ${Number(round) + 1}` : "Go to it");
    return el("p", { class: "row" }, el("span", {}, plainFault(message)), field && place);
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
  const count = faults.length === 1 ? "1 fault" : `${faults.length} faults`;
  const edited = faults.length ? `Unsaved, with ${count}` : "Unsaved edits";
  const words = !boot.owner ? "Only owners can edit" : saving ? "Saving…" : unsaved() ? edited : "Saved";
  if (byId("state").textContent !== words) byId("state").textContent = words;
  const page = stored.pages[previewedRound()?.slug];
  Object.assign(byId("onward"), { hidden: !page || unsaved(), href: page });
}

async function save() {
  if (saving || !boot.owner) return;
  clearTimeout(timer);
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
  const wanted = arm ? `instructions:${arm.key}` : ({ debriefing: "farewell", settings: "item", title: "instructions" }[key] ?? key);
  const follows = /^(warning|consent|questionnaire|instructions|training|quiz|item$|farewell)/.test(wanted);
  if (follows && wanted !== screen) ((screen = wanted), changed());
});
yaml.addEventListener("input", () => ((yamlAhead = true), changed()));
byId("flip").addEventListener("click", () => flip(!byId("builder").matches(".previewing")));
document.getElementById("save")?.addEventListener("click", save);
addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) (event.preventDefault(), save());
});
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());

/** Other pages link to a field as `#recruitment.pay`, or as `#rounds.SLUG.instructions`. */
function begin() {
  const [first, slug, ...rest] = location.hash.slice(1).split(".");
  const index = first === "rounds" ? study.rounds.findIndex((/** @type {any} */ round) => round.slug === slug) : -1;
  if (index >= 0) part = index;
  else if (Object.hasOwn(study, first) && first !== "rounds") part = "study";
  draw();
  const path = index < 0 ? location.hash.slice(1) : rest.length ? `rounds[${index}].${rest.join(".")}` : "";
  const field = fieldAt(byId("fields"), path);
  for (let fold = field?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  field?.scrollIntoView({ block: "center" });
  /** @type {HTMLElement | null | undefined} */ (field?.querySelector(":is(input, select, textarea):enabled"))?.focus();
}

adopt(stored.document);
begin();
check();
