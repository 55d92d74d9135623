// A video call's background blur around the selfie model, as in examples/models/background_blur.hpp.

import { filter } from './fragpool/index.js';
import { Model } from './model.js';

/** @import { Backend, Tensor } from './fragpool/index.js' */
/** @import { Keep, Work } from './work.js' */

export const selfieModel = new Model('selfie_segmentation.tflite', 'background_blur.hpp');
/** Of the model's input, and of its mask. */
export const side = 256;
const grey = 'dot(x.rgb, vec3(0.299, 0.587, 0.114))';

/**
 * A guided filter, by which the mask follows the picture's edges.
 * @param {Backend} gpu
 * @param {Keep} keep
 * @param {{ mask: Tensor, input: Tensor, frame: Tensor }} tensors
 */
function fitted(gpu, keep, { mask, input, frame }) {
  const guide = keep(gpu.map({ x: input }, grey, { channels: 1 }));
  const products = keep(
    gpu.map({ g: guide, p: mask }, 'vec4(g.x, p.x, g.x * g.x, g.x * p.x)', { channels: 4 }),
  );
  const means = keep(gpu.pool('avg', products, filter(5)));
  const fit =
    'vec4(0, m.y, 0, 0) + vec4(1, -m.x, 0, 0) * (m.w - m.x * m.y) / (m.z - m.x * m.x + 0.001)';
  const lines = keep(gpu.map({ m: means }, fit, { channels: 2 }));
  const smooth = keep(gpu.pool('avg', lines, filter(5)));
  const line = keep(gpu.warp(smooth, { size: frame.shape.slice(0, 2) }));
  const through = `255.0 * smoothstep(0.3, 0.7, line.x * ${grey} / 255.0 + line.y)`;
  return keep(gpu.map({ x: frame, line }, through, { outDtype: 'u8', channels: 1 }));
}

/**
 * Gives the tensor that the model's probabilities go into.
 * @param {Backend} gpu
 * @param {Work} work
 * @param {Tensor} frame
 */
export function recordBackgroundBlur(gpu, work, frame) {
  const { keep } = work;
  const full = frame.shape.slice(0, 2);
  const quarter = full.map((length) => Math.ceil(length / 4));
  const mask = keep(gpu.allocate([side, side, 1]));
  const last = keep(gpu.upload(new Float32Array(side * side).fill(0.5), mask));

  const before = work.record(() => {
    const rgb = keep(frame.channelRange([0, 3]));
    const input = keep(gpu.warp(rgb, { size: side, samples: 2, scale: 1 / 255, outDtype: 'f32' }));
    return { outputs: { input } };
  });
  work.useModel(selfieModel, [mask]);
  work.record(() => {
    const steady = keep(gpu.map({ p: mask, was: last }, 'mix(p, was, 3.0 * p * (1.0 - p))'));
    const input = /** @type {Tensor} */ (before.output);
    const person = fitted(gpu, keep, { mask: steady, input, frame });

    const small = keep(gpu.pool('avg', frame, { size: quarter }));
    const touched = keep(gpu.pool('max', person, { size: quarter }));
    const behind = keep(gpu.map({ x: touched }, '255.0 - x'));
    const { values } = gpu.poolWith(
      'avg',
      { input: small, mask: behind },
      filter(15, { weighting: 'weights', sigma: 3 }),
    );
    const soft = keep(gpu.warp(keep(values), { size: full }));
    const picture = keep(
      gpu.map({ sharp: frame, soft, person }, 'mix(soft, sharp, person / 255.0)'),
    );
    return { outputs: { picture, person }, carry: [{ result: steady, into: last }] };
  });
  return mask;
}
