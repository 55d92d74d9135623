import { recordBackgroundBlur } from './background.js';
import { asTime, byId, messageOf, onStart, painted, show } from './dom.js';
import { attach, FragpoolError } from './fragpool/index.js';
import { difference, randomFrom } from './numbers.js';
import { poolOnCpu } from './reference.js';
import { meanTime, Waiter } from './timing.js';

/** @import { Backend, Operator, Tensor } from './fragpool/index.js' */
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
 * @property {WebGL2RenderingContext} gl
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
 * @param {Layer} layer
 * @param {Float32Array} data
 * @returns {Contender}
 */
function ourContender(gl, gpu, { shape, reduction, ...options }, data) {
  const input = gpu.upload(data, shape);
  const pool = gpu.createPool(reduction, options).reshape(input).setup({ input });
  return contenderFor(gl, gpu, pool, input);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Backend} gpu
 * @param {Operator} op
 * @param {Tensor} input It goes with the contender.
 * @returns {Contender}
 */
function contenderFor(gl, gpu, op, input) {
  const output = /** @type {Tensor} */ (op.output);
  const { texture } = output.storedTexture();
  const floats = gpu.info.f32Targets ? 'floats' : 'bits';
  const waiter = new Waiter(gl, output.dtype === 'u8' ? 'bytes' : floats);
  return {
    gl,
    isExact: true,
    timeOnce: () => waiter.time(() => (op.run(), texture)),
    download: () => gpu.download(output),
    dispose: () => [input, op, waiter].forEach((it) => it.dispose()),
  };
}

/**
 * A lost context draws nothing, very fast.
 * @param {Contender[]} contenders
 */
function checkNotReset(contenders) {
  if (contenders.some((it) => it.gl.isContextLost())) {
    throw new FragpoolError('context_lost', 'the GL context was lost');
  }
}

/**
 * The medians of interleaved rounds, and the outputs.
 * @param {Contender[]} contenders
 * @param {() => void} onRound
 */
async function race(contenders, onRound) {
  const times = contenders.map(() => new Float64Array(rounds));
  for (let round = 0; round < rounds; ++round) {
    // Untimed at first: the driver may still be compiling, or the browser drawing the page.
    contenders.forEach((it) => meanTime(it.timeOnce, 20));
    contenders.forEach((it, i) => (times[i][round] = meanTime(it.timeOnce, 60)));
    onRound();
    await painted();
    checkNotReset(contenders);
  }
  const outputs = await Promise.all(contenders.map((it) => it.download()));
  checkNotReset(contenders);
  return { medians: times.map((all) => all.sort()[rounds >> 1]), outputs };
}

/**
 * Compares the first channel with the CPU's, which would take seconds for all.
 * @param {Layer} layer
 * @param {Float32Array} data
 * @param {ArrayLike<number>} output
 */
function faultIn({ shape: [, height, width, channels], reduction, ...options }, data, output) {
  /** @param {ArrayLike<number>} all */
  const first = (all) => Array.from({ length: all.length / channels }, (_, i) => all[i * channels]);
  const x = { values: first(data), shape: [height, width, 1] };
  return difference(
    first(output),
    poolOnCpu(reduction, { ...x, dtype: 'f32' }, options).values,
    1e-5,
  );
}

/**
 * Of noise, which must stay as it is within the mask, and turn grey far from it.
 * @param {WebGL2RenderingContext} gl
 * @param {Backend} gpu
 * @param {() => void} onRound
 */
async function timeBackgroundBlur(gl, gpu, onRound) {
  const [height, width] = [720, 1280];
  const random = randomFrom(2);
  const noise = new Uint8Array(height * width * 4).map(() => 256 * random());
  const input = gpu.upload(noise, [height, width, 4]);
  const ours = contenderFor(gl, gpu, recordBackgroundBlur(gpu, input, [0.5, 0.5, 0.3, 0.7]), input);
  const { medians, outputs } = await race([ours], onRound).finally(() => ours.dispose());
  /** @type {(all: ArrayLike<number>, row: number) => number[]} */
  const inMiddleOf = (all, row) =>
    Array.from({ length: 400 }, (_, i) => all[4 * width * (row + 0.5) - 200 + i]);
  const fault =
    difference(inMiddleOf(outputs[0], height / 2), inMiddleOf(noise, height / 2), 0) ??
    difference(inMiddleOf(outputs[0], 40), new Float32Array(400).fill(127.5), 0.15);
  return { time: medians[0], fault };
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
 * Fills the table, and returns the verdict.
 * @param {WebGL2RenderingContext} gl
 * @param {HTMLProgressElement} bar
 * @param {boolean} withPeer
 * @returns {Promise<[string, 'good' | 'bad']>}
 */
async function measure(gl, bar, withPeer) {
  const table = byId('timings', HTMLTableElement);
  table.hidden = true;
  table.tBodies[0].replaceChildren();
  const gpu = await attach(gl);
  let peer;
  try {
    if (withPeer) peer = await (await import('./tfjs.js')).startTfjs();
    Object.assign(bar, { max: (layers.length + 1) * rounds, value: 0 });
    let lead = 1;
    for (const layer of layers) {
      show('speed', nameOf(layer));
      const random = randomFrom(1);
      const data = new Float32Array(layer.shape.reduce((a, b) => a * b)).map(
        () => 2 * random() - 1,
      );
      const contenders = [ourContender(gl, gpu, layer, data)];
      if (peer) contenders.push(peer.contender(layer, data));
      const {
        medians: [ours, theirs],
        outputs,
      } = await race(contenders, () => ++bar.value).finally(() =>
        contenders.forEach((it) => it.dispose()),
      );
      const wrong = faultIn(layer, data, outputs[0]);
      if (wrong) return [`This GPU gets ${nameOf(layer)} wrong: ${wrong}. Run the check.`, 'bad'];
      const fault = peer && difference(outputs[0], outputs[1], contenders[1].isExact ? 1e-5 : 2e-3);
      if (fault) return [`The outputs of ${nameOf(layer)} differ from tfjs's: ${fault}.`, 'bad'];

      lead *= (theirs / ours) ** (1 / layers.length);
      addRow(table, nameOf(layer), ours, theirs);
    }
    const blur = '1280×720 background\u00a0blur';
    show('speed', blur);
    const { time, fault } = await timeBackgroundBlur(gl, gpu, () => ++bar.value);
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
    peer?.dispose();
  }
}

/** @param {WebGL2RenderingContext | null} gl */
export function offerMeasurement(gl) {
  for (const button of ['start-measure', 'start-compare']) {
    onStart(button, 'measure-progress', async (bar) => {
      show('speed', 'Loading');
      try {
        show(
          'speed',
          ...(await measure(
            /** @type {WebGL2RenderingContext} */ (gl),
            bar,
            button === 'start-compare',
          )),
        );
      } catch (error) {
        show('speed', `The measurement could not finish: ${messageOf(error)}`, 'bad');
      }
    });
  }
}
