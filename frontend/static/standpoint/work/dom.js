/** Building elements. Strings become text nodes, never markup, everywhere but in `prose`. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes] False and undefined are left out.
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

/** @param {string} words For screen readers only. */
export function unseen(words) {
  return el("span", { class: "visually-hidden" }, words);
}

/** @param {string} html Markdown that the server has rendered and sanitised. */
export function prose(html) {
  const element = el("div", { class: "prose", dir: "auto" });
  element.innerHTML = html;
  return element;
}

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18";
const ICONS = {
  favor: `${RING}M8 12h8M12 8v8`,
  against: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8 12h8",
  neutral: RING,
  help: `${RING}M9.6 9.6a2.4 2.4 0 1 1 3.6 2.1c-.8.4-1.2.9-1.2 1.6M12 16.5v.1`,
  wait: `${RING}M12 7.5V12l3 2`,
  alert: `${RING}M12 7.5V13M12 16.4v.1`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  back: "M14.5 6l-6 6 6 6",
  forward: "M9.5 6l6 6-6 6",
  up: "M12 19V5M6 11l6-6 6 6",
  pause: "M9 6v12M15 6v12",
  blur: "M3 12s3.3-6 9-6s9 6 9 6s-3.3 6-9 6s-9-6-9-6M12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 1 0 0-5M5 4l14 16",
  menu: "M5 7h14M5 12h14M5 17h14",
  down: "M12 5v14M6 13l6 6 6-6",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", name === "back" || name === "forward" ? "icon onward" : "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/** @type {Record<string, string>} */
const KEY_CAPS = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Backspace: "⌫",
  Enter: "↵",
  Escape: "Esc",
  Shift: "⇧",
};

/** @param {string} key */
export function keyCap(key) {
  return el("kbd", {}, KEY_CAPS[key] ?? key.toUpperCase());
}

/**
 * A button that shows its key, if it has one. Binding that key is up to the view.
 * @param {Record<string, string | undefined> & {key?: string}} attributes
 * @param {() => void} action
 * @param {...Child} children
 */
export function button({ key, ...attributes }, action, ...children) {
  const cap = key ? keyCap(key) : null;
  cap?.setAttribute("aria-hidden", "true");
  const shortcut = { "aria-keyshortcuts": key || undefined };
  const element = el("button", { type: "button", class: "button", ...shortcut, ...attributes }, ...children, cap);
  element.addEventListener("click", () => action());
  return element;
}

/**
 * @param {Element} element
 * @param {boolean} pressed
 */
export function setPressed(element, pressed) {
  element.setAttribute("aria-pressed", String(pressed));
}
