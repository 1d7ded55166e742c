/** The question, and the text that it asks about. */

import { el } from "./dom.js";
import { t, weave } from "./strings.js";

/** @import { Assignment } from "./types.js" */

const LONG_TEXT = 320;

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
 * The panel with the text, under its thread if it has one. Its size does not depend on the text, so the choices
 * never move; a long text scrolls inside it.
 * @param {Assignment} assignment
 * @param {HTMLElement} [text] The kind's own rendering of the text.
 */
export function readingPanel({ items: [item], thread = [], suggestion }, text = el("p", {}, item.text)) {
  text.id = "text";
  text.dir = "auto";
  text.classList.add("text");
  const long = item.text.length + (item.text2?.length ?? 0) > LONG_TEXT;
  text.classList.toggle("long", long);
  const second = item.text2 && el("p", { class: long ? "text long second" : "text second", dir: "auto" }, item.text2);
  const posts = thread.map((post) => el("li", { dir: "auto" }, post.text));
  const eyebrow = posts.length ? t("reply") : item.topic;
  const hint =
    suggestion &&
    el("p", { id: "suggestion", class: "aim" }, ...weave(t("suggestion"), { label: () => el("bdi", {}, suggestion.name) }));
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
      el("div", { class: "post" }, eyebrow && el("p", { class: "eyebrow" }, el("bdi", {}, eyebrow)), text, second),
      hint,
    ),
  );
}

/** @param {HTMLElement} view Scrolls past a long thread to the reply that is asked about. */
export function revealText(view) {
  view.querySelector(".thread + .post")?.scrollIntoView({ block: "nearest" });
}
