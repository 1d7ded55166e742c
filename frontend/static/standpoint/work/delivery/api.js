/** Requests to the server. They succeed, or fail for now (`Unreachable`), or fail for good (`Refused`). */

/** @import { Call } from "../types.js" */

const TIMEOUT_MS = 15_000;

export class Unreachable extends Error {
  /** @param {number} [retryAfter] Seconds that the server asked us to wait. */
  constructor(retryAfter = 0) {
    super("The server cannot be reached.");
    this.retryAfter = retryAfter;
  }
}

export class Refused extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {string} [code]
   */
  constructor(status, message, code = "") {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/**
 * @param {string} root
 * @returns {Call}
 */
export function connect(root) {
  return async (method, path, token, body) => {
    const request = {
      method,
      headers: {
        "Content-Type": "application/json",
        // For a refusal where the server cannot tell the round.
        "Accept-Language": document.documentElement.lang,
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    const response = await fetch(root + path, request).catch(() => null);
    const reply = await response?.json().catch(() => null);
    if (response?.ok && reply) return reply;
    // Only our own error shape is a refusal: a proxy's or a hotspot's page says nothing about the answer.
    if (response && reply?.error?.message && response.status < 500 && response.status !== 429) {
      throw new Refused(response.status, reply.error.message, reply.error.code);
    }
    throw new Unreachable(Number(response?.headers.get("Retry-After")) || 0);
  };
}
