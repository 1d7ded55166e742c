/** Showing the server's faults at their fields. */

import { plainFault } from "./wording.js";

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
    Object.assign(line, { hidden: false, textContent: plainFault(message) });
    document.getElementById(`field-${path}`)?.setAttribute("aria-invalid", "true");
    for (let fold = line.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
    return false;
  });
}
