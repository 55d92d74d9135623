import { cameraSized } from './camera_sized.js';
import { difference, randomFrom, valuesOf } from './numbers.js';
import { PageObjects } from './page_objects.js';
import { poolOnCpu } from './reference.js';
import { waysInAndOut } from './ways_in_and_out.js';
import { wholeFrame } from './whole_frame.js';

/** @import { Backend, DType, Elements, PoolOptions, Reduction, Tensor } from './fragpool/index.js' */
/** @import { Tolerance } from './numbers.js' */
/** @typedef {[got: Tensor | Elements | undefined, expected: ArrayLike<number>, tolerance?: Tolerance]} Answer */
/**
 * @typedef {object} Question
 * @property {string} name
 * @property {boolean} [folded] For a backend whose textures are 64 a side.
 * @property {(gpu: Backend, page: PageObjects) => Answer[] | Promise<Answer[]>} ask
 */

const sliding = /** @type {const} */ ({ stride: 1, pad: 'same' });

/** @type {{ name: string, shape: number[], options: PoolOptions, reductions: Reduction[] }[]} */
const regions = [
  {
    name: '2x2',
    shape: [18, 22, 6],
    options: { window: 2 },
    reductions: ['avg', 'max', 'rms', 'sum', 'var'],
  },
  {
    name: 'dilated 3x3',
    shape: [19, 21, 3],
    options: { window: 3, stride: 2, dilation: 2, pad: 'same', indices: 'plane' },
    reductions: ['max', 'min'],
  },
  {
    name: 'sliding 5x5',
    shape: [17, 23, 4],
    options: { window: 5, ...sliding },
    reductions: ['median', 'avg', 'lp', 'std'],
  },
  {
    name: 'sliding 25x25',
    shape: [27, 30, 2],
    options: { window: 25, ...sliding },
    reductions: ['avg', 'min', 'sum'],
  },
  {
    name: '11x11 on a mask',
    shape: [96, 72, 1],
    options: { window: 11, ...sliding },
    reductions: ['max', 'min', 'avg'],
  },
  {
    name: 'global',
    shape: [150, 170, 3],
    options: { global: true },
    reductions: ['avg', 'std', 'percentile', 'max', 'sum'],
  },
  {
    name: 'global',
    shape: [130, 140, 2],
    options: { global: true, indices: 'plane' },
    reductions: ['min', 'max'],
  },
  {
    name: 'adaptive',
    shape: [61, 47, 5],
    options: { size: 7 },
    reductions: ['max', 'avg', 'rms', 'var'],
  },
  {
    name: 'wrapped 7x7',
    shape: [12, 15, 4],
    options: { window: 7, ...sliding, border: 'wrap' },
    reductions: ['avg', 'max'],
  },
  {
    name: 'disk of 13',
    shape: [25, 28, 1],
    options: { window: 13, ...sliding, disk: true },
    reductions: ['max', 'min'],
  },
  {
    name: '3x3 with holes',
    shape: [20, 20, 2],
    options: { window: 3, ...sliding, skip: 0 },
    reductions: ['min', 'count', 'avg'],
  },
  {
    name: 'folded 3x3',
    shape: [70, 40, 9],
    options: { window: 3, stride: 2, pad: 'same' },
    reductions: ['avg', 'max'],
  },
];

/** @type {Partial<Record<DType, (units: number[]) => Elements>>} From numbers between 0 and 1. */
const makers = {
  f32: (units) => Float32Array.from(units, (unit) => unit * 8 - 2),
  f16: (units) => Uint16Array.from(units, (unit) => 0x3800 + unit * 0x1000), // 0.5 to 8.
  u8: (units) => Uint8Array.from(units, (unit) => unit * 256),
  i8: (units) => Int8Array.from(units, (unit) => unit * 256),
  u16: (units) => Uint16Array.from(units, (unit) => unit * 65536),
  i16: (units) => Int16Array.from(units, (unit) => unit * 65536),
};

/** Every region with every dtype, and the reductions in turn. @type {Question[]} */
const seeded = regions.flatMap(({ name, shape, options: common, reductions }, row) =>
  Object.entries(makers).map(([type, make], column) => {
    const dtype = /** @type {DType} */ (type);
    const reduction = reductions[column % reductions.length];
    const options = {
      ...common,
      ...{ lp: { p: 3 }, percentile: { percent: 95 } }[/** @type {'lp'} */ (reduction)],
    };
    return {
      name: `${reduction} of ${dtype}, ${name}${options.indices ? ', with indices' : ''}`,
      folded: name.startsWith('folded'),
      ask(gpu) {
        const random = randomFrom(100 * row + column);
        const elements = make(Array.from({ length: shape[0] * shape[1] * shape[2] }, random));
        if (options.skip === 0) elements.forEach((_, i) => random() < 0.6 && (elements[i] = 0));
        const expected = poolOnCpu(
          reduction,
          { values: valuesOf(elements, dtype), shape, dtype },
          options,
        );
        const { values, indices } = gpu.poolWith(
          reduction,
          { input: gpu.upload(elements, { shape, dtype }) },
          options,
        );
        const selects = ['max', 'min', 'median', 'percentile', 'count'].includes(reduction);
        const rounding = selects
          ? 0
          : { f32: 1e-4, f16: 1e-3 }[/** @type {'f32'} */ (values.dtype)];
        return [
          [values, expected.values, rounding],
          [indices, options.indices ? expected.indices : []],
        ];
      },
    };
  }),
);

/** @type {(gpu: Backend, shape: number[], values: number[]) => Tensor} */
const floats = (gpu, shape, values) => gpu.upload(new Float32Array(values), shape);
/** @type {(gpu: Backend) => Tensor} */
const grid = (gpu) => floats(gpu, [2, 4], [1, 7, 3, 2, 5, 3, 4, 9]);

/** Small enough to follow by hand. @type {Question[]} */
const worked = [
  {
    name: 'a crop',
    ask: (gpu) => [
      [
        gpu.pool(
          'sum',
          grid(gpu).crop([
            [0, 2],
            [1, 3],
          ]),
          { global: true },
        ),
        [17],
      ],
    ],
  },
  {
    name: 'area resizing',
    ask: (gpu) => [
      [
        gpu.pool('avg', floats(gpu, [1, 3], [3, 6, 12]), { size: [1, 2], sampling: 'area' }),
        [4, 10],
        1e-5,
      ],
    ],
  },
  {
    name: 'scale, offset and bytes out',
    ask: (gpu) => [
      [
        gpu.pool('max', grid(gpu), { window: 2, scale: 30, offset: -4, outDtype: 'u8' }),
        [206, 255],
      ],
    ],
  },
  { name: 'over an axis', ask: (gpu) => [[gpu.pool('min', grid(gpu), { axes: 0 }), [1, 3, 3, 2]]] },
  {
    name: 'channels first, in 3D',
    ask(gpu) {
      const x = gpu.upload(Int32Array.of(1, 2 ** 30 + 1, 3, 4, -5, -6, -2, -8), {
        shape: [1, 2, 2, 1, 2],
        layout: 'ncdhw',
      });
      return [[gpu.pool('max', x, { global: true }), [2 ** 30 + 1, -2]]];
    },
  },
  {
    name: 'boxes and RoIAlign',
    ask(gpu) {
      const bindings = { input: grid(gpu), boxes: floats(gpu, [2, 4], [0, 0, 2, 2, 2, 0, 4, 2]) };
      return [
        [gpu.poolWith('max', bindings, { size: 1 }).values, [7, 9]],
        [
          gpu.poolWith('avg', bindings, { size: 1, sampling: 'bilinear', samples: 2 }).values,
          [4, 4.5],
          1e-5,
        ],
      ];
    },
  },
  {
    name: 'weights',
    ask(gpu) {
      const bindings = { input: grid(gpu), mask: floats(gpu, [2, 4], [3, 1, 0, 1, 0, 0, 0, 1]) };
      return [
        [
          gpu.poolWith('avg', bindings, { window: 2, weighting: 'weights' }).values,
          [2.5, 5.5],
          1e-5,
        ],
      ];
    },
  },
  {
    name: 'unpooling and a gradient',
    ask(gpu) {
      const { values, indices } = gpu.poolWith(
        'max',
        { input: grid(gpu) },
        { window: 2, indices: 'plane' },
      );
      return [
        [
          gpu.unpool(values, /** @type {Tensor} */ (indices), { window: 2, size: [2, 4] }),
          [0, 7, 0, 0, 0, 0, 0, 9],
        ],
        [
          gpu.gradient('avg', grid(gpu), floats(gpu, [1, 2], [4, 8]), { window: 2 }),
          [1, 1, 2, 2, 1, 1, 2, 2],
          1e-5,
        ],
      ];
    },
  },
  {
    name: 'peaks between pixels',
    ask(gpu) {
      const { values, indices, points } = gpu.peaks(floats(gpu, [1, 7], [1, 4, 3, 0, 2, 6, 2]), {
        window: 3,
        top: 3,
        points: true,
      });
      return [
        [values, [6, 4, -Infinity]],
        [indices, [5, 1, -1]],
        [points, [5, 0, 1.25, 0, -1, -1], 1e-5],
      ];
    },
  },
  {
    name: "an app's own program and reduction",
    ask(gpu) {
      const body = 'void kernel() { y_write(gain * x_texel(out_at + ivec4(1, 0, 0, 0), 0)); }';
      const [y] = gpu.runProgram(
        {
          inputs: ['x'],
          outputs: [{ name: 'y' }],
          uniforms: [{ name: 'gain', type: 'float', value: 2 }],
          body,
        },
        [1, 4],
        { x: grid(gpu) },
      );
      const glsl = `vec4 neutral() { return vec4(1); }
vec4 load(vec4 x) { return x; }
vec4 combine(vec4 a, vec4 b) { return a * b; }
vec4 finish(vec4 combined, vec4 count) { return combined; }`;
      return [
        [y, [14, 6, 4, 0]],
        [gpu.pool('custom', grid(gpu), { window: 2, glsl }), [105, 216]],
      ];
    },
  },
];

export const questions = [...seeded, ...worked, ...wholeFrame, ...waysInAndOut, ...cameraSized];

/**
 * Says what was wrong, if anything. The tensors go with the backend.
 * @param {Backend} gpu
 * @param {WebGL2RenderingContext} gl
 * @param {Question} question
 * @returns {Promise<string | undefined>}
 */
export async function faultIn(gpu, gl, question) {
  const page = new PageObjects(gl);
  try {
    for (const [answer = new Uint8Array(), expected, tolerance = 0] of await question.ask(
      gpu,
      page,
    )) {
      const got = 'dtype' in answer ? valuesOf(await gpu.download(answer), answer.dtype) : answer;
      const fault = difference(got, expected, tolerance);
      if (fault) return fault;
    }
    return undefined;
  } finally {
    page.dispose();
  }
}
