/** Puts the annotator's page together. */

import { connect } from "./delivery/api.js";
import { Desk } from "./shell/desk.js";
import { Outbox } from "./delivery/outbox.js";
import { loadRound, Session } from "./delivery/session.js";
import { Store } from "./delivery/store.js";

export async function open() {
  /** @type {import("./types.js").Boot} */
  const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
  const call = boot.preview ? (await import("./delivery/preview.js")).rehearse(boot) : connect(boot.api);
  const scope = boot.preview ? null : boot.api + boot.study.slug;
  const lasting = new Store(scope);
  // On a shared computer the person is known only to their tab, while undelivered answers outlast it.
  const store = boot.round.care.shared_computer ? new Store(scope, "sessionStorage") : lasting;
  const session = new Session(boot, await loadRound(boot.round), call, store, new Outbox(lasting));
  const desk = new Desk(boot, session, store);

  addEventListener("beforeunload", (event) => {
    if (!boot.preview && (session.outbox.waiting().length || desk.changed)) event.preventDefault();
  });
  desk.open();
}
