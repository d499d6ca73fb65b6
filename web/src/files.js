// Games that come and go: opening, dropping, pasting, saving and sharing.
/** @import { Store } from "./store.js" */
import { addressOf, positionOf } from "./address.js";
import { find } from "./markup.js";
import { reviewOf } from "./review.js";
import { saveSgf } from "./save.js";
import { Thinker } from "./thinker.js";

/** The engine's limit for text, and one byte by which it sees that a file is over it. */
const MOST_BYTES = (64 << 20) + 1;
const MOST_WARNINGS = 5;

/** @param {Store} store @param {WebAssembly.Module} module */
export function offerFiles(store, module) {
  const [picker, number] = ["#file", "#number"].map((id) => find(id, HTMLInputElement));
  const [dialog, pasted] = [find("dialog", HTMLDialogElement), find("textarea", HTMLTextAreaElement)];
  /** What the latest game came from. @type {Blob | null} */
  let source = null;

  /** Reads in a worker of its own, since an archive may be large. @param {Blob} blob */
  async function open(blob, wanted = 1) {
    const [name, reader] = [blob instanceof File ? blob.name : null, new Thinker(module)];
    const bytes = new Uint8Array(await blob.slice(0, MOST_BYTES).arrayBuffer());
    const request = { name, usual: positionOf(store.state).game.rules, number: wanted };
    const { game, count, warnings } = await reader.ask("open", request, { bytes }).finally(() => reader.close());
    const tab = game.stones.length > game.placed && store.state.tab !== "analyse" ? "review" : "analyse";
    store.replace({ tab, study: { game, ply: game.stones.length }, trunk: null, studied: store.state.duel.sgf });
    store.say(warnings.slice(0, MOST_WARNINGS).join("\n"));
    source = blob;
    Object.assign(number, { max: count, value: wanted });
    find("#several", HTMLElement).hidden = count < 2;
    find("#several span", HTMLElement).textContent = `of ${count} in ${name ?? "the text"}`;
  }

  /** @param {DataTransfer | null} data */
  function receive(data) {
    const [file, text] = [data?.files[0], data?.getData("text/plain").trim()];
    if (file || text) store.attempt(() => open(file ?? new Blob([text ?? ""])));
  }

  for (const button of document.querySelectorAll(".open")) button.addEventListener("click", () => picker.click());
  for (const button of document.querySelectorAll(".paste")) button.addEventListener("click", () => dialog.showModal());
  picker.onchange = () => {
    const file = picker.files?.[0];
    if (file) store.attempt(() => open(file));
    // Otherwise the same file could not be chosen again.
    picker.value = "";
  };
  number.onchange = () => store.attempt(() => source && number.reportValidity() && open(source, number.valueAsNumber));
  dialog.onclose = () => {
    if (dialog.returnValue === "open" && pasted.value.trim()) store.attempt(() => open(new Blob([pasted.value])));
    dialog.returnValue = "";
  };
  document.onpaste = ({ target, clipboardData }) => target === pasted || target === number || receive(clipboardData);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    receive(event.dataTransfer);
  };

  find("#save", HTMLButtonElement).onclick = () => {
    const review = store.state.tab === "review" && reviewOf(store.state);
    saveSgf(review ? "review" : "game", (review || positionOf(store.state).game).sgf);
  };
  find("#share", HTMLButtonElement).onclick = () => {
    const link = new URL(addressOf(store.state), location.toString()).toString();
    // Only a secure page may have the clipboard.
    const copied = navigator.clipboard?.writeText(link) ?? Promise.reject();
    copied.then(
      () => store.say("The link to this position is copied."),
      () => store.say(link),
    );
  };
}
