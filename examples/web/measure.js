import { recordBackgroundBlur, side } from './background.js';
import { asTime, byId, painted, show } from './dom.js';
import { attach, FragpoolError } from './fragpool/index.js';
import { difference, randomFrom } from './numbers.js';
import { startTfjs, tfjsStalled } from './peer.js';
import { layerOnCpu } from './reference.js';
import { libraryStalled, offerTask } from './task.js';
import { meanTime, Waiter } from './timing.js';
import { Work } from './work.js';

/** @import { Backend } from './fragpool/index.js' */
/** @import { Task, Verdict } from './task.js' */
/**
 * @typedef {object} Layer
 * @property {[number, number, number, number]} shape
 * @property {'max' | 'avg'} reduction
 * @property {number} window
 * @property {number} stride
 * @property {'same'} [pad]
 */
/**
 * @typedef {object} Contender
 * @property {boolean} isExact False if it falls back on 16-bit floats.
 * @property {() => number} timeOnce
 * @property {() => Promise<ArrayLike<number>>} download
 * @property {() => void} dispose
 */

/** @type {Layer[]} */
const layers = [
  { shape: [1, 112, 112, 64], reduction: 'max', window: 3, stride: 2, pad: 'same' },
  { shape: [1, 224, 224, 64], reduction: 'max', window: 2, stride: 2 },
  { shape: [1, 35, 35, 256], reduction: 'avg', window: 3, stride: 1, pad: 'same' },
  { shape: [1, 7, 7, 1280], reduction: 'avg', window: 7, stride: 1 },
  { shape: [1, 20, 20, 256], reduction: 'max', window: 13, stride: 1, pad: 'same' },
  { shape: [1, 128, 128, 80], reduction: 'max', window: 3, stride: 1, pad: 'same' },
];
const rounds = 5;

/** @param {Layer} layer */
function nameOf({ shape, reduction, window, stride }) {
  const region = window === shape[1] ? 'global' : `${window}×${window} s${stride}`;
  return `${shape.slice(1).join('×')} ${[reduction, region].join(' ').replaceAll(' ', '\u00a0')}`;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Backend} gpu
 * @param {(work: Work) => void} build
 * @returns {Contender}
 */
function ourContender(gl, gpu, build) {
  const work = new Work(gpu, build);
  const { texture } = work.result.storedTexture();
  const floats = gpu.info.f32Targets ? 'floats' : 'bits';
  const waiter = new Waiter(gl, work.result.dtype === 'u8' ? 'bytes' : floats);
  return {
    isExact: true,
    timeOnce: () => waiter.time(() => (work.run(), texture)),
    download: () => gpu.download(work.result),
    dispose: () => [work, waiter].forEach((it) => it.dispose()),
  };
}

/**
 * The medians of interleaved rounds, and the outputs. It disposes the contenders.
 * @param {Task} task
 * @param {Contender[]} contenders
 */
async function race(task, contenders) {
  try {
    const times = contenders.map(() => new Float64Array(rounds));
    for (let round = 0; round < rounds; ++round) {
      // Untimed at first: the driver may still be compiling, or the browser drawing the page.
      contenders.forEach((it) => meanTime(it.timeOnce, 20));
      contenders.forEach((it, i) => (times[i][round] = meanTime(it.timeOnce, 60)));
      ++task.bar.value;
      await task.wait(painted());
      // A lost context draws nothing, very fast.
      if (task.wasReset) throw new FragpoolError('context_lost', 'the GL context was lost');
    }
    const outputs = await task.wait(Promise.all(contenders.map((it) => it.download())));
    return { medians: times.map((all) => all.sort()[rounds >> 1]), outputs };
  } finally {
    contenders.forEach((it) => it.dispose());
  }
}

/**
 * Of noise, with an ellipse in place of the model's mask. The noise must stay as it is within the
 * ellipse, and turn grey outside it.
 * @param {WebGL2RenderingContext} gl
 * @param {Backend} gpu
 * @param {Task} task
 */
async function timeBackgroundBlur(gl, gpu, task) {
  const [height, width] = [720, 1280];
  /** @type {(pixel: number, columns: number, rows: number) => number} */
  const fromMiddle = (pixel, columns, rows) =>
    Math.hypot((pixel % columns) / columns - 0.5, pixel / columns / rows - 0.5);
  const random = randomFrom(2);
  const noise = new Uint8Array(height * width * 4).map(() => 256 * random());
  const person = new Float32Array(side * side).map((_, i) => +(fromMiddle(i, side, side) < 0.3));
  const ours = ourContender(gl, gpu, (work) => {
    const frame = work.keep(gpu.upload(noise, [height, width, 4]));
    gpu.refill(recordBackgroundBlur(gpu, work, frame), person);
  });
  const {
    medians,
    outputs: [picture],
  } = await race(task, [ours]);
  const wrong = noise.findIndex((code, i) => {
    const away = fromMiddle(i >> 2, width, height);
    return away < 0.27 ? picture[i] !== code : away > 0.33 && Math.abs(picture[i] - 127.5) > 20;
  });
  return { time: medians[0], fault: wrong >= 0 && `element ${wrong} is ${picture[wrong]}` };
}

/**
 * @param {HTMLTableElement} table
 * @param {string} name
 * @param {number} ours
 * @param {number} [theirs]
 */
function addRow(table, name, ours, theirs) {
  const row = table.tBodies[0].insertRow();
  row.append(Object.assign(document.createElement('th'), { scope: 'row', textContent: name }));
  const comparison = theirs ? [asTime(theirs), `${(theirs / ours).toFixed(1)}×`] : ['–', '–'];
  [asTime(ours), ...comparison].forEach((text) => row.insertCell().append(text));
  table.hidden = false;
}

/**
 * Fills the table.
 * @param {WebGL2RenderingContext} gl
 * @param {Task} task
 * @param {boolean} withPeer
 * @returns {Promise<Verdict>}
 */
async function measure(gl, task, withPeer) {
  const table = byId('timings', HTMLTableElement);
  table.hidden = true;
  table.tBodies[0].replaceChildren();
  const gpu = await task.wait(attach(gl), libraryStalled);
  task.watch(gl);
  try {
    const peer = withPeer ? await task.wait(startTfjs(), tfjsStalled) : undefined;
    if (peer) task.watch(peer.gl, peer.dispose);
    Object.assign(task.bar, { max: (layers.length + 1) * rounds, value: 0 });
    let lead = 1;
    for (const layer of layers) {
      show('speed', nameOf(layer));
      const { shape, reduction, ...options } = layer;
      const random = randomFrom(1);
      const data = new Float32Array(shape.reduce((a, b) => a * b)).map(() => 2 * random() - 1);
      const ours = ourContender(gl, gpu, (work) => {
        const input = work.keep(gpu.upload(data, shape));
        work.operators.push(gpu.createPool(reduction, options));
        work.last.reshape(input).setup({ input });
      });
      const theirs = peer?.contender(layer, data);
      const { medians, outputs } = await race(task, theirs ? [ours, theirs] : [ours]);

      const wrong = difference(
        outputs[0],
        layerOnCpu(reduction, data, shape.slice(1), options),
        1e-5,
      );
      if (wrong) return [`This GPU gets ${nameOf(layer)} wrong: ${wrong}. Run the check.`, 'bad'];
      const fault = theirs && difference(outputs[0], outputs[1], theirs.isExact ? 1e-5 : 2e-3);
      if (fault) return [`The outputs of ${nameOf(layer)} differ from tfjs's: ${fault}.`, 'bad'];
      lead *= (medians[1] / medians[0]) ** (1 / layers.length);
      addRow(table, nameOf(layer), medians[0], medians[1]);
    }
    const blur = '1280×720 background blur';
    show('speed', blur);
    const { time, fault } = await timeBackgroundBlur(gl, gpu, task);
    if (fault) return [`This GPU gets the blur wrong: ${fault}. Run the check.`, 'bad'];
    addRow(table, blur, time);
    return [
      peer
        ? `fragpool is ${lead.toFixed(2)} times as fast as tfjs here, by the geometric mean. All outputs agree.`
        : 'All six layers are measured, and the blur.',
      'good',
    ];
  } finally {
    gpu.dispose();
  }
}

/** @param {WebGL2RenderingContext | null} gl */
export function offerMeasurement(gl) {
  for (const button of ['start-measure', 'start-compare']) {
    offerTask({
      button,
      view: 'measure',
      status: 'speed',
      name: 'The measurement',
      run: (task) =>
        measure(/** @type {WebGL2RenderingContext} */ (gl), task, button === 'start-compare'),
    });
  }
}
