/** What stands beside an item's text: the columns that the round shows, and its image. Loaded only where there are any. */

import { button, el, fill, icon } from "./dom.js";
import { loadStyles } from "./modules.js";
import { t } from "./strings.js";

/** @import { Assignment, Boot, ContextLine, ImageFile, Item } from "./types.js" */
/** @import { Session } from "./delivery/session.js" */
/** @typedef {{address?: string, loading: Promise<string>}} Fetched */

const TIMEOUT_MS = 60_000;
const RETRY_MS = 5000;
const MOST_KEPT = 80;

/** By code, with the last used at the end. @type {Map<string, Fetched>} */
const fetched = new Map();
/** @type {{boot: Boot, token: string}} */
let visit;
/** Images that are not yet on screen come one by one, and leave the connections to answers. @type {Promise<unknown>} */
let ahead = Promise.resolve();

export const styled = () => loadStyles(new URL("context.css", import.meta.url).pathname);

/**
 * Fetches the images of the units in hand.
 * @param {Boot} boot
 * @param {Session} session
 */
export function follow(boot, { token, fresh }) {
  if (visit?.token !== token) [...fetched.keys()].forEach(forget);
  visit = { boot, token };
  for (const { id, items, thread = [] } of fresh) {
    for (const { image } of [...items, ...thread]) {
      if (image && !fetched.has(image.code)) ahead = ahead.then(() => imageOf(id, image).loading).catch(() => {});
    }
  }
}

/** @param {string} code */
function forget(code) {
  URL.revokeObjectURL(fetched.get(code)?.address ?? "");
  fetched.delete(code);
}

/**
 * An `img` could not send the token, which must stay out of addresses.
 * @param {number} assignment
 * @param {string} code
 */
async function download(assignment, code) {
  const { boot, token } = visit;
  const address = boot.images ? boot.images + code : `${boot.api}work/assignments/${assignment}/images/${code}`;
  const headers = boot.images ? undefined : { Authorization: `Bearer ${token}` };
  const response = await fetch(address, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(response.statusText);
  return URL.createObjectURL(await response.blob());
}

/**
 * @param {number} assignment
 * @param {ImageFile} image
 */
function imageOf(assignment, { code }) {
  let entry = fetched.get(code);
  if (!entry) {
    /** @type {Fetched} */
    const fresh = (entry = { loading: download(assignment, code) });
    fresh.loading.then((address) => (fresh.address = address), () => fetched.get(code) === fresh && forget(code));
  }
  fetched.delete(code);
  fetched.set(code, entry);
  [...fetched.keys()].slice(0, -MOST_KEPT).forEach(forget);
  return entry;
}

/** @param {Item} item */
export function columnsOf({ context }) {
  const lines = context?.map((line) => el("div", {}, el("dt", {}, el("bdi", {}, line.name)), el("dd", {}, cellOf(line))));
  return lines && el("dl", { class: "context" }, ...lines);
}

/** @param {ContextLine} line */
function cellOf({ value, link }) {
  if (!link) return el("bdi", {}, value);
  // The page's own address lets people into the study, so the other site must not learn it.
  const apart = { target: "_blank", rel: "noopener noreferrer" };
  const anchor = el("a", { href: value, dir: "ltr", ...apart }, value.replace(/^https?:\/\//i, ""));
  // Enter goes on confirming the answer.
  anchor.addEventListener("click", (event) => event.detail > 0 && anchor.blur());
  return anchor;
}

/**
 * It has its size before the image arrives, so nothing moves.
 * @param {Pick<Assignment, "id">} assignment
 * @param {Item} item
 */
export function pictureOf({ id }, { image }) {
  if (!image) return undefined;
  const picture = el("img", { alt: t("image"), draggable: "false" });
  // Links stay in use where a practice screen has disabled its buttons.
  const opener = el("a", { href: "#", role: "button", "aria-label": t("imageEnlarge") }, picture);
  const note = el("div", { class: "note", role: "status" });
  const element = el("div", { class: "picture" }, opener, note);
  opener.style.setProperty("--width", String(image.width));
  opener.style.setProperty("--height", String(image.height));
  let timer = 0;

  /** @param {"loading" | "shown" | "failed"} state */
  const turn = (state) => {
    element.dataset.state = state;
    const retry = state === "failed" && button({ class: "button small" }, load, t("imageRetry"));
    fill(note, state !== "shown" && el("p", {}, t(retry ? "imageFailed" : "imageLoading")), retry);
  };
  const failed = () => {
    if (element.dataset.state !== "failed") turn("failed");
    clearTimeout(timer);
    timer = setTimeout(() => element.isConnected && attempt(), RETRY_MS);
  };
  const attempt = () => {
    const { address, loading } = imageOf(id, image);
    if (address) picture.src = address;
    else loading.then((found) => (picture.src = found), failed);
  };
  const load = () => (turn("loading"), attempt());
  picture.addEventListener("load", () => (clearTimeout(timer), turn("shown")));
  picture.addEventListener("error", () => (forget(image.code), failed()));
  opener.addEventListener("click", (event) => {
    event.preventDefault();
    if (event.detail > 0) opener.blur();
    if (!element.closest(".blurred")) enlarge(picture.src);
  });
  opener.addEventListener("keydown", (event) => event.key === " " && (event.preventDefault(), opener.click()));
  load();
  return element;
}

/** @param {string} address Fills the window, and at a further press is shown larger still, to be scrolled. */
function enlarge(address) {
  const zoom = () => {
    const zoomed = view.classList.toggle("zoomed");
    closer.setAttribute("aria-pressed", String(zoomed));
    view.scrollTo((view.scrollWidth - view.clientWidth) / (document.dir === "rtl" ? -2 : 2), 0);
  };
  const view = el("div", { class: "view", tabindex: 0, role: "group", "aria-label": t("image") }, el("img", { src: address, alt: t("image") }));
  const closer = button({ class: "button", "aria-pressed": "false" }, zoom, t("imageZoom"));
  const close = button({ class: "button", autofocus: "" }, () => dialog.close(), icon("close"), t("close"));
  const dialog = el("dialog", { class: "enlarged", "aria-label": t("image") }, el("div", { class: "acts" }, closer, close), view);
  view.addEventListener("click", zoom);
  // No key may answer the unit behind it.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("mousedown", (event) => event.target instanceof HTMLButtonElement && event.preventDefault());
  dialog.addEventListener("click", () => dialog.open && view.focus({ preventScroll: true }));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
