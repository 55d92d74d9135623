// The form of options, as a call in JavaScript and in C++.

/** @import { PoolOptions, Reduction } from './fragpool/index.js' */
/** @typedef {{ reduction: Reduction, options: PoolOptions }} Call */

/** @type {Record<string, Record<string, string | number>>} What each changes in the form. */
export const presets = {
  'Round brush': { reduction: 'max', window: 13, shape: 'disk' },
  Dilate: { reduction: 'max', window: 9 },
  Erode: { reduction: 'min', window: 7 },
  Blur: { reduction: 'avg', window: 21, border: 'reflect' },
  Despeckle: { reduction: 'median', window: 5 },
  Contrast: { reduction: 'std', window: 5, gain: 5 },
  Mosaic: { reduction: 'avg', region: 'size', bins: 48, sampling: 'area' },
  Gaussian: { reduction: 'avg', window: 31, taps: 'gaussian' },
  Edges: { job: 'edges' },
  Letterbox: { job: 'warp' },
  'Rotated crop': { job: 'warp', fit: 'cover', angle: 25, zoom: 1.6 },
  Histogram: { reduction: 'avg', window: 1, counts: 'shown' },
  Faces: { job: 'faces' },
  'Background blur': { job: 'background' },
};

/** @param {HTMLFormElement} form */
export const fieldsOf = (form) =>
  /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

/**
 * @param {Record<string, string>} fields
 * @param {readonly number[]} shape Of the picture.
 * @returns {Call}
 */
export function callIn(fields, [height, width]) {
  const reduction = /** @type {Reduction} */ (fields.reduction);
  const { region, border, sampling } = fields;
  /** @type {(value: string, plain: number) => number | false} */
  const unless = (value, plain) => +value !== plain && +value;
  const isWindow = region === 'window';
  const bins = [height, width].map((side) =>
    Math.max(1, Math.round((+fields.bins * side) / Math.max(height, width))),
  );

  // In the order of C++'s fields. What is false is left out.
  const options = {
    window: isWindow && +fields.window,
    stride: isWindow && +fields.stride,
    dilation: isWindow && unless(fields.dilation ?? '1', 1),
    pad: isWindow && border !== 'unpadded' && 'same',
    global: region === 'global',
    size: region === 'size' && bins,
    p: reduction === 'lp' && +fields.p,
    outDtype: (['std', 'rms', 'lp', 'sum'].includes(reduction) || +fields.gain < 1 / 16) && 'u8',
    border: isWindow && !['none', 'unpadded'].includes(border) && border,
    disk: isWindow && fields.shape === 'disk',
    sampling: region === 'size' && sampling !== 'cells' && sampling,
    scale: unless(fields.gain, 1),
    percent: reduction === 'percentile' && +fields.percent,
    sigma: isWindow && fields.taps === 'gaussian' && Math.ceil(+fields.window / 6),
  };
  const given = Object.entries(options).filter(([, value]) => value !== false);
  return { reduction, options: Object.fromEntries(given) };
}

/**
 * With as few digits as give the same `float`.
 * @param {number} value
 */
export function floatInCpp(value) {
  let digits = 1;
  while (Math.fround(+value.toPrecision(digits)) !== Math.fround(value)) ++digits;
  const shortest = +value.toPrecision(digits);
  return Number.isInteger(shortest) ? `${shortest}` : `${shortest}F`;
}

/** @type {Record<string, (value: string) => string>} */
const spellings = {
  pad: (value) => `Padding::${value}()`,
  size: (value) => `{${value.replace(',', ', ')}}`,
  outDtype: (value) => `DType::${value}`,
  border: (value) => `Border::${value}`,
  sampling: (value) => `Sampling::${value}`,
  scale: (value) => floatInCpp(+value),
};

/**
 * @param {Call} call
 * @param {readonly number[]} shape
 */
export function inCpp({ reduction, options }, shape) {
  const fields = Object.entries(options).map(([key, value]) => {
    const name = key.replace(/[A-Z]/, (capital) => `_${capital.toLowerCase()}`);
    return `        .${name} = ${(spellings[key] ?? String)(String(value))},`;
  });
  return listing(shape, [
    `    return gpu.pool(Reduction::${reduction}, x, {`,
    ...fields,
    '    });',
  ]);
}

/**
 * A C++ function, in which `x` is the picture.
 * @param {readonly number[]} shape
 * @param {string[]} body
 */
export function listing([height, width], body) {
  return [
    '#include <GLES3/gl3.h>',
    '#include <fragpool/fragpool.hpp>',
    '',
    'using namespace fragpool;',
    '',
    '// `gpu` is from Backend::attach().',
    'Result<Tensor> pooled(Backend& gpu, GLuint texture) {',
    `    Tensor x = gpu.borrow({texture, GL_RGBA8, ${width}, ${height}});`,
    ...body,
    '}',
  ].join('\n');
}
