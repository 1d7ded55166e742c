/** Reading the document's JSON Schema. */

/** @typedef {Record<string, any>} Rule A part of the schema. */

export class Schema {
  /** @param {Rule} root */
  constructor(root) {
    this.root = root;
    /** @type {{name: string, title: string, shape: string, settings: Rule}[]} */
    this.kinds = root.$defs.RoundDocument.allOf.map((/** @type {Rule} */ one) => ({
      name: one.if.properties.kind.const,
      title: one.title,
      shape: one["x-shape"],
      settings: one.then.properties.settings,
    }));
  }

  /** How a round's answers look: "labels", "agreement", "bws", "spans" or "texts". @param {{kind: string}} round */
  shapeOf(round) {
    return this.kinds.find(({ name }) => name === round.kind)?.shape;
  }

  /**
   * The rule with references followed, one `type`, and `nullable` in place of a choice of null.
   * @param {Rule | boolean} given
   * @returns {Rule}
   */
  resolve(given) {
    const { $ref, anyOf, ...own } = typeof given === "object" ? given : {};
    if ($ref) return { ...this.resolve(this.root.$defs[$ref.split("/").pop()]), ...own };
    const others = anyOf?.filter((/** @type {Rule} */ one) => one.type !== "null") ?? [];
    if (others.length === 1) return { ...this.resolve(others[0]), ...own, nullable: true };
    return { ...own, type: [own.type].flat()[0] };
  }

  /**
   * Of a choice between sections, the one that this value is.
   * @param {Rule} rule
   * @param {any} value
   */
  variant(rule, value) {
    if (!rule.discriminator) return rule;
    const { mapping, propertyName } = rule.discriminator;
    return this.resolve({ $ref: mapping[value?.[propertyName]] ?? Object.values(mapping)[0] });
  }

  /**
   * A section with its defaults, and blanks for what must be given.
   * @param {Rule} rule
   * @returns {Record<string, any>}
   */
  section(rule) {
    return Object.fromEntries(Object.entries(rule.properties).map(([key, one]) => [key, this.blank(one)]));
  }

  /**
   * Makes one section into another, with the keys that both have.
   * @param {Record<string, any>} value
   * @param {Rule} rule
   */
  refit(value, rule) {
    const blank = this.section(rule);
    for (const key of Object.keys(value)) if (!(key in blank)) delete value[key];
    for (const key of Object.keys(blank)) value[key] ??= blank[key];
  }

  /**
   * @param {Rule} given
   * @returns {any}
   */
  blank(given) {
    const rule = this.variant(this.resolve(given), null);
    if ("default" in rule) return structuredClone(rule.default);
    if (rule.properties) return this.section(rule);
    if (rule.type === "array") return Array.from({ length: rule.minItems ?? 0 }, () => this.blank(rule.items));
    return rule.type === "object" ? {} : rule.type === "string" ? "" : null;
  }
}
