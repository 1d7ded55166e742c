/** Signs that an assertion will be hard for others to judge. Word lists can be wrong, so these only advise. */

/** @typedef {"self_contained" | "hedge" | "first_person" | "pronoun"} Hint */

/** @param {string} source A pattern for whole words. Its first group, or else all of it, is what a hint quotes. */
const words = (source) => new RegExp(String.raw`(?:^|[^\p{L}\p{M}\p{N}])(${source})(?![\p{L}\p{M}\p{N}])`, "iu");

/** For languages that put no spaces between words. @param {string} source */
const anywhere = (source) => new RegExp(`(${source})`, "u");

/**
 * The signs of a language for which word lists will do.
 * @param {Record<"linking" | "hedges" | "own" | "pronouns", string>} lists The first and the last count only at the start.
 */
const listed = ({ linking, hedges, own, pronouns }, find = words) => ({
  self_contained: [find(`^(?:${linking})`)],
  hedge: [find(hedges)],
  first_person: [find(own)],
  pronoun: [find(`^(?:${pronouns})`)],
});

/** By language. One that is not here gets no hints. @type {Record<string, Record<Hint, RegExp[]>>} */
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
  fr: listed({ linking: "et|mais|donc|cependant|sinon|de plus", hedges: "peut-être|probablement|sans doute|semble(?:nt)?|pourrai(?:en)?t", own: "je|j(?=['’])|moi|mon|mes", pronouns: "ils|elles?|cela|ça|ceci" }),
  es: listed({ linking: "y|pero|además|por eso|sin embargo", hedges: "quizás?|tal vez|probablemente|posiblemente|parecen?|podrían?", own: "yo|mis?|creo|pienso|opino", pronouns: "él|ellas?|ellos|eso|esto" }),
  pt: listed({ linking: "e|mas|além disso|por isso|porém", hedges: "talvez|provavelmente|possivelmente|parecem?|poderiam?", own: "eu|meus?|minhas?|acho|penso", pronouns: "eles?|elas?|isso|isto" }),
  it: listed({ linking: "e|ma|inoltre|quindi|però|tuttavia", hedges: "forse|probabilmente|magari|sembra(?:no)?|potrebbe(?:ro)?", own: "io|mi[oae]|secondo me|penso|credo", pronouns: "lui|lei|loro|ciò" }),
  nl: listed({ linking: "en|maar|bovendien|daarom|dus|toch", hedges: "misschien|waarschijnlijk|wellicht|lijkt|lijken", own: "ik|mij|mijn", pronouns: "hij|zij|ze|dat|dit" }),
  cs: listed({ linking: "a|ale|navíc|proto|jinak", hedges: "možná|asi|snad|pravděpodobně|zdá se", own: "já|mě|mně|můj|moje|myslím", pronouns: "on|ona|oni|to|tohle" }),
  pl: listed({ linking: "a|i|ale|poza tym|dlatego|jednak", hedges: "być może|chyba|prawdopodobnie|wydaje się", own: "ja|mnie|mój|moim|moja|uważam|myślę", pronouns: "on|ona|oni|one|to" }),
  ru: listed({ linking: "а|и|но|кроме того|поэтому|однако", hedges: "возможно|наверное|вероятно|может быть|кажется", own: "я|мне|меня|мо[йяёеи]|по-моему", pronouns: "он[аои]?|это" }),
  ar: listed({ linking: "و?لكن|و?لذلك|أيضًا|أيضا", hedges: "ربما|لعل|يبدو|من المحتمل", own: "أنا|برأيي|رأيي|أعتقد|أظن", pronouns: "هو|هي|هم" }),
  hi: listed({ linking: "और|लेकिन|इसलिए|इसके अलावा", hedges: "शायद|संभवतः|हो सकता है", own: "मैं|मुझे|मेर[ाीे]", pronouns: "यह|वह|ये|वे" }),
  zh: listed({ linking: "而且|但是|所以|因此|另外", hedges: "也许|也許|或许|或許|大概|似乎|好像", own: "我[认認][为為]|我[觉覺]得|我的", pronouns: "[他她它][们們]?" }, anywhere),
  ja: listed({ linking: "そして|しかし|でも|だから|また、", hedges: "たぶん|多分|おそらく|かもしれ(?:ない|ません)", own: "[私僕俺][はがの]|と思(?:う|います)", pronouns: "それ|これ|あれ|彼ら|彼女" }, anywhere),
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
    for (const sign of SIGNS[language.split("-")[0]]?.[hint] ?? []) {
      const found = sign.exec(text.trim().replace(LOOKALIKES, "war"));
      if (found) return { hint, quote: found[2] ?? found[1] };
    }
  }
}
