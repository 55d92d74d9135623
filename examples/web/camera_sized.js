// Known answers at a camera's size, where a driver may run out of memory, time or precision. They
// also take the paths on which the texture unit blends.

import { filter } from './fragpool/index.js';
import { randomFrom } from './numbers.js';
import { canvasOf } from './ways_in_and_out.js';

/** @import { Question } from './known_answers.js' */

const [height, width] = [1080, 1920];

/**
 * Opaque RGBA.
 * @param {number} rows
 * @param {number} columns
 * @param {(y: number, x: number, colour: number) => number} code
 */
function painted(rows, columns, code) {
  return new Uint8Array(4 * rows * columns).map((_, i) => {
    const pixel = i >> 2;
    return i % 4 === 3
      ? 255
      : Math.round(code(Math.floor(pixel / columns), pixel % columns, i % 4));
  });
}

/** @type {(seed: number, rows: number, columns: number) => Uint8Array} */
function noise(seed, rows, columns) {
  const random = randomFrom(seed);
  return painted(rows, columns, () => 255 * random());
}

/**
 * Each pixel is a weighted mean of those around `position`, in a picture whose edges repeat.
 * @param {Uint8Array} rgba
 * @param {number[]} from Its rows and columns.
 * @param {number[]} to
 * @param {(position: number, axis: number) => [at: number, weight: number][]} tapsAt
 */
function resampled(rgba, from, to, tapsAt) {
  const [rows, columns] = [0, 1].map((axis) =>
    Array.from({ length: to[axis] }, (_, position) =>
      tapsAt(position, axis).map(([at, weight]) => ({
        at: Math.max(0, Math.min(from[axis] - 1, at)),
        weight,
      })),
    ),
  );
  return painted(to[0], to[1], (y, x, colour) => {
    let [sum, weights] = [0, 0];
    for (const row of rows[y]) {
      for (const column of columns[x]) {
        sum += row.weight * column.weight * rgba[4 * (row.at * from[1] + column.at) + colour];
        weights += row.weight * column.weight;
      }
    }
    return sum / weights;
  });
}

/** @type {Question[]} */
export const cameraSized = [
  {
    name: 'a 1080p picture, refilled and averaged',
    ask(gpu) {
      const frame = gpu.uploadPicture(new ImageData(width, height));
      const rgba = noise(1, height, width);
      gpu.refill(frame, canvasOf(rgba, width));
      /** @type {(window: number) => Uint8Array} */
      const means = (window) =>
        resampled(rgba, [height, width], [height / window, width / window], (position) =>
          Array.from({ length: window }, (_, i) => [window * position + i, 1]),
        );
      return [
        [frame, rgba],
        [gpu.pool('avg', frame, { window: 2 }), means(2)],
        [gpu.pool('avg', frame, { window: 4 }), means(4)],
      ];
    },
  },
  {
    name: 'a picture enlarged to 1080p',
    ask(gpu) {
      const [from, to] = [
        [256, 256],
        [height, width],
      ];
      const rgba = noise(2, from[0], from[1]);
      const expected = resampled(rgba, from, to, (position, axis) => {
        const at = ((position + 0.5) * from[axis]) / to[axis] - 0.5;
        const before = Math.floor(at);
        return [
          [before, before + 1 - at],
          [before + 1, at - before],
        ];
      });
      return [[gpu.warp(gpu.upload(rgba, [...from, 4]), { size: to }), expected, 'one code']];
    },
  },
  {
    name: 'a Gaussian blur of a wide strip',
    ask(gpu) {
      const size = [16, width];
      const rgba = noise(3, size[0], size[1]);
      const expected = resampled(rgba, size, size, (position) =>
        Array.from({ length: 13 }, (_, i) => [position + i - 6, Math.exp(-((i - 6) ** 2) / 18)]),
      );
      const blurred = gpu.pool(
        'avg',
        gpu.upload(rgba, [...size, 4]),
        filter(13, { border: 'edge', sigma: 3 }),
      );
      return [[blurred, expected, 'one code']];
    },
  },
];
