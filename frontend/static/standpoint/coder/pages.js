/** Blurring on a coder's pages and in a meeting. What the person chose in the screen's menu holds here too. */

import { Store } from "../work/delivery/store.js";

const { dataset } = document.body;

if (dataset.scope) {
  const chosen = new Store(dataset.scope, "shared" in dataset ? "sessionStorage" : "localStorage").get("blur");
  if (chosen !== null) document.querySelector("main")?.toggleAttribute("data-blurred", chosen);
}

for (const item of document.querySelectorAll("[data-blurred] .coded")) {
  const texts = /** @type {NodeListOf<HTMLElement>} */ (item.querySelectorAll(".sensitive"));
  // A screen reader would read out what the blur hides.
  for (const text of texts) text.inert = true;
  item.querySelector(".reveal")?.addEventListener("click", () => {
    item.classList.add("revealed");
    for (const text of texts) text.inert = false;
    texts[0].tabIndex = -1;
    texts[0].focus();
  });
}

dataset.ready = "";
