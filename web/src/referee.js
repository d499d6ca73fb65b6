// The engine on the page's own thread, for what takes no time: the rules, and short texts.
/** @import { Calls, Reply } from "./types.js" */
import { startEngine } from "./engine.js";

/** @typedef {Awaited<ReturnType<typeof startReferee>>} Referee */

/** @param {WebAssembly.Module} module */
export async function startReferee(module) {
  /** @type {Reply} */
  let latest;
  const serve = await startEngine(module, (reply) => (latest = reply));

  /**
   * @template {keyof Calls} K
   * @param {K} call @param {Calls[K][0]} request @param {Uint8Array} [bytes] @returns {Calls[K][1]}
   */
  function ask(call, request, bytes) {
    serve({ call, ...request }, bytes);
    if ("answer" in latest) return /** @type {Calls[K][1]} */ (latest.answer);
    throw new Error("error" in latest ? latest.error : "the engine gave no answer");
  }

  /** The game in `text`, which may be empty. @param {string} rules @param {string} text */
  const read = (rules, text) =>
    ask("open", { name: null, usual: rules, number: 1 }, new TextEncoder().encode(text)).game;
  return { ask, read };
}
