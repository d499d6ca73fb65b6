// One instance of the WebAssembly engine. The page has one for the rules, and each worker one to search with.
/** @import { Reply } from "./types.js" */

/**
 * @typedef {object} Exports What `web/engine.rs` exports.
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} inbox
 * @property {(length: number) => void} serve
 */

/** @param {WebAssembly.Module} module @param {(reply: Reply) => void} onReply */
export async function startEngine(module, onReply) {
  /** @param {number} start @param {number} length */
  const bytesAt = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length);
  const page = {
    now: () => performance.now(),
    tell: (/** @type {number} */ start, /** @type {number} */ length) =>
      onReply(JSON.parse(new TextDecoder().decode(bytesAt(start, length)))),
  };
  const engine = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { page })).exports);

  /** Every reply has come when this returns. @param {object} request @param {Uint8Array} [bytes] */
  return function serve(request, bytes = new Uint8Array()) {
    const text = new TextEncoder().encode(JSON.stringify(request));
    const inbox = bytesAt(engine.inbox(text.length + bytes.length), text.length + bytes.length);
    inbox.set(text);
    inbox.set(bytes, text.length);
    engine.serve(text.length);
  };
}
