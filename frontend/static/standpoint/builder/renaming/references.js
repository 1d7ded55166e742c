/** Whatever refers to something else follows it when it is renamed, and goes when it is removed. */

import { followDefinitions } from "./definitions.js";
import { followExamples } from "./examples.js";
import { followNames, shownName } from "./keys.js";
import { noteRenamed } from "./reliance.js";

/** @import { Before } from "./history.js" */

/**
 * Brings the document into line with the last edit. Returns what had to be removed, in sentences.
 * @param {any} study
 * @param {Before} before
 * @param {WeakSet<object>} frozen
 */
export function follow(study, before, frozen) {
  /** @type {any[]} */
  const drafts = study.rounds.filter((/** @type {any} */ round) => !frozen.has(round));
  followNames(study, before, frozen);
  followDefinitions(study, before, frozen);
  const removed = [
    ...followQuestions(study, drafts, before),
    ...followShowIf(study, "questionnaire", before),
    ...study.rounds.flatMap((/** @type {any} */ round) => [...followShowIf(round.settings, "questions", before)]),
    ...followRounds(study, drafts, before),
    ...followConditions(study, drafts, before),
    ...drafts.flatMap((round) => followExamples(round, before)),
  ];
  noteRenamed(study, before);
  return removed;
}

export const roundName = (/** @type {any} */ round) => `“${round.title || round.slug}”`;

/**
 * @param {any} study
 * @param {any[]} drafts
 * @param {Before} before
 */
function* followQuestions(study, drafts, before) {
  /**
   * The values under their new keys, with null for one that is gone. Nothing, if no value or no question is left.
   * @param {any} holder
   * @param {string[]} values
   */
  const moved = (holder, values) => {
    const question = before.of(study).questionnaire.find((/** @type {any} */ one) => before.of(one).key === holder.attribute);
    if (!question) return values;
    if (!study.questionnaire.includes(question) || question.type !== before.of(question).type) return null;
    holder.attribute = question.key;
    const now = values.map(before.fates(question, "options"));
    return now.length && now.every((value) => value === null) ? null : now;
  };
  for (const rule of [...study.screening]) {
    const allow = moved(rule, rule.allow);
    if (allow) rule.allow = allow.filter((value) => value !== null);
    else {
      study.screening.splice(study.screening.indexOf(rule), 1);
      yield "A requirement for taking part went by this, and was removed too.";
    }
  }
  for (const round of drafts.filter((one) => one.quota)) {
    const { counts } = round.quota;
    const groups = moved(round.quota, Object.keys(counts));
    if (!groups) {
      round.quota = null;
      yield `The quota of ${roundName(round)} went by this, and was removed too.`;
      continue;
    }
    if (groups.includes(null)) yield `The quota of ${roundName(round)} no longer has places for this answer.`;
    round.quota.counts = Object.fromEntries(Object.values(counts).map((count, index) => [groups[index], count]).filter(([group]) => group !== null));
    const total = Object.values(round.quota.counts).reduce((sum, count) => sum + Number(count), 0);
    if (Number.isInteger(total) && total > 0) round.judgments_per_unit = total;
  }
}

/**
 * A condition that has lost all its answers stays, to be put right. Asking everybody instead would go unnoticed.
 * @param {any} holder
 * @param {string} list
 * @param {Before} before
 */
function* followShowIf(holder, list, before) {
  /** @type {any[]} */
  const earlier = before.of(holder)?.[list] ?? [];
  for (const question of holder[list] ?? []) {
    const conditions = [];
    for (const [key, values] of Object.entries(question.show_if ?? {})) {
      const asked = earlier.find((one) => before.of(one).key === key);
      const comparable = asked && (asked.type === before.of(asked).type || (asked.options && before.of(asked).options));
      if (asked && !(holder[list].includes(asked) && comparable)) {
        yield `“${shownName(question)}” no longer depends on this question.`;
        continue;
      }
      const now = values.map(asked ? before.fates(asked, "options") : before.fates(holder, "labels"));
      if (now.includes(null)) yield `“${shownName(question)}” was asked after this answer. Look at when it is asked.`;
      conditions.push([asked?.key ?? key, now.filter((/** @type {any} */ value) => value !== null)]);
    }
    if (question.show_if) question.show_if = Object.fromEntries(conditions);
  }
}

/**
 * @param {any} study
 * @param {any[]} drafts
 * @param {Before} before
 */
function* followRounds(study, drafts, before) {
  const fate = before.fates(study, "rounds", "slug");
  for (const round of drafts) {
    if (round.then) {
      const later = study.rounds.slice(study.rounds.indexOf(round) + 1);
      round.then = later.find((/** @type {any} */ one) => one.slug === fate(round.then))?.slug ?? null;
      if (!round.then) yield `${roundName(round)} no longer continues with another round.`;
    }
    if (round.copy_of?.round && !(round.copy_of.round = fate(round.copy_of.round))) {
      round.copy_of = null;
      yield `${roundName(round)} no longer counts as a copy.`;
    }
    for (const { items } of [round, ...round.conditions].filter((one) => one.items.round)) {
      const sources = items.round.map(fate);
      // Left with no source, it takes no items and says so. Taking all of them would go unnoticed.
      items.round = sources.filter(Boolean);
      if (sources.includes(null)) yield `${roundName(round)} took its items from this round. Choose others for it.`;
    }
  }
}

/**
 * A person stays in one condition, so all rounds that have conditions have the same.
 * @param {any} study
 * @param {any[]} drafts
 * @param {Before} before
 */
function* followConditions(study, drafts, before) {
  const keysOf = (/** @type {any[]} */ arms, read = (/** @type {any} */ arm) => arm) => arms.map((arm) => read(arm).key).sort().join("|");
  const edited = drafts.find((round) => keysOf(round.conditions) !== keysOf(before.of(round)?.conditions ?? [], (arm) => before.of(arm)));
  /** @type {any[]} */
  const others = study.rounds.filter((/** @type {any} */ round) => round !== edited && round.conditions.length);
  if (!edited?.conditions.length || !others.length) return;
  const lacking = (/** @type {any} */ round, /** @type {any} */ model) =>
    model.conditions.filter((/** @type {any} */ arm) => !round.conditions.some((/** @type {any} */ own) => own.key === arm.key))
      .map((/** @type {any} */ { key }) => ({ key, instructions: "", items: {} }));
  if (!before.of(edited)?.conditions.length) {
    edited.conditions.length = 0;
    edited.conditions.push(...lacking(edited, others[0]));
    return;
  }
  const fate = before.fates(edited, "conditions");
  for (const round of others.filter((one) => drafts.includes(one))) {
    const kept = round.conditions.filter((/** @type {any} */ arm) => (arm.key = fate(arm.key)));
    if (kept.length < round.conditions.length) yield `This condition was removed from ${roundName(round)} too.`;
    round.conditions = kept;
    kept.push(...lacking(round, edited));
  }
}
