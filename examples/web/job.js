// What the form asks for: a pool, a warp, or the background blur.

import { backgroundBlurInCpp, recordBackgroundBlur, recorded } from './background.js';
import { callIn, fieldsOf, inCpp, listing } from './call.js';

/** @import { Backend, Operator, Tensor } from './fragpool/index.js' */
/**
 * @typedef {object} Job
 * @property {(gpu: Backend, input: Tensor) => Operator} prepare It is then ready to run.
 * @property {string} cpp
 * @property {boolean} [hasOwnShape] Its result does not lie over the picture.
 */

/**
 * @param {HTMLFormElement} form
 * @param {readonly number[]} shape
 * @returns {Job}
 */
function poolIn(form, shape) {
  const call = callIn(form, shape);
  /** @type {Job['prepare']} */
  const prepare = (gpu, input) => {
    const pool = gpu.createPool(call.reduction, call.options);
    try {
      return pool.reshape(input).setup({ input });
    } catch (error) {
      pool.dispose();
      throw error;
    }
  };
  return { prepare, cpp: inCpp(call, shape) };
}

/**
 * @param {Record<string, string>} fields
 * @param {readonly number[]} shape
 * @returns {Job}
 */
function warpIn({ fit, angle, zoom }, shape) {
  const [height, width] = shape;
  const rect = [width / 2, height / 2, width / +zoom, height / +zoom, (+angle * Math.PI) / 180];
  const options = { size: 512, fit: /** @type {'contain'} */ (fit), fill: 114 };
  const numbers = rect.map((it) => `${it.toFixed(2)}F`).join(', ');
  return {
    prepare: (gpu, input) =>
      recorded(gpu, (kept) => {
        const rects = kept(gpu.upload(Float32Array.from(rect), [1, 5]));
        return gpu.warp(input, { ...options, rects });
      }),
    cpp: listing(shape, [
      '    // Its centre, its sides and its angle.',
      `    Tensor rect =  gpu.upload({1, 5}, std::vector{${numbers}});`,
      '    return gpu.warp(x, {',
      `        .size = ${options.size},`,
      '        .rects = rect,',
      `        .fit = Fit::${fit},`,
      `        .fill = ${options.fill},`,
      '    });',
    ]),
    hasOwnShape: true,
  };
}

/**
 * @param {HTMLFormElement} form
 * @param {readonly number[]} shape Of the picture.
 * @returns {Job}
 */
export function jobIn(form, shape) {
  const fields = fieldsOf(form);
  if (fields.job === 'pool') return poolIn(form, shape);
  if (fields.job === 'warp') return warpIn(fields, shape);
  const [x, y, tall] = [fields.across, fields.down, fields.tall].map((it) => +it / 100);
  const wide = (0.75 * tall * shape[0]) / shape[1];
  return {
    prepare: (gpu, input) => recordBackgroundBlur(gpu, input, [x, y, wide, tall]),
    cpp: listing(shape, [backgroundBlurInCpp], ', const Tensor& mask'),
  };
}
