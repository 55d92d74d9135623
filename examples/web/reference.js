// Pooling of a [height, width, channels] picture in plain loops, to judge the GPU by.

/** @import { DType, PoolOptions, Reduction } from './fragpool/index.js' */

/**
 * For each output on an axis of `n`: its taps, as a position and a distance from the middle.
 * @param {number} n
 * @param {PoolOptions} options With one number for both axes.
 * @returns {[at: number, offset: number][][]}
 */
function tapsOf(n, options) {
  /** @type {<T>(length: number, make: (i: number) => T) => T[]} */
  const times = (length, make) => Array.from({ length }, (_, i) => make(i));
  if (options.window === undefined) {
    const bins = Number(options.size ?? 1);
    return times(bins, (bin) => {
      const first = Math.floor((bin * n) / bins);
      return times(Math.ceil(((bin + 1) * n) / bins) - first, (i) => [first + i, 0]);
    });
  }
  const window = Number(options.window);
  const stride = Number(options.stride ?? window);
  const dilation = Number(options.dilation ?? 1);
  const extent = (window - 1) * dilation + 1;
  const count = options.pad ? Math.ceil(n / stride) : Math.floor((n - extent) / stride) + 1;
  const before = options.pad ? Math.max(0, (count - 1) * stride + extent - n) >> 1 : 0;
  /** @type {(at: number) => number} */
  const filled = (at) => (options.border === 'wrap' ? (at + n) % n : at);
  return times(count, (output) =>
    times(
      window,
      (i) =>
        /** @type {[number, number]} */ ([
          filled(output * stride - before + i * dilation),
          i - (window >> 1),
        ]),
    ).filter(([at]) => at >= 0 && at < n),
  );
}

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);
/** @type {(values: number[]) => number} */
const mean = (values) => sum(values) / values.length;
/** @type {(values: number[], percent: number) => number} */
const ranked = (values, percent) =>
  Float64Array.from(values).sort()[
    Math.floor((Math.round(1000 * percent) * (values.length - 1)) / 1e5)
  ];
/** @type {(values: number[]) => number} */
function variance(values) {
  const middle = mean(values);
  return mean(values.map((value) => (value - middle) ** 2));
}

/** @type {Record<string, (values: number[], options: PoolOptions) => number>} */
const reducers = {
  avg: mean,
  sum,
  max: (values) => ranked(values, 100),
  min: (values) => ranked(values, 0),
  median: (values) => ranked(values, 50),
  percentile: (values, { percent = 0 }) => ranked(values, percent),
  count: (values) => values.length,
  rms: (values) => Math.sqrt(mean(values.map((value) => value * value))),
  lp: (values, { p = 2 }) => sum(values.map((value) => Math.abs(value) ** p)) ** (1 / p),
  var: variance,
  std: (values) => Math.sqrt(variance(values)),
};

/**
 * @param {Reduction} reduction
 * @param {{ values: ArrayLike<number>, shape: readonly number[], dtype: DType }} x
 * @param {PoolOptions} options
 */
export function poolOnCpu(reduction, { values, shape: [height, width, channels], dtype }, options) {
  const radius = options.disk ? Number(options.window) >> 1 : Infinity;
  const rounds = reduction === 'avg' && !dtype.startsWith('f');
  const columns = tapsOf(width, options);
  const result = { values: /** @type {number[]} */ ([]), indices: /** @type {number[]} */ ([]) };
  for (const rowTaps of tapsOf(height, options)) {
    for (const columnTaps of columns) {
      const pixels = rowTaps.flatMap(([y, dy]) =>
        columnTaps
          .filter(([, dx]) => dx * dx + dy * dy <= radius * radius)
          .map(([x]) => y * width + x),
      );
      for (let channel = 0; channel < channels; ++channel) {
        const present = pixels.filter(
          (pixel) => values[pixel * channels + channel] !== options.skip,
        );
        const taps = present.map((pixel) => values[pixel * channels + channel]);
        const value = taps.length > 0 ? reducers[reduction](taps, options) : 0;
        result.values.push(rounds ? Math.sign(value) * Math.round(Math.abs(value)) : value);
        result.indices.push(present[taps.indexOf(value)] ?? -1);
      }
    }
  }
  return result;
}

/**
 * The max or the mean of a window, for all channels of a layer. `poolOnCpu` would take a minute.
 * @param {'max' | 'avg'} reduction
 * @param {Float32Array} values
 * @param {readonly number[]} shape
 * @param {PoolOptions} options
 */
export function layerOnCpu(reduction, values, [height, width, channels], options) {
  const [rows, columns] = [height, width].map((side) => tapsOf(side, options));
  const result = new Float64Array(rows.length * columns.length * channels);
  result.fill(reduction === 'max' ? -Infinity : 0);
  let to = 0;
  for (const rowTaps of rows) {
    for (const columnTaps of columns) {
      const pixels = rowTaps.flatMap(([y]) => columnTaps.map(([x]) => y * width + x));
      for (const pixel of pixels) {
        for (let channel = 0; channel < channels; ++channel) {
          const [sofar, value] = [result[to + channel], values[pixel * channels + channel]];
          result[to + channel] =
            reduction === 'max' ? Math.max(sofar, value) : sofar + value / pixels.length;
        }
      }
      to += channels;
    }
  }
  return result;
}
