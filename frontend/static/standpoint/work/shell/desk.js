/** Decides what is on screen, and what the keys that work everywhere do. */

import { barrierView } from "./barrier.js";
import { CareMenu, holdPlaces, pauseView } from "./care.js";
import { Dialog, helpView, instructionsView, skipView, unsavedView } from "./dialogs.js";
import { Frame, KEYS, messageView } from "./frame.js";
import { admitsKey } from "../guard.js";
import { awaitsImage, fetchImages } from "../item.js";
import { listen } from "../keyboard.js";
import { visibleTime } from "./stopwatch.js";

/** @import { Assignment, Boot, LoadedRound, Reply, Step, StepModule, View } from "../types.js" */
/** @import { Draft } from "../delivery/drafts.js" */
/** @import { Message, Sight } from "./frame.js" */
/** @import { Session } from "../delivery/session.js" */
/** @import { Store } from "../delivery/store.js" */

/**
 * @typedef {object} Scene
 * @property {string} name A scene is built once and stays until the name changes.
 * @property {View} view
 * @property {AbortController} life
 * @property {number} milliseconds Time on screen before `#since`.
 * @property {Sight} sight
 * @property {boolean} texts It shows items, which can be blurred.
 * @property {Assignment} [assignment]
 * @property {number} [version] That of its round, when the unit came on screen.
 * @property {number} [codebook] And that of the labels which it offers.
 * @property {Draft} [draft]
 */

/** @param {Assignment} assignment */
const shownIds = ({ items, thread = [] }) => JSON.stringify([...thread, ...items].map((item) => item.id));

export class Desk {
  #boot;
  #session;
  #store;
  #frame;
  #dialog = new Dialog();
  /** @type {Scene | undefined} */
  #scene;
  /** The unanswered unit. It outlives a look back, so that half an answer is not lost. @type {Scene | undefined} */
  #front;
  /** The answered unit that the person has gone back to. @type {Assignment | undefined} */
  #revisited;
  /** Its scene, which outlives a pause. @type {Scene | undefined} */
  #behind;
  /** The last visit ended in the middle of a change, which is shown again first. */
  #resuming;
  #since = 0;
  /** During a pause, what stops holding their places. @type {(() => void) | null} */
  #resting = null;

  /**
   * @param {Boot} boot
   * @param {Session} session
   * @param {Store} store
   */
  constructor(boot, session, store) {
    this.#boot = boot;
    this.#session = session;
    this.#store = store;
    this.#resuming = session.drafts.interrupted;
    this.#frame = new Frame(boot, session, {
      ...this.#actions,
      handOver: () => session.handOver(),
      redo: (entry) => this.#goTo(entry.assignment),
      discard: (entry) => {
        session.discard(entry);
        if (entry.assignment.id === this.#revisited?.id) this.#keepEarlier(undefined);
        else this.#update();
      },
    });
  }

  /** Whether an earlier answer has been changed on screen, and the change not yet saved. */
  get changed() {
    return Boolean(this.#behind?.draft?.changed);
  }

  open() {
    document.getElementById("fallback")?.replaceWith(this.#frame.element, this.#dialog.element);
    listen(
      () => this.#dialog.keys() ?? this.#keys(),
      (event, action) => {
        const answers = Boolean(action) && !Object.values(this.#actions).some((common) => common === action);
        const admitted = admitsKey(event, answers);
        if (admitted && answers && !this.#dialog.element.open) this.#touch();
        return admitted;
      },
    );
    this.#session.onChange = () => this.#update();
    // A newcomer joins after the instructions, so that someone who only looks holds no places.
    if (this.#session.returning || !this.#hasUnreadInstructions()) this.#session.start();
    this.#session.open();
    this.#update();
  }

  #actions = {
    back: () => {
      const earlier = this.#neighbour(-1);
      if (earlier) this.#goTo(earlier);
    },
    forward: () => {
      if (!this.#resting) this.#goTo(this.#neighbour(1));
    },
    skip: () => {
      const scene = this.#scene;
      if (scene?.assignment) this.#dialog.show(skipView((skip) => this.#answer(scene.name, { skip })));
    },
    help: () => this.#dialog.show(helpView(this.#session.current, () => this.#dialog.close())),
    blur: () => {
      const scene = this.#scene;
      if (!scene?.texts) return;
      // The time of an answer starts when its text can first be read.
      if (scene.sight === "veiled") [scene.milliseconds, this.#since] = [scene.draft?.milliseconds ?? 0, visibleTime()];
      scene.sight = scene.sight === "clear" ? "blurred" : "clear";
      this.#update();
    },
    pause: () => {
      if (this.#scene?.assignment) this.#resting ??= holdPlaces(this.#session);
      this.#update();
    },
    menu: () => {
      const scene = this.#scene;
      if (!scene || !this.#session.token) return;
      new CareMenu(this.#dialog, this.#session).show({
        assignment: scene.assignment,
        pause: this.#actions.pause,
        skip: (skip) => this.#answer(scene.name, { skip }),
        startsBlurred: this.#startsBlurred(),
        startBlurred: (blurred) => this.#store.set("blur", blurred),
        preview: Boolean(this.#boot.preview),
      });
    },
  };

  /** @returns {boolean} */
  #startsBlurred() {
    return this.#store.get("blur") ?? this.#session.current.round.care.start_blurred;
  }

  #keys() {
    const names = /** @type {(keyof typeof KEYS)[]} */ (Object.keys(KEYS));
    const common = Object.fromEntries(names.map((name) => [KEYS[name], this.#actions[name]]));
    if (this.#waiting) return common;
    return { ...common, ...(this.#scene?.sight === "veiled" ? { Enter: this.#actions.blur } : this.#scene?.view.keys()) };
  }

  /** The step on screen has been answered. */
  get #waiting() {
    return this.#session.advancing && !this.#session.failure && !this.#revisited;
  }

  /** @param {-1 | 1} direction */
  #neighbour(direction) {
    if (this.#resting) return undefined;
    return this.#session.trail.beside(this.#session.current.round.slug, this.#revisited, direction);
  }

  #touch() {
    if (!this.#behind || this.#scene !== this.#behind) return;
    this.#behind.draft?.touch();
    this.#update();
  }

  /**
   * Leaves the unit on screen for an answered one or, without one, for the work in hand. A change is saved on the
   * way. If it cannot be, the person decides.
   * @param {Assignment | undefined} assignment
   */
  #goTo(assignment) {
    if (this.changed) this.#behind?.view.confirm?.();
    if (!this.changed) return this.revisit(assignment);
    this.#dialog.show(unsavedView(() => this.#dialog.close(), () => this.#keepEarlier(assignment)));
  }

  /** @param {Assignment | undefined} assignment */
  #keepEarlier(assignment) {
    this.#behind?.draft?.drop();
    this.#dialog.close();
    this.revisit(assignment);
  }

  /** @param {Assignment | undefined} assignment */
  revisit(assignment) {
    this.#revisited = assignment;
    this.#update();
  }

  /** @param {Scene} scene The one on screen. */
  #timeOn(scene) {
    return Math.round(scene.milliseconds + visibleTime() - this.#since);
  }

  /**
   * @param {string} name The scene that the reply comes from. One that has left the screen cannot answer.
   * @param {Reply} reply
   */
  #answer(name, reply) {
    const scene = this.#scene;
    if (scene?.name !== name || !scene.assignment) return;
    this.#session.answer(scene.assignment, { ...reply, codebook_version: scene.codebook }, this.#timeOn(scene));
    scene.draft?.drop();
    this.revisit(undefined);
  }

  #update() {
    this.#frame.adopt(this.#session.current.round);
    fetchImages(this.#boot, this.#session);
    const previous = [this.#scene, this.#front, this.#behind];
    const scene = this.#choose();
    for (const old of previous) if (![scene, this.#front, this.#behind].includes(old)) old?.life.abort();
    this.#frame.shade(scene.sight, this.#waiting);
    if (scene !== this.#scene) {
      if (this.#scene) this.#scene.milliseconds += visibleTime() - this.#since;
      // The reason for skipping one unit must not be given to the next.
      if (this.#scene?.assignment || !this.#session.token) this.#dialog.close();
      this.#scene = scene;
      this.#since = visibleTime();
      this.#frame.show(scene.view.element);
    }
    this.#frame.update({
      reading: scene.name.startsWith("instructions"),
      canGoBack: Boolean(this.#neighbour(-1)),
      canSkip: Boolean(scene.assignment),
      canBlur: scene.texts,
      changed: this.changed,
      earlier: scene.assignment && this.#session.trail.get(scene.assignment),
      recode: scene.assignment?.recode,
    });
    this.#session.coder?.update(Boolean(scene.assignment || this.#resting));
  }

  /** @returns {Scene} */
  #choose() {
    const session = this.#session;
    this.#tidy();
    const { barrier } = session;
    if (barrier) return this.#keep(barrier, () => barrierView(barrier, () => session.joinAnew()));
    if (session.place === "handed over") return this.#changeOver();
    if (session.failure) return this.#message("failed", session.failure.message);
    if (this.#resting) return this.#keep("resting", () => pauseView(() => this.#resume()));

    const earlierRound = this.#revisited && session.roundOf(this.#revisited);
    if (this.#revisited && earlierRound) return (this.#behind = this.#unit(this.#revisited, earlierRound));
    // Whatever the server says meanwhile, a unit stays until it is answered or removed: a key may be on its way to it.
    if (this.#front) return this.#front;
    // Someone who comes back may be in a later round than the link's, or in the middle of a change.
    if (session.returning && (this.#resuming || !session.work)) return this.#message(this.#standstill());
    if (this.#hasUnreadInstructions() || this.#news().length) return this.#instructions();

    const [next] = session.fresh;
    if (next) return (this.#front = this.#unit(next, session.current));

    const { step, outbox, work } = session;
    const asked = work?.step ?? work?.farewell;
    if (!step || !asked || outbox.waiting().length || session.refused.length) return this.#message(this.#standstill());
    return this.#step(asked, step);
  }

  /** Lets go of the scenes and drafts that are of no more use. */
  #tidy() {
    const { token, trail, drafts, recalled, work, place, current } = this.#session;
    if (this.#resuming && recalled) [this.#revisited, this.#resuming] = [drafts.resume(trail), false];
    if (!token) this.#revisited = this.#front = undefined;
    if (!this.#revisited) this.#behind = undefined;
    if (this.#front?.assignment && trail.get(this.#front.assignment)) {
      this.#front.draft?.drop();
      this.#front = undefined;
    }
    if (this.#front && this.#isTakenBack(this.#front)) this.#front = undefined;
    // Half an answer is finished under the labels that it was begun with.
    if (this.#news().length && !this.#front?.draft?.read()) this.#front = undefined;
    const over = work ? work.state === "finished" : place === "turned away" && current.round.state === "closed";
    if (over && !this.#front) drafts.finish();
    else if (work?.state === "working") drafts.passSteps();
  }

  /**
   * Removing an item changes the round's version, and takes the unit out of people's hands or shortens it.
   * @param {Scene} scene
   */
  #isTakenBack({ assignment, version, draft }) {
    const { work } = this.#session;
    if (!assignment || work?.round.slug !== assignment.round || work.round.version === version) return false;
    const held = work.assignments.find((one) => one.id === assignment.id);
    if (!held) return work.round.state === "open" && ["working", "finished"].includes(work.state);
    if (held.items.length < assignment.items.length) draft?.drop();
    return shownIds(held) !== shownIds(assignment);
  }

  /**
   * @param {Step} step
   * @param {StepModule} module
   */
  #step(step, module) {
    const session = this.#session;
    const { call, current } = session;
    const draft = session.drafts.ofStep(current.round.slug, step);
    const done = () => void session.advance();
    const reply = (/** @type {object} */ body) => session.advance({ type: step.type, body, draft });
    const build = (/** @type {AbortSignal} */ signal) => module.render({ step, call, current, done, reply, draft, signal });
    return this.#keep(JSON.stringify(step), build, { texts: "assignment" in step && !("feedback" in step) });
  }

  #resume() {
    this.#resting?.();
    this.#resting = null;
    this.#update();
    // A long pause may have let the leases run out.
    this.#session.refresh();
  }

  /** The page starts afresh once the last person's answers are in. Until then nobody else could join either. */
  #changeOver() {
    const { outbox, failedTries } = this.#session;
    if (outbox.waiting().length) return this.#message(failedTries ? "offline" : "sending");
    location.reload();
    return this.#message("loading");
  }

  /** @returns {Message} Why there is no unit to show. */
  #standstill() {
    const { work, outbox, place, failedTries, current } = this.#session;
    const unsent = outbox.waiting().length > 0;
    if (failedTries && (unsent || work?.state !== "finished")) return "offline";
    if (unsent) return "sending";
    if (this.#session.refused.length) return "refused";
    if (place === "turned away") return current.round.state === "closed" ? "closed" : "paused";
    if (work?.state === "waiting") return work.round.state === "paused" ? "paused" : "waiting";
    if (work?.state !== "finished") return "loading";
    if (this.#boot.preview) return "previewed";
    if (work.round.state === "closed") return "closed";
    return work.progress.done || this.#neighbour(-1) ? "finished" : "full";
  }

  #hasUnreadInstructions() {
    const { slug, state, instructions_html: html } = this.#session.current.round;
    const ended = (state === "closed" && !this.#boot.preview) || this.#session.work?.farewell;
    return (html !== "" || this.#movedOn()) && !ended && this.#store.get(`read:${slug}`) !== html;
  }

  /** What has changed in the codebook since this person last worked, if they have more to do. */
  #news() {
    const { current: { round }, work } = this.#session;
    const seen = this.#store.get(`codebook:${round.slug}`) ?? Infinity;
    return (work?.state === "working" && round.codebook_changes?.filter((one) => one.version > seen)) || [];
  }

  /** A further round is announced even without instructions, so that nobody answers its question for the last one. */
  #movedOn() {
    const { current, fresh, work } = this.#session;
    return ![null, current.round.slug].includes(this.#store.get("workedIn")) && (fresh.length > 0 || work?.state === "step");
  }

  #instructions() {
    const { current } = this.#session;
    const { slug, instructions_html: html, codebook_version: codebook } = current.round;
    const news = this.#news();
    const changed = this.#store.get(`read:${slug}`) !== null || Boolean(this.#neighbour(-1));
    const notice = news.length ? "codebookChanged" : changed ? "instructionsChanged" : this.#movedOn() ? "nextPart" : null;
    const begin = () => {
      this.#store.set(`read:${slug}`, html);
      this.#store.set(`codebook:${slug}`, codebook);
      // What was begun before a reload may hold labels that are gone.
      if (news.length) this.#session.drafts.finish();
      this.#session.start();
      this.#update();
    };
    return this.#keep(`instructions ${codebook}`, () => instructionsView(current, this.#boot.study.title, notice, begin, news));
  }

  /**
   * @param {Assignment} assignment
   * @param {LoadedRound} loaded
   */
  #unit(assignment, { round, kind }) {
    const earlier = this.#session.trail.get(assignment);
    const name = `unit ${assignment.id} ${earlier?.revision} ${shownIds(assignment)}`;
    const shown = [this.#scene, this.#behind].find((scene) => scene?.name === name);
    if (shown) return shown;
    const value = structuredClone((earlier ?? assignment.recode)?.value ?? null);
    const submit = (/** @type {unknown} */ value) => awaitsImage() || this.#answer(name, { value });
    this.#store.set("workedIn", round.slug);
    if (!this.#store.get(`codebook:${round.slug}`)) this.#store.set(`codebook:${round.slug}`, round.codebook_version);
    const draft = this.#session.drafts.ofUnit(assignment, earlier);
    const unit = { assignment, settings: round.settings, value, submit, draft };
    const more = { assignment, version: round.version, codebook: round.codebook_version, draft, texts: true, milliseconds: draft.milliseconds };
    const scene = this.#keep(name, (signal) => kind.render({ ...unit, signal }), more);
    draft.onWrite = () => {
      if (scene !== this.#scene) return;
      if (earlier) this.#update();
      return this.#timeOn(scene);
    };
    scene.view.element.addEventListener("input", () => this.#touch());
    scene.view.element.addEventListener("click", ({ target }) => {
      if (scene === this.#scene && target instanceof Element && target.closest("button")) this.#touch();
    });
    return scene;
  }

  /**
   * @param {Message} message
   * @param {string} [cause]
   */
  #message(message, cause) {
    const brief = ["waiting", "paused"].includes(message) && this.#session.work?.brief;
    return this.#keep(brief ? `${message} briefly` : message, () => messageView(message, cause, brief));
  }

  /**
   * The scene on screen if it has this name, or else a new one.
   * @param {string} name
   * @param {(signal: AbortSignal) => View} build
   * @param {Partial<Scene>} [more]
   * @returns {Scene}
   */
  #keep(name, build, more = {}) {
    if (this.#scene?.name === name) return this.#scene;
    const life = new AbortController();
    const sight = more.texts && this.#startsBlurred() ? "veiled" : "clear";
    return { name, view: build(life.signal), life, milliseconds: 0, sight, texts: false, ...more };
  }
}
