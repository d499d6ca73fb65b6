// The engine off the page's thread. The first message is its module, and the others are requests.
import { startEngine } from "./engine.js";

/** @type {ReturnType<typeof startEngine> | undefined} */
let started;

self.onmessage = async ({ data }) => {
  try {
    if (started) (await started)(data.request, data.bytes);
    else started = startEngine(data, (reply) => self.postMessage(reply));
  } catch (cause) {
    // The engine is of no use after this, and the page replaces a worker that reports an error.
    reportError(cause);
  }
};
