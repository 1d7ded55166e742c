/** Signs that an assertion will be hard for others to judge. Word lists can be wrong, so these only advise. */

/** @typedef {"self_contained" | "hedge" | "first_person" | "pronoun"} Hint */

/** @param {string} source A pattern for whole words. Its first group, or else all of it, is what a hint quotes. */
const words = (source) => new RegExp(String.raw`(?:^|[^\p{L}\p{N}])(${source})(?![\p{L}\p{N}])`, "iu");

/** @type {Record<"en" | "de", Record<Hint, RegExp[]>>} */
const SIGNS = {
  en: {
    self_contained: [
      words("^(and|but|also|therefore|however|otherwise|yes|no(?=,)|so(?=,))"),
      words("as (?:mentioned|said|stated)|see above|the (?:former|latter)(?= is| are|[.,]|$)"),
    ],
    hedge: [
      words("maybe|perhaps|probably|possibly|arguably|somewhat|might|seems?|could be|may be"),
      words("(?:is|are) ((?:kind|sort) of)"),
    ],
    first_person: [words(String.raw`I(?!\.e)|me|my|myself|imo|imho`)],
    pronoun: [
      words("^(he|she|they|his|her|their|its|this|these|those|that)"),
      // “It is wrong to …” refers to nothing outside the sentence.
      words(String.raw`^(it)(?!.*\s(?:to|that|if|when|whether)\s)`),
      words(String.raw`^(?:\S+\s){1,3}(it|them|this|that)[.!]?$`),
    ],
  },
  de: {
    self_contained: [
      words("^(und|aber|außerdem|deshalb|daher|trotzdem|sonst|ja|nein)"),
      words("wie (?:gesagt|erwähnt)|siehe oben|erstere[rs]?|letztere[rs]?"),
    ],
    hedge: [words("vielleicht|eventuell|wahrscheinlich|vermutlich|möglicherweise|irgendwie|könnten?|scheint|scheinen")],
    first_person: [words("ich|mir|mich|mein(?:e[mrs]?)?")],
    pronoun: [
      words("^(er|sie|ihr(?:e[mnrs]?)?|dies(?:e[mnrs]?)?|jene[mnrs]?|davon|damit(?!.*,))"),
      words("^(das) (?:ist|sind|war|wäre|hat|muss|soll|sollte|darf|kann|geht)"),
      words(String.raw`^(?:\S+\s){1,3}(es|das|dies) \S+$`),
    ],
  },
};

// Safari before 16.4 cannot read a look-behind, so what only resembles a sign is taken out beforehand.
const LOOKALIKES = /war I\b/gi;

/**
 * The first of these hints that applies, with the words that gave rise to it.
 * @param {string} text
 * @param {Hint[]} hints
 * @param {string} language
 * @returns {{hint: Hint, quote: string} | undefined}
 */
export function hintFor(text, hints, language) {
  for (const hint of hints) {
    for (const sign of SIGNS[language === "de" ? "de" : "en"][hint]) {
      const found = sign.exec(text.trim().replace(LOOKALIKES, "war"));
      if (found) return { hint, quote: found[2] ?? found[1] };
    }
  }
}
