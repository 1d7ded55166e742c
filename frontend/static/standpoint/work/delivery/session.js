/**
 * One participant's dealings with the server: joining, delivering the outbox and keeping work in hand.
 * Requests go one at a time, so answers arrive in order and an old reply never replaces a newer one.
 */

import { Refused, Unreachable } from "./api.js";
import { WithdrawalMark } from "../shell/barrier.js";
import { Drafts } from "./drafts.js";
import { loadContext } from "../item.js";
import { importModule, loadStyles, NotLoaded, stuck, timeToReload, STEP_STYLES } from "../modules.js";
import { PREFIX as OUTBOX } from "./outbox.js";
import { loadCatalogue } from "../strings.js";
import { Trail } from "./trail.js";

/** @import { Assignment, Boot, Call, LoadedRound, Reply, Round, StepModule, Work } from "../types.js" */
/** @import { Barrier } from "../shell/barrier.js" */
/** @import { Draft } from "./drafts.js" */
/** @import { Entry, Outbox } from "./outbox.js" */
/** @import { Store } from "./store.js" */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
const POLL_MS = 3000;
// Slower, because a whole class behind one address shares the limit on joining.
const KNOCK_MS = 20_000;
const OTHER_TAB_MS = 1000;

/** @typedef {{reply?: {type: string, body: object, draft: Draft}, settle: (objection: string) => void}} Advance */

/**
 * @param {Round} round
 * @returns {Promise<LoadedRound>}
 */
export async function loadRound(round) {
  const [kind] = await Promise.all([importModule(round.module), loadCatalogue(round), loadContext(round)]);
  return { round, kind };
}

export class Session {
  /** @type {Work | null} */
  work = null;
  /** The step's or farewell's. @type {StepModule | null} */
  step = null;
  /** @type {"outside" | "turned away" | "inside" | "withdrawn" | "handed over"} */
  place = "outside";
  /** While there is one, nobody joins. @type {Barrier | null} */
  barrier = null;
  /** Why the session cannot go on. @type {Error | null} */
  failure = null;
  failedTries = 0;
  token = "";
  /** @type {import("../types.js").Coder | undefined} */
  coder;
  trail = new Trail();
  onChange = () => {};

  #boot;
  #call;
  #store;
  #mark;
  #anew = false;
  /** @type {Map<string, LoadedRound>} */
  #rounds = new Map();
  #started = false;
  #busy = false;
  #needsWork = true;
  #needsHistory = false;
  /** The round has changed, and items that the trail holds may have been removed. */
  #trailIsStale = false;
  /** @type {Advance | null} */
  #advance = null;
  #timer = 0;

  /**
   * @param {Boot} boot
   * @param {LoadedRound} first
   * @param {Call} call
   * @param {Store} store
   * @param {Outbox} outbox
   */
  constructor(boot, first, call, store, outbox) {
    this.#boot = boot;
    this.#call = call;
    this.#store = store;
    this.#rounds.set(first.round.slug, first);
    this.current = first;
    this.outbox = outbox;
    this.drafts = new Drafts(store);
    this.shared = boot.round.care.shared_computer;
    this.#mark = new WithdrawalMark(boot);
    this.barrier = this.#mark.read();
    if (this.barrier) this.place = "withdrawn";
  }

  /** Whether this browser has taken part in the study before. */
  get returning() {
    return Boolean(this.#store.get("token"));
  }

  /** Sends what earlier visits left in the outbox, whether or not anyone joins. */
  open() {
    this.outbox.watch((entry) => {
      if (entry?.token === this.token) this.trail.note(entry);
      // The other tab sends its own answers. This one steps in only if they are still there in a moment.
      this.#later(OTHER_TAB_MS);
      this.onChange();
    });
    addEventListener("online", () => this.refresh());
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
    this.#sync();
  }

  start() {
    this.#started = true;
    this.#sync();
  }

  /** Has the server erase this person, and then forgets them here. */
  async withdraw() {
    let partly = false;
    try {
      ({ partly } = await this.call("POST", "work/withdraw/"));
    } catch (error) {
      // An earlier try got through, and only its reply was lost.
      if (!(error instanceof Refused && error.status === 401)) throw error;
    }
    this.#forget(this.token, partly ? "partlyWithdrawn" : "withdrawn");
  }

  /**
   * @param {string} token
   * @param {Barrier} barrier
   */
  #forget(token, barrier = this.#mark.read() ?? "withdrawn") {
    this.#mark.write((this.barrier = barrier));
    for (const entry of this.outbox.entries()) if (entry.token === token) this.outbox.remove(entry);
    this.#leave("withdrawn");
  }

  /** Passes the barrier, which only the person's own click may do. */
  joinAnew() {
    this.#mark.write((this.barrier = null));
    [this.place, this.work, this.#anew, this.#needsWork] = ["outside", null, true, true];
    this.start();
    this.onChange();
  }

  /** Forgets this person. Their undelivered answers stay in the outbox, under their own token. */
  handOver() {
    this.#leave("handed over");
  }

  /** @param {"withdrawn" | "handed over"} place */
  #leave(place) {
    for (const name of this.#store.names()) if (!name.startsWith(OUTBOX)) this.#store.remove(name);
    this.token = "";
    this.trail = new Trail();
    this.failure = this.#advance = null;
    this.place = place;
    this.onChange();
    this.#sync();
  }

  /** The answers that the server would not take. On a shared computer, other people's stay out of sight. */
  get refused() {
    return this.outbox.refused().filter((entry) => !this.shared || entry.token === this.token);
  }

  /** Asks the server what there is to do. */
  refresh() {
    this.#needsWork = true;
    if (this.place === "turned away") this.place = "outside";
    this.#sync();
  }

  /**
   * Goes on from a step, with this reply to it if there is one, and keeps trying until the next screen is in hand.
   * @param {Advance["reply"]} [reply]
   * @returns {Promise<string>} What the server has against the reply, if anything.
   */
  advance(reply) {
    return new Promise((settle) => {
      if (this.#advance) return;
      this.#advance = { reply, settle };
      this.onChange();
      this.#sync();
    });
  }

  get advancing() {
    return Boolean(this.#advance);
  }

  /** Whether the work, and the answers given on earlier visits, have come. */
  get recalled() {
    return Boolean(this.work) && !this.#needsHistory;
  }

  /** The units in hand that have no answer yet. */
  get fresh() {
    return this.work?.state === "working" ? this.work.assignments.filter((one) => !this.trail.get(one)) : [];
  }

  /** The server's count, plus the answers that it had not yet seen. */
  get progress() {
    if (!this.work) return { done: 0, total: 0 };
    const { assignments, progress } = this.work;
    const refused = new Set(this.refused.map((entry) => entry.assignment.id));
    const done = progress.done + assignments.filter((one) => !one.recode && this.trail.get(one) && !refused.has(one.id)).length;
    return { done, total: Math.max(done, progress.total) };
  }

  /** @param {Assignment} assignment */
  roundOf(assignment) {
    return this.#rounds.get(assignment.round);
  }

  /**
   * @param {Assignment} assignment
   * @param {Reply} reply
   * @param {number} milliseconds
   */
  answer(assignment, reply, milliseconds) {
    const entry = { ...reply, assignment, milliseconds, revision: this.trail.nextRevision(assignment), token: this.token };
    this.outbox.add(entry);
    this.trail.note(entry);
    this.#sync();
  }

  /** @param {Entry} entry A refused answer that the person gives up. What the server holds counts again. */
  discard(entry) {
    this.outbox.remove(entry);
    if (entry.token === this.token) this.trail.forget(entry.assignment);
    this.#needsHistory = true;
    this.refresh();
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   */
  call = (method, path, body) => this.#call(method, path, this.token, body);

  async #sync() {
    if (this.#busy || this.failure) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    try {
      for (let request = this.#nextRequest(); request; request = this.#nextRequest()) {
        await request;
        this.failedTries = 0;
        this.onChange();
      }
      if (this.place === "turned away") this.#later(KNOCK_MS);
      else if (this.token && !this.fresh.length && ["working", "waiting"].includes(this.work?.state ?? "")) this.#later(POLL_MS);
    } catch (error) {
      if (error instanceof NotLoaded) this.#reloadIfStuck(error);
      if (error instanceof Unreachable || error instanceof NotLoaded) {
        const backOff = Math.min(FIRST_RETRY_MS * 2 ** this.failedTries++, LONGEST_RETRY_MS);
        this.#later(Math.max(backOff, error instanceof Unreachable ? error.retryAfter * 1000 : 0));
      } else if (error instanceof Refused && error.code === "withdrawn") {
        this.#forget(this.token || this.#store.get("token"));
      } else {
        this.failure = /** @type {Error} */ (error);
        if (!(error instanceof Refused)) reportError(error);
      }
      this.onChange();
    } finally {
      this.#busy = false;
    }
  }

  /** @param {NotLoaded} error */
  async #reloadIfStuck(error) {
    await timeToReload();
    if (!(await stuck(error.message)) || this.outbox.waiting().length) return;
    if (this.#store.lasts) return location.reload();
    this.failure = new Error();
    this.onChange();
  }

  /** @param {number} milliseconds Stretched at random, so that a crowd does not return all at once. */
  #later(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), milliseconds * (1 + Math.random() / 4));
  }

  #nextRequest() {
    if (this.place === "outside" && this.#started && !this.barrier) return this.#join();
    const [entry] = this.outbox.waiting();
    if (entry) return this.#deliver(entry);
    if (this.place !== "inside") return null;
    if (this.#advance) return this.#goOn(this.#advance);
    if (this.#needsWork) return this.#fetchWork();
    return this.#needsHistory ? this.#recall() : null;
  }

  async #join() {
    const known = this.#store.get("token") ?? "";
    const { code, attributes } = this.#boot;
    // They may have withdrawn in another tab while this one showed the instructions.
    if (this.#mark.read()) return this.#forget(known);
    // Answers that an earlier visit left must arrive before more work is asked for.
    const path = this.outbox.waiting().length ? `join/${code}/` : `join/${code}/work/`;
    let start;
    try {
      start = await this.#call("POST", path, known, { attributes, ...(this.#anew && { anew: true }) });
      const { token } = start;
      // If another tab joined in the meantime, go round again as the same person.
      if ((this.#store.get("token") ?? "") !== known) return;
      if (token !== known) this.drafts.clear();
      this.#store.set("token", token);
      this.token = token;
      this.place = "inside";
      this.#needsHistory = Boolean(known);
      for (const entry of this.outbox.entries()) if (entry.token === token) this.trail.note(entry);
    } catch (error) {
      if (error instanceof Refused && error.code === "withdrawn") throw error;
      if (error instanceof Refused && error.code === "used_before") this.barrier = "usedBefore";
      else if (error instanceof Refused && error.status === 401 && known) this.#store.remove("token");
      else if (error instanceof Refused && error.status === 409) this.place = "turned away";
      else throw error;
    }
    if (!start?.work) return;
    this.#needsWork = false;
    await this.#accept(start.work, start.round);
  }

  /** @param {Entry} entry */
  async #deliver(entry) {
    const { assignment, token, value, skip, revision, milliseconds, codebook_version } = entry;
    const mine = () => token === this.token;
    if (mine()) this.#needsWork = false;
    let work;
    try {
      const body = { value, skip, revision, milliseconds, codebook_version };
      work = await this.#call("PUT", `work/assignments/${assignment.id}/`, token, body);
    } catch (error) {
      if (!(error instanceof Refused) || (mine() && error.status === 401)) throw error;
      if (error.code === "withdrawn") return this.outbox.remove(entry);
      const corrected = mine() && (this.trail.get(assignment)?.revision ?? 0) > revision;
      if (corrected) this.outbox.remove(entry);
      else this.outbox.refuse(entry, error.message);
      this.#needsWork = true;
      return;
    }
    this.outbox.remove(entry);
    if (mine()) await this.#accept(work);
  }

  /** @param {Advance} advance */
  async #goOn(advance) {
    const { reply } = advance;
    let objection = "";
    if (reply) {
      const work = await this.call("PUT", `work/steps/${reply.type}/`, reply.body).catch((error) => {
        if (!(error instanceof Refused)) throw error;
        if (error.status === 400) objection = error.message;
      });
      delete advance.reply;
      // Any other refusal means that the server has moved on, perhaps because an earlier copy did arrive.
      if (!work && !objection) return;
      if (work) {
        reply.draft.drop();
        await this.#accept(work);
      }
    } else {
      await this.#fetchWork();
    }
    this.#advance = null;
    advance.settle(objection);
  }

  async #fetchWork() {
    // Cleared first, so that a reason to ask again that comes up during the request is not lost.
    this.#needsWork = false;
    await this.#accept(await this.call("POST", "work/next/"));
  }

  /**
   * @param {Work} work
   * @param {Round} [round] Its round, if that came with it.
   */
  async #accept(work, round) {
    const { slug, version } = work.round;
    let loaded = this.#rounds.get(slug);
    if (loaded?.round.version !== version) {
      loaded = await loadRound(round ?? (await this.call("GET", `work/rounds/${slug}/`)));
      this.#rounds.set(slug, loaded);
    }
    const asked = work.step ?? work.farewell;
    [this.step] = asked ? await Promise.all([importModule(asked.module), loadStyles(STEP_STYLES)]) : [null];
    if (slug !== this.current.round.slug || (!this.work && work.progress.done)) this.#needsHistory = true;
    if (this.work?.round.slug === slug && this.work.round.version !== version && work.progress.done) {
      this.#needsHistory = this.#trailIsStale = true;
    }
    this.current = loaded;
    this.work = work;
  }

  async #recall() {
    /** @type {{assignments: (Assignment & Reply & {revision: number})[]}} */
    const { assignments } = await this.call("GET", `work/history/?round=${this.current.round.slug}`);
    if (this.#trailIsStale) this.trail.keepOnly(this.outbox.entries());
    this.trail.prepend(
      assignments.map(({ value, skip, revision, ...assignment }) => ({ assignment, value, skip, revision })),
    );
    this.#needsHistory = this.#trailIsStale = false;
  }
}
