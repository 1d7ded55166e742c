/** Loading code and styles over a connection that may fail. It imports nothing, since it must load when others do not. */

const TIMEOUT_MS = 30_000;
const SOON_MS = 500;
const BETWEEN_RELOADS_MS = 10_000;
const GONE = 410;
/** The folder that this page's files come from. Each version of the product has its own among the static files. */
const EDITION = new URL("../../", import.meta.url).pathname;
const STATIC = new URL("../../../", import.meta.url).pathname;
export const STEP_STYLES = `${EDITION}standpoint/steps/steps.css`;
export const CATALOGUES = `${STATIC}standpoint/locale/`;

/** The connection failed, and a later try may work. */
export class NotLoaded extends Error {}

/** @type {Map<string, number>} */
const failures = new Map();
/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/**
 * A browser remembers an import that failed, so each further try asks under another address.
 * @param {string} address
 */
export async function importModule(address) {
  const failed = failures.get(address) ?? 0;
  const own = address.startsWith(STATIC) ? EDITION + address.slice(STATIC.length) : address;
  const late = new Promise((_, reject) => setTimeout(() => reject(new NotLoaded(address)), TIMEOUT_MS));
  try {
    return await Promise.race([import(failed ? `${own}?try=${failed}` : own), late]);
  } catch (error) {
    if (!(error instanceof NotLoaded || notFetched(error))) throw error;
    failures.set(address, failed + 1);
    throw new NotLoaded(address);
  }
}

/** @param {unknown} error Only its words tell a failed fetch from a fault in the module, which no retry would mend. */
export function notFetched(error) {
  return error instanceof TypeError && /module|MIME/i.test(error.message);
}

/**
 * Whether only a reload will help. The browser also remembers a failed import that the module makes in its turn.
 * @param {string} address
 */
export async function stuck(address) {
  const server = await askServer();
  if (server !== "there") return server === "upgraded";
  return (failures.get(address) ?? 0) > 1 && isScript(await probe(address)) && !(await importModule(address).catch(() => null));
}

/** Whether the server can be reached, and still has this page's version. */
export async function askServer() {
  const response = await probe(import.meta.url);
  return isScript(response) ? "there" : response?.status === GONE ? "upgraded" : "away";
}

/** @param {string} address */
function probe(address) {
  return fetch(address, { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
}

/** @param {Response | null} response A hotspot's own page in a script's place does not count. */
function isScript(response) {
  return Boolean(response?.ok && response.headers.get("Content-Type")?.includes("javascript"));
}

/** Resolves when the page may reload itself: soon, unless it has only just done so. */
export function timeToReload() {
  const [{ type }] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const wait = Math.max(SOON_MS, type === "reload" ? BETWEEN_RELOADS_MS - performance.now() : 0);
  return new Promise((resolve) => setTimeout(resolve, wait));
}

/** @param {string} address */
export function loadStyles(address) {
  const loading =
    sheets.get(address) ??
    new Promise((resolve, reject) => {
      const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: address, onload: resolve });
      sheet.onerror = () => {
        sheets.delete(address);
        sheet.remove();
        reject(new NotLoaded(address));
      };
      document.head.append(sheet);
    });
  sheets.set(address, loading);
  return loading;
}
