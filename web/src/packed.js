// What `rowsmith ship` packed into the page.
import { find } from "./markup.js";

/** The slots that the page has weights for. */
export function packedSlots() {
  return [...document.querySelectorAll("[data-weights]")].map((script) => script.getAttribute("data-weights") ?? "");
}

/** The bytes of a script that holds them gzipped, in base 64. @param {string} selector */
export async function unpack(selector) {
  const text = atob(find(selector, HTMLScriptElement).text);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
