// The picture, what lies over it, and the words and listings that describe it.

import { asTime, byId, show } from './dom.js';
import { Histogram } from './histogram.js';
import { clearMarks } from './marks.js';
import { sizeOf } from './sources.js';

/** @import { Job } from './job.js' */
/** @import { Source } from './sources.js' */
/** @import { Work } from './work.js' */

export const figure = byId('picture', HTMLElement);
export const histogram = new Histogram();

/**
 * Leaves nothing of the last job to be seen.
 * @param {string} state
 * @param {string} why
 */
export function showNotRun(state, why = '') {
  ['cpp', 'cpp-copied', 'plan', 'glsl', 'sizes', 'model-time'].forEach((id) => show(id, ''));
  show('time', state);
  show('pool-notice', why);
  histogram.hide();
  clearMarks();
  figure.dataset.display = 'none';
}

/**
 * @param {Job} job
 * @param {Work} work
 */
export function showJob(job, work) {
  const parts = work.operators.map((it) => it.explainGlsl().split(/\n(?=GLSL of)/));
  show('cpp', job.cpp);
  show('cpp-copied', '');
  show('plan', parts.map(([plan]) => plan).join('\n'));
  show('glsl', parts.flatMap((it) => it.slice(1)).join('\n') || 'An identity draws nothing.');
  show('pool-notice', '');
  clearMarks();
  figure.dataset.display = job.display;
}

/**
 * @param {string} ours
 * @param {number} [model] In milliseconds.
 */
export function showTimes(ours, model) {
  show('time', model === undefined ? ours : `Ours: ${ours}`);
  show('model-time', model === undefined ? '' : `Model: ${asTime(model)}`);
}

/**
 * @param {Source} source
 * @param {readonly number[]} input
 * @param {readonly number[]} output
 */
export function showSizes(source, input, output) {
  const { width, height } = sizeOf(source);
  const [whole, from, to] = [[height, width], input, output.slice(-3)].map(
    ([rows, columns]) => `${columns}×${rows}`,
  );
  show('sizes', `${whole === from ? '' : `${whole}, scaled to `}${from} → ${to}`);
}

/** Gives the figure the shape of what was drawn. */
export function fitToCanvas() {
  const { width, height } = byId('canvas', HTMLCanvasElement);
  figure.style.setProperty('--aspect', `${width / height}`);
  figure.classList.toggle('coarse', Math.max(width, height) < 200);
}
