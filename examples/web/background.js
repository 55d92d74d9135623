// A video call's background blur, as one pipeline. An ellipse stands in for a model's mask.

/** @import { Backend, Operator, Tensor } from './fragpool/index.js' */
/** @typedef {[x: number, y: number, width: number, height: number]} Ellipse In fractions of the picture. */

const ellipse = '255.0 * step(length((vec2(out_at.xy) / 256.0 - person.xy) / person.zw), 0.5)';
const composite = 'mix(soft, sharp, person / 255.0)';
const feather = /** @type {const} */ ({ window: 7, stride: 1, pad: 'same', sigma: 2 });
const blur = /** @type {const} */ ({ window: 13, stride: 1, pad: 'same', sigma: 3 });

/**
 * Records the calls that `make` makes. It passes each tensor through `kept`, which disposes it later.
 * @param {Backend} gpu
 * @param {(kept: (tensor: Tensor) => Tensor) => Tensor} make
 * @returns {Operator}
 */
export function recorded(gpu, make) {
  /** @type {Tensor[]} */
  const tensors = [];
  const recorder = gpu.record();
  try {
    const picture = make((tensor) => (tensors.push(tensor), tensor));
    tensors.push(picture);
    return recorder.finish({ outputs: { picture } });
  } finally {
    [recorder, ...tensors].forEach((it) => it.dispose());
  }
}

/**
 * @param {Backend} gpu
 * @param {Tensor} sharp
 * @param {Ellipse} place
 */
export function recordBackgroundBlur(gpu, sharp, place) {
  const full = sharp.shape.slice(0, 2);
  const quarter = full.map((side) => Math.ceil(side / 4));
  return recorded(gpu, (kept) => {
    const blank = kept(gpu.allocate({ shape: [256, 256, 1], dtype: 'u8' }));
    const mask = kept(
      gpu.map({ blank }, ellipse, { uniforms: [{ name: 'person', type: 'vec4', value: place }] }),
    );
    const person = kept(gpu.pool('avg', mask, feather));
    const input = kept(gpu.warp(sharp, { size: quarter, samples: 2 }));
    const behind = kept(gpu.map({ x: kept(gpu.warp(person, { size: quarter })) }, '255.0 - x'));
    const { values } = gpu.poolWith(
      'avg',
      { input, mask: behind },
      { ...blur, weighting: 'weights' },
    );
    const [soft, large] = [kept(values), person].map((it) => kept(gpu.warp(it, { size: full })));
    return gpu.map({ sharp, soft, person: large }, composite);
  });
}

/** The same, for a function that has the frame `x` and the mask. */
export const backgroundBlurInCpp = `    const Sizes full{x.shape()[0], x.shape()[1]};
    const Sizes quarter{(full[0] + 3) / 4, (full[1] + 3) / 4};
    Tensor person = gpu.avg_pool(mask, PoolOptions::filter(${feather.window}, {.sigma = ${feather.sigma}}));

    // The person weighs nothing in the blur, and so leaves no halo.
    Tensor small = gpu.warp(x, {.size = quarter, .samples = 2});
    Tensor behind = gpu.map({{"x", gpu.warp(person, {.size = quarter})}}, "255.0 - x");
    Indexed soft = gpu.pool_with(
        Reduction::avg, {.input = small, .mask = behind},
        PoolOptions::filter(${blur.window}, {.weighting = Weighting::weights, .sigma = ${blur.sigma}}));
    return gpu.map({{"sharp", x},
                    {"soft", gpu.warp(soft.values, {.size = full})},
                    {"person", gpu.warp(person, {.size = full})}},
                   "${composite}");`;
