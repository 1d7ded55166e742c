/** The screen for one earlier answer, whose assignment the address names as `#answer=ID`. */

/** @import { Answer, Boot, Call, Work } from "../work/types.js" */
/** @import { Desk } from "../work/shell/desk.js" */
/** @import { Session } from "../work/delivery/session.js" */

/**
 * The session sees a round with nothing to do and a history of this one answer, so it shows no other unit.
 * Joining and answering are real, and go through the outbox as always.
 * @param {Boot} boot
 * @param {Call} call
 */
export function reopening(boot, call) {
  const [, id] = /^#answer=(\d+)$/.exec(location.hash) ?? [];
  if (!id) return null;
  /** @type {Work} */
  let work;
  /** @type {Answer["assignment"] & Omit<Answer, "assignment">} */
  let answer;
  /** @type {"fetching" | "shown" | "over"} */
  let stage = "fetching";
  const { referrer } = document;
  const fromOwnPage = referrer.startsWith(location.origin + location.pathname) && new URL(referrer).pathname !== location.pathname;

  return {
    /** The coder's page that they came from, at this answer. */
    origin: fromOwnPage ? `${referrer}#unit-${id}` : undefined,

    /** @type {Call} */
    async call(method, path, token, body) {
      if (path === "work/next/") return work;
      if (path.startsWith("work/history/")) return { assignments: [answer] };
      if (method === "PUT" && /^work\/assignments\/\d+\/$/.test(path)) return call(method, path, token, body).then(() => work);
      if (!path.startsWith("join/")) return call(method, path, token, body);
      const joined = await call("POST", `join/${boot.code}/`, token, body);
      answer = await call("GET", `work/answers/${id}/`, joined.token);
      const round = await call("GET", `work/rounds/${answer.round}/`, joined.token);
      work = { state: "working", assignments: [], round, progress: { done: 0, total: 0 } };
      return { ...joined, work, round };
    },

    /**
     * Puts the answer on screen once it has come.
     * @param {Session} session
     * @param {Desk} desk
     * @param {boolean} idle No unit is on screen, and no answer is on its way or refused.
     * @returns {boolean} True once, when the person is through with it.
     */
    follow(session, desk, idle) {
      if (stage === "fetching" && session.recalled) {
        const { value, skip, revision, ...assignment } = answer;
        stage = "shown";
        session.trail.note({ assignment, value, skip, revision });
        desk.revisit(assignment);
      } else if (stage === "shown" && idle && session.token && !session.failure) {
        stage = "over";
        return true;
      }
      return false;
    },
  };
}
