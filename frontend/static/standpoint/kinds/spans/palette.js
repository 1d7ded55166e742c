/** The targets and stances that a selected passage can be given. */

import { choiceGroup } from "../../work/choices.js";
import { button, el } from "../../work/dom.js";
import { t } from "../../work/strings.js";

/** @import { Keys, Option } from "../../work/types.js" */
/** @import { Draft, Settings } from "../spans.js" */

/**
 * @param {Settings["targets"]} targets
 * @returns {[name: string, targets: Option[]][]} In the order in which the sets first appear.
 */
export function setsOf(targets) {
  const names = [...new Set(targets.map((target) => target.set))];
  return names.map((name) => [name, targets.filter((target) => target.set === name)]);
}

/**
 * @param {Settings} settings
 * @param {{target: (key: string) => void, stance: (key: string) => void, answer: (key: string) => void, remove: () => void, cancel: () => void}} actions
 */
export function palette(settings, actions) {
  const sets = setsOf(settings.targets).map(([name, options]) => ({
    name,
    ...choiceGroup(options, actions.target, { label: name || t("targets"), layout: "list" }),
  }));
  const stances = choiceGroup(settings.span_labels, actions.stance, { label: t("chooseStance"), layout: "chips" });
  const question = settings.span_question && (settings.span_question.text || t("chooseAnswer"));
  const answers = choiceGroup(settings.span_question?.options ?? [], actions.answer, { label: question ?? "", layout: "chips" });
  const prompt = el("h2", { "aria-live": "polite" });
  const remove = button({ class: "button quiet small", key: "Backspace" }, actions.remove, t("remove"));
  const cancel = button({ class: "button quiet small", key: "Escape" }, actions.cancel, t("cancel"));
  const list = sets.flatMap(({ name, element }) => [
    name && el("h3", { class: "eyebrow", dir: "auto" }, name),
    element,
  ]);
  const element = el(
    "section",
    { class: "palette" },
    prompt,
    el("div", { class: "targets", tabindex: 0 }, ...list),
    el("div", { class: "verdicts" }, stances.element, question && el("p", { class: "hint", dir: "auto" }, question), question && answers.element),
    el("div", { class: "tools" }, remove, cancel),
  );
  /** @type {Keys} */
  const targetKeys = Object.assign({}, ...sets.map((set) => set.keys));

  return {
    element,
    /** @param {Draft} draft A letter may be both a target's and a stance's; the first press means the target. */
    keys(draft) {
      if (draft.stance) return { ...targetKeys, ...stances.keys, ...answers.keys };
      if (draft.aimed) return { ...answers.keys, ...targetKeys, ...stances.keys };
      return draft.target === undefined ? targetKeys : { ...answers.keys, ...stances.keys, ...targetKeys };
    },
    /** @param {Draft | null} draft */
    paint(draft) {
      const asking = (draft?.stance && question) || t(!draft ? "targets" : draft.aimed ? "chooseStance" : "chooseTarget");
      if (prompt.textContent !== asking) prompt.textContent = asking;
      for (const set of sets) {
        set.enable(Boolean(draft));
        set.mark(draft?.target);
      }
      stances.enable(draft?.target !== undefined);
      stances.mark(draft?.stance ?? draft?.original?.stance);
      answers.enable(draft?.target !== undefined);
      answers.mark(draft?.answer);
      remove.hidden = !draft?.original;
      cancel.hidden = !draft;
    },
  };
}
