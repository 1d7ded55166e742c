/** How long things are on screen: a monotonic clock that stands still while the tab is hidden. */

let hiddenFor = 0;
let hiddenSince = document.hidden ? performance.now() : null;

document.addEventListener("visibilitychange", () => {
  if (hiddenSince !== null) hiddenFor += performance.now() - hiddenSince;
  hiddenSince = document.hidden ? performance.now() : null;
});

export function visibleTime() {
  return (hiddenSince ?? performance.now()) - hiddenFor;
}
