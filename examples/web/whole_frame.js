// Known answers for the two ends of a frame: views, warps, weighted taps, answers and pipelines.

/** @import { Backend, Spec, Tensor } from './fragpool/index.js' */
/** @import { Question } from './known_answers.js' */

/** @type {(gpu: Backend, spec: Spec, values: number[]) => Tensor} */
const floats = (gpu, spec, values) => gpu.upload(Float32Array.from(values), spec);
/** @type {(gpu: Backend, spec: Spec, values: number[]) => Tensor} */
const bytes = (gpu, spec, values) => gpu.upload(Uint8Array.from(values), spec);
/** @param {Backend} gpu */
const six = (gpu) => floats(gpu, [2, 3, 1], [1, 2, 3, 4, 5, 6]);
/** @type {(length: number, value: (i: number) => number) => number[]} */
const listOf = (length, value) => Array.from({ length }, (_, i) => value(i));

const sliding = /** @type {const} */ ({ stride: 1, pad: 'same' });

/** @type {Question[]} */
export const wholeFrame = [
  {
    name: 'YUV planes',
    ask(gpu) {
      const y = bytes(gpu, [2, 2, 1], [81, 81, 145, 235]);
      const [u, v] = [90, 240].map((code) => bytes(gpu, [1, 1, 1], [code]));
      const rgb = [254, 0, 0, 254, 0, 0, 255, 74, 74, 255, 179, 178];
      const packed = bytes(gpu, [2, 2, 2], [81, 90, 81, 240, 145, 90, 235, 240]);
      return [
        [gpu.yuv('nv12', [y, bytes(gpu, [1, 1, 2], [90, 240])]), rgb],
        [gpu.yuv('yv12', [y, v, u]), rgb],
        [gpu.yuv('yuyv', [packed]), rgb],
      ];
    },
  },
  {
    name: 'turns, mirrors, channels and layouts',
    ask(gpu) {
      const wide = floats(
        gpu,
        [1, 2, 6],
        listOf(12, (i) => i),
      );
      return [
        [six(gpu).turn(90), [4, 1, 5, 2, 6, 3]],
        [six(gpu).turn(270).mirror(), [6, 3, 5, 2, 4, 1]],
        [wide.channels([5, 0, 0]), [5, 0, 0, 11, 6, 6]],
        [wide.channelRange([3, 5]).inLayout('chw'), [3, 9, 4, 10]],
      ];
    },
  },
  {
    name: 'warps',
    ask(gpu) {
      const turned = floats(gpu, [1, 5], [1.5, 1, 2, 3, Math.PI / 2]);
      const flipped = floats(gpu, [1, 2, 3], [3, 0, 0, 0, -2, 2]);
      return [
        [
          gpu.warp(six(gpu), { size: [4, 3], fit: 'contain', fill: 9 }),
          [9, 9, 9, 1, 2, 3, 4, 5, 6, 9, 9, 9],
          1e-5,
        ],
        [gpu.warp(six(gpu), { size: [3, 2], rects: turned }), [3, 6, 2, 5, 1, 4], 1e-5],
        [
          gpu.warp(six(gpu), { size: [2, 3], matrices: flipped, nearest: true }),
          [4, 5, 6, 1, 2, 3],
        ],
        [
          gpu.warp(six(gpu), { size: 1, boxes: floats(gpu, [1, 4], [0, 0, 2, 2]), samples: 2 }),
          [3],
          1e-5,
        ],
      ];
    },
  },
  {
    name: 'weighted taps, a constant border and a large median',
    ask(gpu) {
      const row = floats(gpu, [1, 5], [0, 0, 8, 0, 0]);
      const side = Math.exp(-0.5) / (1 + 2 * Math.exp(-0.5));
      const shuffled = bytes(
        gpu,
        [9, 9],
        listOf(81, (i) => (7 * i) % 81),
      );
      return [
        [
          gpu.pool('avg', row, { window: [1, 3], ...sliding, sigma: 1 }),
          [0, 8 * side, 8 - 16 * side, 8 * side, 0],
          1e-5,
        ],
        [
          gpu.pool('sum', row, { window: [1, 3], ...sliding, taps: [[1], [-1, 0, 1]] }),
          [0, 8, 0, -8, 0],
        ],
        [
          gpu.pool('sum', row, { window: [1, 3], ...sliding, border: 'constant', fill: 5 }),
          [5, 8, 8, 8, 5],
        ],
        [gpu.pool('median', shuffled, { window: 9, stride: 1 }), [40]],
      ];
    },
  },
  {
    name: 'a summary and a histogram',
    ask(gpu) {
      // Each code is there 300 times, which is more than a first pass's counters hold.
      const codes = bytes(
        gpu,
        [300, 256],
        listOf(300 * 256, (i) => i % 256),
      );
      return [
        [
          gpu.summary(codes, { of: ['min', 'max', 'avg', 'var'], global: true }),
          [0, 255, 127.5, 5461.25],
          1e-5,
        ],
        [gpu.histogram(codes, { global: true }), listOf(256, () => 300)],
        [gpu.histogram(six(gpu), { bins: 2, range: [2, 6], global: true }), [2, 3]],
      ];
    },
  },
  {
    name: 'positions',
    ask(gpu) {
      const labels = bytes(gpu, [2, 3, 1], [0, 1, 1, 0, 0, 1]);
      return [
        [gpu.locate(six(gpu), { threshold: 4 }), [2, 1.5, 1, 1, 1, 3, 2], 1e-5],
        [gpu.locate(six(gpu), { softmax: 100 }), [6, 2, 1, 0, 0, 3, 2], 1e-5],
        [
          gpu.locate(labels, { labels: 2 }),
          [3, 1 / 3, 2 / 3, 0, 0, 2, 2, 3, 5 / 3, 1 / 3, 1, 0, 3, 2],
          1e-5,
        ],
      ];
    },
  },
  {
    name: 'detections',
    ask(gpu) {
      // The second box overlaps the first, and the third too but is of another class.
      const boxes = floats(
        gpu,
        { shape: [1, 3, 4], layout: 'nwc' },
        [0, 0, 10, 10, 1, 0, 11, 10, 0, 1, 10, 11],
      );
      const scores = floats(gpu, { shape: [1, 3, 2], layout: 'nwc' }, [0.5, 0, 0.75, 0, 0, 0.25]);
      const { values, indices } = gpu.detect(boxes, scores, { top: 3 });
      return [
        [values, [1, 0, 11, 10, 0.75, 0, 0, 1, 10, 11, 0.25, 1, 0, 0, 0, 0, -Infinity, -1]],
        [indices, [1, 2, -1]],
      ];
    },
  },
  {
    name: 'conversion, a palette, a join and an antialiased resize',
    ask(gpu) {
      const palette = bytes(gpu, [2, 3], [1, 2, 3, 250, 251, 252]);
      return [
        [
          gpu.convert(six(gpu), { scale: 50, offset: -60, outDtype: 'u8' }),
          [0, 40, 90, 140, 190, 240],
        ],
        [
          gpu.gather(palette, bytes(gpu, [3], [1, 2, 0]), { fill: 9 }),
          [250, 251, 252, 9, 9, 9, 1, 2, 3],
        ],
        [gpu.concat([six(gpu), six(gpu).mirror()]), [1, 3, 2, 2, 3, 1, 4, 6, 5, 5, 6, 4]],
        [
          gpu.warp(floats(gpu, [1, 4], [0, 7, 14, 28]), { size: [1, 2], antialias: 'linear' }),
          [5, 19],
          1e-5,
        ],
      ];
    },
  },
  {
    name: 'a pipeline with a fused map and a carry',
    ask(gpu) {
      const [x, was] = [six(gpu), gpu.allocate([1, 1, 1])];
      const recorder = gpu.record();
      const most = gpu.pool('max', gpu.map({ x }, '10.0 - x'), { window: [2, 3] });
      const result = gpu.map({ most, was }, 'most + was');
      recorder
        .finish({ carry: [{ result, into: was }] })
        .run()
        .run();
      return [[was, [18]]];
    },
  },
];
