/** The builder's words, and what it shows first. A key that is not listed here still appears, under its own name. */

/** By key, or by `section.key`. @type {Record<string, string>} */
const LABELS = {
  slug: "Short name", judgments_per_unit: "People per screen", key: "Stored as", name: "Shown as",
  shortcut: "Keyboard shortcut", question: "Wording of the question", targets: "Aspects to mark",
  allow_neutral: "Allow neutral passages", flags: "Flags on a whole text", set: "Heading", items: "Only these items",
  "Check.items": "Items in place of texts", "Example.items": "Items in place of texts", attribute: "Goes by",
  "Option.description": "Definition", "Target.description": "Definition", "Condition.key": "Name", "Origin.round": "Copy of",
  "Checks.units": "Checks", show: "Columns to show",
  "RoundDocument.sample": "Draw a random sample", "Sampling.size": "Items to draw", "Sampling.column": "Column to stratify by",
  screen_out_cents: "Pay if screened out, in cents", screen_out_places: "Most people paid for being screened out",
  "Prolific.places": "People to recruit", "Prolific.content": "Kind of content warning",
  "Prolific.project": "Prolific project id", "Prolific.workspace": "Prolific workspace id", min_hourly_cents: "Least pay per hour, in cents",
  "Origin.items": "Items taken", id_parameter: "Parameter with the person’s id", session_parameter: "Parameter with their session",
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
  equidistant: "They are equally far apart", show_if: "When it is asked", exclusive: "Cannot be ticked with others",
  "Multiple.min": "Fewest ticks", "Multiple.max": "Most ticks", "Checkbox.description": "Definition",
  "Prompt.required": "Every field must be filled", span_question: "Ask a question about each passage", strings: "Your own wording",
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
  listed: "As in the file", mixed: "Shuffled, mixing people", item: "An item", farewell: "Closing words",
  multiple: "Tick all that apply", "ngram-svm": "Linear SVM", maxent: "Logistic regression", ngrams: "N-grams", training: "Practice",
  proportional: "By a column, in proportion", equal: "By a column, equally many", unsure: "More where a model is unsure", rare: "More of a model’s rare labels",
  link: "Anyone with the link", invitation: "Invited people only", platform: "Another platform",
};

/** Where the schema's description speaks of keys, or of what a picker makes plain. @type {Record<string, string>} */
const HINTS = {
  "Check.expected": "", "Example.expected": "", "Option.description": "", "Target.description": "", "Checkbox.description": "",
  "RoundDocument.language": "That of the buttons and messages. You write the instructions, questions and labels yourself.",
  "RoundDocument.strings": "Replace any button, hint or message that participants read.",
  "Condition.key": "What reports call it. Participants never see it.",
  "Check.attention": "Its text says what to choose. There, {answer} stands for the expected button, or {best} and {worst} for the two words.",
  "Recruitment.source": "Invited people get their personal links under Recruitment.",
};

/** What the examples in each list are called. @type {Record<string, string>} */
const EXAMPLES = { "checks.units": "Check", training: "Practice screen", "quiz.units": "Quiz screen" };

/** What one entry of a list is called. @type {Record<string, string>} */
const ENTRIES = {
  labels: "label", targets: "aspect", questionnaire: "question", screening: "requirement", prompts: "topic",
  training: "practice screen", "Checks.units": "check", "Quiz.units": "quiz screen",
};

/** In a kind's settings and in list entries, these stand in the open, as does whatever must be given. */
export const COMMON = new Set([
  "target", "labels", "targets", "question", "questions", "best_label", "worst_label", "count", "allow_pass", "design", "budget",
  "name", "text", "type", "min", "max", "min_label", "max_label", "texts", "expected", "attention", "explanation",
  "instructions", "allow", "description", "show_if", "exclusive", "span_question",
]);

/** A round's folded parts. Keys that none of them lists go into the last. @type {[string, string[]][]} */
export const ROUND_FOLDS = [
  ["Context for each text", ["show"]],
  ["Who sees which items", ["items", "sample", "order", "max_per_participant", "quota", "overlap", "lists", "conditions"]],
  ["Spending fewer judgments", ["adaptive", "closing", "active_learning"]],
  ["Practice and quiz", ["training", "quiz"]],
  ["Checks and exclusion", ["checks", "repeats", "quality"]],
  ["Language and wording", ["language", "strings"]],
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
export const screenName = (/** @type {string} */ screen) => {
  const [, part, index] = screen.match(/^([a-z.]+)\[(\d+)\]$/) ?? [];
  return part ? `${EXAMPLES[part]} ${Number(index) + 1}` : nameOf(screen);
};
/** @param {string[]} names */
export const listed = (names, last = "and") => names.map((name) => `“${name}”`).reduce((all, name, index) => `${all}${index < names.length - 1 ? "," : ` ${last}`} ${name}`);
/** Says “Texts per screen” for `tuple_size`. @param {string} words */
export const withoutKeys = (words) => words.replace(/“?\b([a-z]+(?:_[a-z]+)+)\b”?/g, (whole, key) => (key in LABELS ? `“${LABELS[key]}”` : whole));
export const hintOf = (description = "", name = "") => withoutKeys(HINTS[name] ?? description).replace(/\bslug\b/g, "short name").replace(/\b(?:ordinary )?unit(s?)\b/g, "screen$1").replace(/^Units/, "Screens");
export const entryOf = (/** @type {string} */ key, name = "") => ENTRIES[name] ?? ENTRIES[key] ?? key.replace(/s$/, "").replaceAll("_", " ");

/** The builder's name for the field at a fault's path, if it has one. @param {string} path */
export function fieldName(path) {
  const key = path.match(/([a-z_]+)(?:\[\d+\])*$/)?.[1];
  return key && key !== "rounds" ? labelOf(key) : "";
}
