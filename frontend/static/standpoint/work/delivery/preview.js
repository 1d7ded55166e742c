/** Stands in for the server while a researcher previews a round, so that nothing leaves the page. */

/** @import { Boot, Call, Work } from "../types.js" */

/**
 * @param {Boot} boot
 * @returns {Call}
 */
export function rehearse(boot) {
  const { round = boot.round, before = [], after = [], farewell } = boot.rehearsal ?? {};
  const assignments = boot.preview ?? [];
  let left = assignments;
  return async (_method, path, _token, body) => {
    if (path.startsWith("join/")) return { token: "preview" };
    if (path === "work/notes/") return { id: 0 };
    if (path.startsWith("work/history/")) return { assignments: [] };
    if (path.startsWith("work/rounds/")) return round;
    if (path.startsWith("work/steps/")) {
      (before.length ? before : after).shift();
      if (after[0]?.feedback) judge(after[0].feedback, /** @type {any} */ (body).value);
    }
    // The builder listens, to take this as the expected answer of a check.
    if (path.startsWith("work/assignments/")) dispatchEvent(new CustomEvent("answered", { detail: body }));
    left = left.filter(({ id }) => path !== `work/assignments/${id}/`);
    const step = before[0] ?? after[0];
    /** @type {Work} */
    const work = {
      state: step ? "step" : left.length ? "working" : "finished",
      assignments: step ? [] : left,
      round: before.length ? boot.round : round,
      progress: { done: assignments.length - left.length, total: assignments.length },
      step,
      farewell: (!left.length && farewell) || undefined,
    };
    return work;
  };
}

/**
 * @param {{correct: boolean, expected: Record<string, unknown[]>, value: unknown}} feedback
 * @param {Record<string, unknown>} given
 */
function judge(feedback, given) {
  feedback.correct = Object.entries(feedback.expected).every(([key, allowed]) =>
    allowed.some((value) => JSON.stringify(value) === JSON.stringify(given[key])),
  );
  if (feedback.correct) feedback.value = given;
}
