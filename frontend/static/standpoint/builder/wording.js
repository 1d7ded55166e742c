/** The builder's words, and what it shows first. A key that is not listed here still appears, under its own name. */

/** By key, or by `section.key`. @type {Record<string, string>} */
const LABELS = {
  slug: "Short name", judgments_per_unit: "People per screen", key: "Stored as", name: "Shown as",
  shortcut: "Keyboard shortcut", question: "Wording of the question", targets: "Aspects to mark",
  allow_neutral: "Allow neutral passages", flags: "Flags on a whole text", set: "Heading", items: "Only these items",
  "Check.items": "Ids of your items, in place of texts", "Example.items": "Ids of your items, in place of texts",
  "Check.target": "Target of these texts", "Example.target": "Target of these texts", closing: "Close by itself",
  copy_of: "This is a copy of another round", expected: "Expected answer", attention: "This is an attention check", quota: "Quotas by group",
  counts: "People per screen from each group", lease_seconds: "Seconds before idle work is handed on",
  max_per_participant: "Most screens per person", overlap: "Share judged by several people", lists: "Fixed lists",
  conditions: "Experimental conditions", training: "Practice screens", blocks: "Breaks", size: "Screens between breaks",
  break_seconds: "Seconds per break", checks: "Hidden checks", share: "Checks per screen", units: "Screens",
  repeats: "Share shown twice", quality: "Automatic exclusion", care: "Care for participants", then: "Continue with round",
  seed: "Random seed", warning: "Content warning", consent: "Ask for consent", "Consent.text": "Consent form",
  debriefing: "Closing words", screening: "Who may take part", allow: "Answers that pass", type: "Type of answer",
  text: "Question", allow_decline: "Offer “Prefer not to say”", ordered: "The options are ordered", min: "Lowest", max: "Highest",
  min_label: "Meaning of the lowest", max_label: "Meaning of the highest", min_length: "Fewest characters",
  max_length: "Most characters", count: "Statements per person", prompts: "Topics to write about", allow_pass: "Offer “Pass”",
  best_label: "Word for “best”", worst_label: "Word for “worst”", tuple_size: "Texts per screen",
  tuples_per_item: "Screens per text", tuples: "Your own tuples", within_topics: "Compare within topics only",
  ask_agreement: "Also ask agree or disagree", max_checks_wrong: "Share of checks that may be wrong",
  max_attention_failed: "Attention checks that may be failed", max_inconsistent: "Share of repeats that may differ",
  max_too_fast: "Share of answers that may be too fast", max_straight_lining: "Share of picks allowed in one position",
  fast_seconds: "Too fast, in seconds", min_evidence: "Checks needed before judging", codes: "Completion codes",
  return_url: "Return address", source: "Where people come from", reward_cents: "Reward in cents",
  adaptive: "Stop asking about settled items", budget: "Judgments in all", minimum: "Fewest judgments per item",
  full_depth: "Share of items never stopped", "Closing.reliability": "At this reliability",
  "Closing.judgments": "At this many judgments", "Closing.cents": "At this cost, in cents",
  "Closing.min_judgments": "Fewest judgments", "Closing.min_participants": "Fewest people",
  "Closing.min_coverage": "Least share judged twice", hold_out: "Share held out", retrain_every: "Answers between trainings",
};

/** For values of a choice, and the preview's screens. @type {Record<string, string>} */
const VALUES = {
  en: "English", de: "German", listed: "As in the file", item: "An item", farewell: "Closing words",
  "ngram-svm": "Linear SVM", maxent: "Logistic regression", ngrams: "N-grams",
};

/** What one entry of a list is called. @type {Record<string, string>} */
const ENTRIES = {
  labels: "label", targets: "aspect", questionnaire: "question", screening: "requirement", prompts: "topic",
  training: "practice screen", units: "screen",
};

/** In a kind's settings and in list entries, these stand in the open, as does whatever must be given. */
export const COMMON = new Set([
  "target", "labels", "targets", "question", "questions", "best_label", "worst_label", "count", "allow_pass", "design", "budget",
  "name", "text", "type", "min", "max", "min_label", "max_label", "texts", "expected", "attention", "explanation",
  "instructions", "allow",
]);

/** A round's folded parts. Keys that none of them lists go into the last. @type {[string, string[]][]} */
export const ROUND_FOLDS = [
  ["Who sees which items", ["items", "order", "max_per_participant", "quota", "overlap", "lists", "conditions"]],
  ["Spending fewer judgments", ["adaptive", "closing", "active_learning"]],
  ["Practice and quiz", ["training", "quiz"]],
  ["Checks and exclusion", ["checks", "repeats", "quality"]],
  ["Breaks and care", ["blocks", "care"]],
  ["Everything else", []],
];

/** @type {[string, string[]][]} */
export const STUDY_FOLDS = [
  ["Questionnaire and screening", ["questionnaire", "screening"]],
  ["Recruitment and pay", ["recruitment"]],
  ["Everything else", []],
];

/** @param {string} word */
export const plain = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

export const labelOf = (/** @type {string} */ key, section = "") => LABELS[`${section}.${key}`] ?? LABELS[key] ?? plain(key);
export const nameOf = (/** @type {string} */ value) => VALUES[value] ?? plain(value).replace(":", ": ");
export const hintOf = (description = "") => description.replace(/\bslug\b/g, "short name").replace(/\b(?:ordinary )?unit(s?)\b/g, "screen$1").replace(/^Units/, "Screens");
export const entryOf = (/** @type {string} */ key) => ENTRIES[key] ?? key.replace(/s$/, "").replaceAll("_", " ");

/** @type {[RegExp, string][]} */
const FAULTS = [
  [/^(Field required|String should have at least 1 character)$/, "Fill this in."],
  [/^String should match pattern '\^\[a-z0-9\]\[.*/, "Use small letters, digits, - and _, with no spaces."],
  [/^String should match pattern '\^\[a-z0-9\]\?.*/, "Use one small letter or digit."],
  [/^Input should be a valid integer.*/, "Give a whole number."],
  [/^Input should be a valid number.*/, "Give a number, such as 0.5."],
  [/^(?:List|Dictionary|Value) should have (at \w+ \d+) items?.*/, "This takes $1."],
  [/^(?:Input|String) should (.*)/, "This should $1."],
];

/** @param {string} message As the validator words it. */
export function plainFault(message) {
  const known = FAULTS.find(([pattern]) => pattern.test(message));
  return known ? message.replace(...known) : message;
}
