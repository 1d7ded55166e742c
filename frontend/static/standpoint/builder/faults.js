/** Showing the server's faults at their fields. */

import { withoutKeys } from "./wording.js";

/** @typedef {{field: string, message: string}} Fault */

/**
 * The closest thing on the page to a fault's place. The validator puts a question's type into its path.
 * @param {HTMLElement} fields
 * @param {string} place
 */
export function fieldAt(fields, place) {
  const at = (/** @type {string} */ path) => fields.querySelector(`[data-path="${CSS.escape(path)}"]`);
  let [path, found] = ["", /** @type {Element | null} */ (null)];
  for (const step of place.replace(/^rounds\[\d+\]/, (round) => ((found = at((path = round))), "")).match(/\[\d+\]|[^.[]+/g) ?? []) {
    const longer = step.startsWith("[") || !path ? path + step : `${path}.${step}`;
    if (at(longer)) [path, found] = [longer, at(longer)];
  }
  return found;
}

/**
 * Marks the faults that have a field on the page, and returns the others.
 * @param {HTMLElement} fields
 * @param {Fault[]} faults
 */
export function markFaults(fields, faults) {
  for (const line of fields.querySelectorAll("[id^=fault-]")) Object.assign(line, { hidden: true, textContent: "" });
  for (const control of fields.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
  return faults.filter(({ field, message }) => {
    const path = fieldAt(fields, field)?.getAttribute("data-path");
    const line = path && document.getElementById(`fault-${path}`);
    if (!line) return true;
    // A field that is out of sight has nothing to put right until another is.
    if (line.parentElement?.closest("[hidden]")) return !faults.some((other) => other.field !== field);
    Object.assign(line, { hidden: false, textContent: `${line.textContent} ${withoutKeys(message)}`.trim() });
    document.getElementById(`field-${path}`)?.setAttribute("aria-invalid", "true");
    unfold(line);
    return false;
  });
}

/** @param {Element | null} field */
export function unfold(field) {
  for (let fold = field?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
}
