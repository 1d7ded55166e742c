/** Puts the annotator's page together. */

import { connect } from "./delivery/api.js";
import { Desk } from "./shell/desk.js";
import { importModule } from "./modules.js";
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
  const [round, extra] = await Promise.all([loadRound(boot.round), boot.coder && importModule(boot.coder.module)]);
  /** @type {import("./types.js").Coder | undefined} */
  const coder = extra?.coder(boot, call);
  const session = new Session(boot, round, coder?.call ?? call, store, new Outbox(lasting));
  session.coder = coder;
  const desk = new Desk(boot, session, store);
  coder?.attach(session, desk);

  addEventListener("beforeunload", (event) => {
    if (!boot.preview && (session.outbox.waiting().length || desk.changed)) event.preventDefault();
  });
  desk.open();
}
