/** The question, and the text that it asks about. */

import { el } from "./dom.js";
import { importModule } from "./modules.js";
import { directionOf, optionName, t, weave } from "./strings.js";

/** @import { Assignment, Boot, Item, Round } from "./types.js" */

const LONG_TEXT = 320;

/** @type {typeof import("./context.js") | undefined} */
let context;

/** @param {Round} round */
export async function loadContext({ context_module: address }) {
  if (!address) return;
  context = await importModule(address);
  await context?.styled();
  document.documentElement.dataset.context = "";
}

/**
 * @param {Boot} boot
 * @param {import("./delivery/session.js").Session} session
 */
export function fetchImages(boot, session) {
  context?.follow(boot, session);
}

/**
 * An item's words between the columns that the round shows and its image.
 * @param {Assignment} assignment
 * @param {Item} item
 * @param {...import("./dom.js").Child} words
 */
export function inContext(assignment, item, ...words) {
  return [context?.columnsOf(item), ...words, context?.pictureOf(assignment, item)];
}

/** Nobody may judge an image that they have not seen. If there is one on screen, it is pointed out. */
export function awaitsImage() {
  const missing = document.querySelector('.picture:not([data-state="shown"])');
  missing?.classList.add("awaited");
  missing?.scrollIntoView({ block: "nearest" });
  return Boolean(missing);
}

/** @param {...(Node | string)} words */
export function questionHeading(...words) {
  return el("h1", { id: "question", class: "question", dir: "auto" }, ...words);
}

/**
 * @param {Assignment} assignment
 * @param {{target: string, question: string}} settings
 */
export function stanceHeading(assignment, settings) {
  const target = assignment.items[0].target || settings.target;
  const phrase = settings.question || t(target ? "stanceQuestion" : "stanceQuestionBare");
  const name = () => el("bdi", { class: "target" }, target);
  // A question in the researcher's own words may not name a target that changes from item to item.
  const unnamed = assignment.items[0].target && !phrase.includes("{target}");
  return questionHeading(...weave(phrase, { target: name }), ...(unnamed ? [" ", name()] : []));
}

/**
 * The panel with the text, under its thread if it has one. Its size does not depend on a text that fits,
 * so the choices do not move.
 * @param {Assignment} assignment
 * @param {HTMLElement} [text] The kind's own rendering of the text.
 */
export function readingPanel(assignment, text = el("p", {}, assignment.items[0].text)) {
  const { items: [item], thread = [], suggestion } = assignment;
  text.id = "text";
  text.dir = directionOf(item.text);
  text.classList.add("text");
  const long = item.text.length + (item.text2?.length ?? 0) > LONG_TEXT;
  text.classList.toggle("long", long);
  const second = item.text2 && el("p", { class: long ? "text long second" : "text second", dir: directionOf(item.text2) }, item.text2);
  const posts = thread.map((post) => el("li", { dir: directionOf(post.text) }, ...inContext(assignment, post, post.text)));
  const eyebrow = posts.length ? t("reply") : item.topic;
  const hint =
    suggestion &&
    el("p", { id: "suggestion", class: "aim" }, ...weave(t("suggestion"), { label: () => el("bdi", {}, optionName({ key: suggestion.label, name: suggestion.name })) }));
  const described = hint ? `${text.id} ${hint.id}` : text.id;
  const focus = { tabindex: 0, "data-focus": true, "aria-labelledby": "question", "aria-describedby": described };
  return el(
    "section",
    // A browser's translation would change the very words that are being judged.
    { class: "reading", translate: "no", ...focus },
    el(
      "div",
      {},
      posts.length > 0 && el("ol", { class: "thread", "aria-label": t("thread") }, ...posts),
      el("div", { class: "post" }, eyebrow && el("p", { class: "eyebrow" }, el("bdi", {}, eyebrow)), ...inContext(assignment, item, text, second)),
      hint,
    ),
  );
}

/** Lets an item that does not fit its panel take the page. */
export function unfoldText() {
  const panel = document.querySelector(".reading");
  if (panel && panel.scrollHeight > panel.clientHeight + 1) panel.classList.add("unfolded");
  if (panel && panel.clientHeight > innerHeight) panel.classList.add("tall");
}

/** @param {HTMLElement} view Scrolls past a long thread to the reply that is asked about. */
export function revealText(view) {
  unfoldText();
  view.querySelector(".thread + .post")?.scrollIntoView({ block: "nearest" });
}
