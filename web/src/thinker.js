// The engine in a worker, for all that takes time.
/** @import { Calls, Reply } from "./types.js" */
import { find } from "./markup.js";
import { packedSlots, unpack } from "./packed.js";

/** A busy worker hears no message. Work that is no longer wanted gets this long to end before its worker is ended. */
const GRACE_MILLIS = 250;

const workerAddress = URL.createObjectURL(
  new Blob([find("#worker", HTMLScriptElement).text], { type: "text/javascript" }),
);

/**
 * @typedef {object} Options
 * @property {string} [slot] The weights that the request needs.
 * @property {Uint8Array} [bytes]
 * @property {AbortSignal} [signal]
 * @property {(share: number) => void} [onProgress]
 */

export class Thinker {
  #module;
  /** @type {Worker | null} */
  #worker = null;
  /** The weights that the worker holds. @type {string | null} */
  #slot = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * Requests are served in order. One whose signal is raised gives no answer.
   * @template {keyof Calls} K
   * @param {K} call @param {Calls[K][0]} request @param {Options} options @returns {Promise<Calls[K][1]>}
   */
  ask(call, request, options) {
    const { slot, signal } = options;
    const served = this.#queue.then(async () => {
      if (slot && slot !== this.#slot) await this.#load(slot);
      signal?.throwIfAborted();
      const answer = await this.#send({ call, ...request }, options);
      signal?.throwIfAborted();
      return /** @type {Calls[K][1]} */ (answer);
    });
    this.#queue = served.catch(() => {});
    return served;
  }

  /** Ends the worker. The next request starts another. */
  close() {
    this.#worker?.terminate();
    this.#worker = this.#slot = null;
  }

  /** @param {string} slot */
  async #load(slot) {
    if (!packedSlots().includes(slot)) throw new Error("This page has no weights for these rules.");
    this.#started();
    await this.#send({ call: "weights" }, { bytes: await unpack(`[data-weights="${slot}"]`) });
    this.#slot = slot;
  }

  #started() {
    if (!this.#worker) {
      this.#worker = new Worker(workerAddress);
      this.#worker.postMessage(this.#module);
    }
    return this.#worker;
  }

  /** @param {object} request @param {Options} options */
  #send(request, { bytes, signal, onProgress }) {
    const worker = this.#started();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const done = new AbortController();
    const answer = new Promise((resolve, reject) => {
      const abandon = (/** @type {unknown} */ reason) => {
        this.close();
        reject(reason);
      };
      const giveGrace = () => (timer = setTimeout(() => abandon(signal?.reason), GRACE_MILLIS));
      signal?.addEventListener("abort", giveGrace, { signal: done.signal });
      worker.onerror = ({ message }) => abandon(new Error(`The engine failed: ${message}`));
      worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        if ("error" in data) reject(new Error(data.error));
        else if ("answer" in data) resolve(data.answer);
        else if (!signal?.aborted) onProgress?.(data.progress);
      };
      worker.postMessage({ request, bytes });
    });
    return answer.finally(() => {
      done.abort();
      clearTimeout(timer);
    });
  }
}
