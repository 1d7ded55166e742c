/** Loads the annotator's page, and loads it again if a part of it did not arrive. */

import { askServer, NotLoaded, notFetched, timeToReload } from "./modules.js";

/** @param {HTMLLinkElement} link */
function arrived(link) {
  try {
    return Boolean(link.sheet?.cssRules.length);
  } catch {
    return false;
  }
}

async function start() {
  const links = /** @type {NodeListOf<HTMLLinkElement>} */ (document.querySelectorAll("link[data-needed]"));
  // WebKit may run this before the style sheets have come, or failed to.
  if (![...links].every(arrived) && document.readyState !== "complete") {
    await new Promise((loaded) => addEventListener("load", loaded));
  }
  if (![...links].every(arrived)) throw new NotLoaded();
  await (await import("./main.js")).open();
}

start().catch(async (error) => {
  if (!(error instanceof NotLoaded || notFetched(error))) throw error;
  document.getElementById("fallback")?.classList.add("retrying");
  // Reloading without a connection would leave the browser's own error page, which never tries again.
  do await timeToReload();
  while ((await askServer()) === "away");
  location.reload();
});
