/** The builder's requests. */

const TOKEN = "input[name=csrfmiddlewaretoken]";

/** @param {Document} page */
const tokenOf = (page) => page.querySelector(TOKEN)?.getAttribute("value") ?? "";
let token = tokenOf(document);

/**
 * The reply, or one that has `faults` and `unreached`.
 * @param {string} address
 * @param {Record<string, string | Blob>} fields
 * @returns {Promise<any>}
 */
export async function post(address, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const send = () => fetch(address, { method: "POST", body, headers: { "X-CSRFToken": token } });
  try {
    let response = await send();
    if (response.status === 403) {
      // Signing in again, in another tab, has changed the token.
      token = tokenOf(new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html"));
      response = await send();
    }
    return await response.json();
  } catch {
    const message = "The server could not be reached, or you were signed out. Your edits are still here. Sign in again in another tab if need be, then try again.";
    return { faults: [{ field: "", message }], unreached: true };
  }
}
