// The peer: tfjs's WebGL backend, in a context of its own.

import { Waiter } from './timing.js';

/** @import * as Core from '@tensorflow/tfjs-core' */
/** @import { MathBackendWebGL } from '@tensorflow/tfjs-backend-webgl' */
/** @import { Contender, Layer } from './measure.js' */

/** @param {string} src */
function loadScript(src) {
  return new Promise((resolve, reject) => {
    const onerror = () => reject(new Error(`${src} did not load`));
    document.head.append(
      Object.assign(document.createElement('script'), { src, onload: resolve, onerror }),
    );
  });
}

/** @returns {Promise<(layer: Layer, data: Float32Array) => Contender>} */
export async function loadTfjs() {
  const page = /** @type {{ tf?: typeof Core }} */ (globalThis);
  if (!page.tf) await loadScript('tfjs/tf-core.es2017.min.js');
  const tf = /** @type {typeof Core} */ (page.tf);
  if (!tf.findBackendFactory('webgl')) await loadScript('tfjs/tf-backend-webgl.es2017.min.js');
  if (!(await tf.setBackend('webgl'))) throw new Error("tfjs's WebGL backend does not start here");
  tf.env().set('WEBGL_CPU_FORWARD', false);
  const backend = /** @type {MathBackendWebGL} */ (tf.backend());

  return ({ shape, reduction, window, stride, pad }, data) => {
    const x = tf.tensor4d(data, shape);
    const pool = reduction === 'max' ? tf.maxPool : tf.avgPool;
    const edges = pad ?? 'valid';
    // A long sliding window as two pools is its fastest way.
    const run = () =>
      window > 3 && stride === 1 && pad
        ? tf.tidy(() => pool(pool(x, [1, window], 1, edges), [window, 1], 1, edges))
        : pool(x, window, stride, edges);
    const waiter = new Waiter(/** @type {WebGL2RenderingContext} */ (backend.gpgpu.gl), 'floats');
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
      download: () => y.data(),
      dispose: () => [x, y, waiter].forEach((it) => it.dispose()),
    };
  };
}
