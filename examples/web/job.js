// What the form asks for: a pool, edges, a warp, or the steps around a model.

import { recordBackgroundBlur, selfieModel } from './background.js';
import { callIn, fieldsOf, floatInCpp, inCpp, listing } from './call.js';
import { faceModel, recordFaces } from './faces.js';
import { filter } from './fragpool/index.js';

/** @import { Backend, Tensor } from './fragpool/index.js' */
/** @import { Model } from './model.js' */
/** @import { Display } from './viewer.js' */
/** @import { Work } from './work.js' */
/**
 * @typedef {object} Job
 * @property {(gpu: Backend, work: Work, input: Tensor) => unknown} build
 * @property {string} cpp
 * @property {Display} display
 */
/** @typedef {(fields: Record<string, string>, shape: readonly number[]) => Job} JobMaker */

/** @type {JobMaker} */
function pool(fields, shape) {
  const call = callIn(fields, shape);
  return {
    build(gpu, work, input) {
      work.operators.push(gpu.createPool(call.reduction, call.options));
      work.last.reshape(input).setup({ input });
    },
    cpp: inCpp(call, shape),
    display: 'split',
  };
}

/** @type {JobMaker} */
function edges(_, shape) {
  const [smooth, slope] = [
    [1, 2, 1],
    [-1, 0, 1],
  ];
  const strength = '0.5 * sqrt(dx * dx + dy * dy)';
  /** @type {(name: string, taps: number[][]) => string} */
  const sobelInCpp = (name, taps) =>
    `    Tensor ${name} = gpu.pool(Reduction::sum, x, PoolOptions::filter(3, {\n` +
    `        .border = Border::edge, .taps = {${taps.map((it) => `{${it.join(', ')}}`).join(', ')}}}));`;
  return {
    build: (gpu, work, input) =>
      work.record(() => {
        const [dx, dy] = [
          [smooth, slope],
          [slope, smooth],
        ].map((taps) => work.keep(gpu.pool('sum', input, filter(3, { border: 'edge', taps }))));
        return { outputs: { edges: work.keep(gpu.map({ dx, dy }, strength, { outDtype: 'u8' })) } };
      }),
    cpp: listing(shape, [
      sobelInCpp('dx', [smooth, slope]),
      sobelInCpp('dy', [slope, smooth]),
      `    return gpu.map({{"dx", dx}, {"dy", dy}}, "${strength}",`,
      '                   {.out_dtype = DType::u8});',
    ]),
    display: 'split',
  };
}

/** @type {JobMaker} */
function warp({ fit, angle, zoom }, shape) {
  const [height, width] = shape;
  const rect = [width / 2, height / 2, width / +zoom, height / +zoom, (+angle * Math.PI) / 180];
  const options = { size: 512, fit: /** @type {'contain'} */ (fit), fill: 114 };
  return {
    build: (gpu, work, input) =>
      work.record(() => {
        const rects = work.keep(gpu.upload(Float32Array.from(rect), [1, 5]));
        return { outputs: { warped: work.keep(gpu.warp(input, { ...options, rects })) } };
      }),
    cpp: listing(shape, [
      '    // Its centre, its sides and its angle.',
      `    Tensor rect = gpu.upload({1, 5}, std::vector<float>{${rect.map(floatInCpp).join(', ')}});`,
      '    return gpu.warp(x, {',
      `        .size = ${options.size},`,
      '        .rects = rect,',
      `        .fit = Fit::${fit},`,
      `        .fill = ${options.fill},`,
      '    });',
    ]),
    display: 'result',
  };
}

/** @type {JobMaker} */
const faces = ({ samples }) => ({
  build: (gpu, work, input) => recordFaces(gpu, work, input, +samples),
  cpp: faceModel.cpp.replace('.samples = 4', `.samples = ${samples}`),
  display: 'crops',
});

/** @type {JobMaker} */
const background = () => ({ build: recordBackgroundBlur, cpp: selfieModel.cpp, display: 'split' });

/** @type {Record<string, JobMaker>} */
const jobs = { pool, edges, warp, faces, background };
/** @type {Record<string, Model | undefined>} */
const models = { faces: faceModel, background: selfieModel };

/** @param {HTMLFormElement} form */
export const modelIn = (form) => models[fieldsOf(form).job];

/**
 * @param {HTMLFormElement} form
 * @param {readonly number[]} shape Of the picture.
 */
export function jobIn(form, shape) {
  const fields = fieldsOf(form);
  return jobs[fields.job](fields, shape);
}
