/** Stands in for the server while a researcher previews a round, so that nothing leaves the page. */

/** @import { Assignment, Call, Round, Work } from "./types.js" */

/**
 * @param {Round} round
 * @param {Assignment[]} assignments
 * @returns {Call}
 */
export function rehearse(round, assignments) {
  let left = assignments;
  return async (_method, path) => {
    if (path.startsWith("join/")) return { token: "preview" };
    if (path === "work/notes/") return { id: 0 };
    if (path === "work/history/") return { assignments: [] };
    left = left.filter(({ id }) => path !== `work/assignments/${id}/`);
    /** @type {Work} */
    const work = {
      state: left.length ? "working" : "finished",
      assignments: left,
      round,
      progress: { done: assignments.length - left.length, total: assignments.length },
    };
    return work;
  };
}
