/** A file that is chosen, or dropped anywhere on the page, goes to its preview at once. */

const form = /** @type {HTMLFormElement} */ (document.querySelector("form[data-upload]"));
const input = /** @type {HTMLInputElement} */ (form.querySelector('input[type="file"]'));
const notice = /** @type {HTMLElement} */ (form.querySelector('.dropzone [role="status"]'));
const hint = notice.textContent;

function send() {
  if (!input.files?.length) return;
  notice.textContent = `Reading ${input.files.length > 1 ? `${input.files.length} files` : input.files[0].name}…`;
  form.submit();
}

/** @param {DragEvent} event */
function carriesFiles({ dataTransfer, target }) {
  const forAnother = target instanceof HTMLInputElement && target.type === "file" && target !== input;
  return dataTransfer?.types.includes("Files") && !forAnother;
}

input.addEventListener("change", send);

document.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  form.closest("details")?.setAttribute("open", "");
  form.classList.add("dragging");
});

document.addEventListener("dragleave", () => form.classList.remove("dragging"));

document.addEventListener("drop", (event) => {
  form.classList.remove("dragging");
  if (!event.dataTransfer || !carriesFiles(event)) return;
  event.preventDefault();
  if (event.dataTransfer.files.length > 1 && !input.multiple) {
    notice.textContent = "Drop one file at a time.";
    return;
  }
  input.files = event.dataTransfer.files;
  send();
});

// Back on this page, choosing the same file again must count as a change.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  form.reset();
  notice.textContent = hint;
});
