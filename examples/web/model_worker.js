// Runs one model with LiteRT, off the page's thread. The first message names its file, and each
// later one is an input. LiteRT needs a classic worker, so it is imported by a call.

/** @import { CompiledModel } from '@litertjs/core' */

/** @type {typeof import('@litertjs/core')} */
let liteRt;
/** @type {CompiledModel} */
let compiled;

/** @param {string} file */
async function loadModel(file) {
  liteRt = await import('./litert/core.js');
  Object.assign(self, { Module: { locateFile: (/** @type {string} */ name) => `litert/${name}` } });
  await liteRt.loadLiteRt('litert/');
  compiled = await liteRt.loadAndCompile(file, { accelerator: 'wasm' });
}

/** @param {Float32Array<ArrayBuffer>} numbers */
async function runModel(numbers) {
  const start = performance.now();
  const input = new liteRt.Tensor(numbers, compiled.getInputDetails()[0].shape);
  const results = await compiled.run(input);
  const outputs = results.map((result) => result.toTypedArray());
  [input, ...results].forEach((tensor) => tensor.delete());
  return { outputs, time: performance.now() - start };
}

/** @param {MessageEvent<string | Float32Array<ArrayBuffer>>} message */
onmessage = ({ data, ports: [port] }) => {
  (typeof data === 'string' ? loadModel(data) : runModel(data)).then(
    (result) => port.postMessage({ result }),
    (error) => port.postMessage({ failure: String(error) }),
  );
};
