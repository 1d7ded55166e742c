/** The shapes that the server sends and that a kind's module deals in. Only the type checker reads this file. */

/**
 * @typedef {{id: string, text: string, text2?: string, target?: string, topic?: string} & Beside} Item
 * @typedef {{image?: ImageFile, context?: ContextLine[]}} Beside
 * @typedef {{code: string, width: number, height: number}} ImageFile
 * @typedef {{name: string, value: string, link: boolean}} ContextLine
 * @typedef {{id: number, round: string, kind: string, items: Item[], thread?: Item[], suggestion?: Suggestion, recode?: Recode}} Assignment
 * @typedef {{revision: number, value: any, left: number}} Recode The answer that was sent back, to be replaced.
 * @typedef {{version: number, change: string, labels: string[], into: string | null, names: Record<string, string>}} Amendment
 * @typedef {{label: string, name: string}} Suggestion What a model would answer to the first question.
 * @typedef {{key: string, name: string, description?: string, shortcut: string}} Option
 * @typedef {{type: string, module: string}} Step
 *
 * @typedef {object} Round
 * @property {string} slug
 * @property {string} title
 * @property {number} version
 * @property {"open" | "paused" | "closed" | "draft"} state
 * @property {string} language
 * @property {import("./strings.js").Wording} wording
 * @property {string} module
 * @property {string | null} context_module Where its items may have context or images.
 * @property {string} instructions_html Sanitised by the server.
 * @property {any} settings
 * @property {number} codebook_version
 * @property {Amendment[]} [codebook_changes]
 * @property {{start_blurred: boolean, shared_computer: boolean}} care
 * @property {number} lease_seconds
 * @property {boolean} by_platform A platform sends and pays the participants.
 *
 * @typedef {object} Work
 * @property {"working" | "waiting" | "step" | "finished"} state
 * @property {Assignment[]} assignments
 * @property {Pick<Round, "slug" | "version" | "state">} round
 * @property {{done: number, total: number}} progress
 * @property {boolean} [brief] The wait is over within a minute.
 * @property {Step} [step]
 * @property {Step} [farewell]
 *
 * @typedef {object} Boot
 * @property {string} api
 * @property {string} code
 * @property {{slug: string, title: string}} study
 * @property {Record<string, string>} attributes
 * @property {Round} round
 * @property {Assignment[] | null} preview
 * @property {string} [images] In a preview: where a member gets the items' images.
 * @property {{module: string, home: string, strings: Record<string, string>, discussed_rounds: string[]} | null} [coder]
 * @property {{round: Round, before: Step[], after: any[], farewell: Step | null}} [rehearsal]
 *
 * @typedef {{value?: any, skip?: string | null, codebook_version?: number}} Reply What a person says to a unit: a value, or why they skip it.
 * @typedef {Reply & {assignment: Assignment, revision: number}} Answer
 * @typedef {(method: string, path: string, token?: string, body?: object) => Promise<any>} Call
 */

/**
 * @typedef {Record<string, () => void>} Keys Actions by key: "f", "Enter", "Shift+ArrowRight".
 *
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => Keys} keys Asked anew at every key press.
 * @property {() => void} [confirm] Does what the Next button does. With it, the arrows save a changed answer.
 */

/**
 * Half an answer, kept over a reload. A whole one should be written just as it would be submitted.
 * @template Value
 * @typedef {{read: () => Value | null, write: (value: Value) => void}} Kept
 */

/**
 * What a kind's `render` is given.
 * @template Settings, Value
 * @typedef {object} Unit
 * @property {Assignment} assignment
 * @property {Settings} settings
 * @property {Value | null} value The earlier answer, when the person has come back to correct it.
 * @property {(value: Value) => void} submit
 * @property {Kept<any>} draft
 * @property {AbortSignal} signal Aborted when the view is no longer needed.
 */

/**
 * @typedef {object} Kind The exports of a kind's module.
 * @property {(unit: Unit<any, any>) => View} render
 * @property {(settings: any) => Node[]} [help] How to answer, shown below the round's instructions.
 *
 * @typedef {{round: Round, kind: Kind}} LoadedRound
 *
 * @typedef {object} StepModule The exports of a step's module.
 * @property {(given: Stepping<any>) => View} render
 */

/**
 * What a step's `render` is given.
 * @template Shown
 * @typedef {object} Stepping
 * @property {Step & Shown & {version?: number}} step
 * @property {(method: string, path: string, body?: object) => Promise<any>} call
 * @property {LoadedRound} current
 * @property {() => void} done Asks the server what comes next, until it answers.
 * @property {(body: object) => Promise<string>} reply Sends this until it arrives. Gives the server's objection, if any.
 * @property {Kept<any>} draft
 * @property {AbortSignal} signal
 */

/**
 * What an invited coder's screen has besides. Nobody else loads its module.
 * @typedef {object} Coder
 * @property {Call} call Takes the place of the usual one.
 * @property {HTMLElement} tool For the top bar.
 * @property {HTMLElement} ending For the foot of the stage.
 * @property {(session: import("./delivery/session.js").Session, desk: import("./shell/desk.js").Desk) => void} attach
 * @property {(menu: import("./shell/care.js").CareMenu, assignment?: Assignment) => import("./dom.js").Child[]} entries
 * @property {(onUnit: boolean) => void} update
 */

export {};
