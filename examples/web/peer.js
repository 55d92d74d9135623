// The peer: tfjs's WebGL backend, in a context of its own.

import { Waiter } from './timing.js';

/** @import * as Core from '@tensorflow/tfjs-core' */
/** @import * as WebGl from '@tensorflow/tfjs-backend-webgl' */
/** @import { Contender, Layer } from './measure.js' */

export const tfjsStalled = 'tfjs did not load. Check the connection, and try again.';

/** @param {string} src */
function loadScript(src) {
  return new Promise((resolve, reject) => {
    const onerror = () => reject(new Error(tfjsStalled));
    document.head.append(
      Object.assign(document.createElement('script'), { src, onload: resolve, onerror }),
    );
  });
}

async function loadTfjs() {
  const page = /** @type {{ tf?: typeof Core & Partial<typeof WebGl> }} */ (globalThis);
  if (!page.tf) await loadScript('tfjs/tf-core.es2017.min.js');
  if (!page.tf?.MathBackendWebGL) await loadScript('tfjs/tf-backend-webgl.es2017.min.js');
  return /** @type {typeof Core & typeof WebGl} */ (page.tf);
}

/** A new backend each time, since tfjs's own never gets over a reset of the GPU. */
export async function startTfjs() {
  const tf = await loadTfjs();
  const backend = new tf.MathBackendWebGL(document.createElement('canvas'));
  tf.removeBackend('webgl');
  tf.registerBackend('webgl', () => backend);
  await tf.setBackend('webgl');
  tf.env().set('WEBGL_CPU_FORWARD', false);
  const gl = /** @type {WebGL2RenderingContext} */ (backend.gpgpu.gl);

  /** @type {(layer: Layer, data: Float32Array) => Contender} */
  const contender = ({ shape, reduction, window, stride, pad }, data) => {
    const x = tf.tensor4d(data, shape);
    const pool = reduction === 'max' ? tf.maxPool : tf.avgPool;
    const edges = pad ?? 'valid';
    // A long sliding window as two pools is its fastest way.
    const run = () =>
      window > 3 && stride === 1 && pad
        ? tf.tidy(() => pool(pool(x, [1, window], 1, edges), [window, 1], 1, edges))
        : pool(x, window, stride, edges);
    const waiter = new Waiter(gl, 'floats');
    let y = run();
    return {
      isExact: tf.env().getBool('WEBGL_RENDER_FLOAT32_ENABLED'),
      timeOnce() {
        y.dispose();
        return waiter.time(() => {
          y = run();
          return /** @type {WebGLTexture} */ (backend.texData.get(y.dataId).texture?.texture);
        });
      },
      download: () => Promise.resolve(y.dataSync()), // `data` would wait for ever after a reset.
      dispose: () => [x, y, waiter].forEach((it) => it.dispose()),
    };
  };
  return { gl, contender, dispose: () => gl.getExtension('WEBGL_lose_context')?.loseContext() };
}
