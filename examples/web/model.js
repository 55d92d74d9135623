// A real model. It is loaded from this site when it is first chosen, and runs on the CPU.

/** @typedef {{ outputs: Float32Array[], time: number }} Inference With its milliseconds. */

export class Model {
  /** The example that makes the page's calls in C++. */
  cpp = '';
  #file;
  #example;
  /** @type {Worker | undefined} Set once it is ready. */
  #worker;
  /** @type {Promise<void> | undefined} */
  #loading;

  /**
   * @param {string} file
   * @param {string} example
   */
  constructor(file, example) {
    this.#file = `models/${file}`;
    this.#example = `models/${example}`;
  }

  get isReady() {
    return !!this.#worker;
  }

  /** After a failure it may be called again: a new worker remembers no failed import. */
  load() {
    return (this.#loading ??= this.#start().finally(() => (this.#loading = undefined)));
  }

  /** @param {ArrayBufferView} input */
  run(input) {
    return /** @type {Promise<Inference>} */ (ask(/** @type {Worker} */ (this.#worker), input));
  }

  async #start() {
    const worker = new Worker('model_worker.js');
    try {
      const [example] = await Promise.all([fetch(this.#example), ask(worker, this.#file)]);
      if (!example.ok) throw new Error(`HTTP status ${example.status}`);
      this.cpp = await example.text();
      this.#worker = worker;
    } catch (cause) {
      worker.terminate();
      throw new Error('The model did not load. Check the connection, and choose it again.', {
        cause,
      });
    }
  }
}

/**
 * @param {Worker} worker
 * @param {string | ArrayBufferView} question
 * @returns {Promise<unknown>}
 */
function ask(worker, question) {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    /** @param {unknown} cause */
    const fail = (cause) => reject(new Error('The model could not run here.', { cause }));
    worker.onerror = fail;
    /** @param {MessageEvent<{ result?: unknown, failure?: string }>} answer */
    port1.onmessage = ({ data }) => {
      port1.close();
      if (data.failure) fail(data.failure);
      else resolve(data.result);
    };
    worker.postMessage(question, [port2]);
  });
}
