// Each name has a twin in C++, and docs/operators.md has the exact rules. The operators' options
// are in rows.ts, which the build makes.

import { refuse } from './error.js';
import type { enumerations, PoolOptions } from './rows.js';

// In the order of C's enumerations.
export const uniformTypes = [
  'int',
  'ivec2',
  'ivec3',
  'ivec4',
  'float',
  'vec2',
  'vec3',
  'vec4',
  'mat3',
  'mat4',
] as const;
export const deviceClasses = ['software', 'desktop', 'mobile'] as const;

export type Choice<Name extends keyof typeof enumerations> =
  (typeof enumerations)[Name]['names'][number];
export type DType = Choice<'DType'>;
export type Layout = Choice<'Layout'>;
export type Reduction = Choice<'Reduction'>;
export type UniformType = (typeof uniformTypes)[number];

/** One number for all axes or channels, or one for each. */
export type Numbers = number | readonly number[];
export type UniformValue = Numbers | Float32Array | Int32Array;

/** Sizes, outermost first, or what else is known too. A tensor will do for one like it. */
export type Spec = readonly number[] | { shape: readonly number[]; layout?: Layout; dtype?: DType };

export type Padding = Numbers | 'same' | 'same_lower' | { before: Numbers; after: Numbers };

/** A window that slides by one, so that the result has the input's size. */
export function filter(
  window: Numbers,
  further: Omit<PoolOptions, 'window' | 'stride' | 'pad'> = {},
): PoolOptions {
  const own = { window, stride: 1, pad: 'same' } as const;
  for (const [key, value] of Object.entries<unknown>(further)) {
    if (key in own && value !== undefined) refuse(key, value, 'left out: a filter sets it');
  }
  return { ...further, ...own };
}

/** In pixels, with y pointing down, and radians. A negative side mirrors. */
export interface Rect {
  centreX: number;
  centreY: number;
  width: number;
  height: number;
  angle?: number;
}

/** Each is two rows of three, which multiply `[x, y, 1]`. A fraction is a position in an image whose sides count as 1. */
export interface WarpMatrices {
  /** From a fraction of the result to a position in the input. */
  matrix: number[];
  inverse: number[];
  /** The matrix of the warp that lays a result back on the input. */
  back: number[];
}

export type YuvFormat = Choice<'YuvFormat'>;

/** A frame in host memory, in the form of Android's `YUV_420_888`. Strides are in bytes. */
export interface YuvImage {
  width: number;
  height: number;
  y: ArrayBufferView;
  u: ArrayBufferView;
  v: ArrayBufferView;
  yRowStride?: number;
  uvRowStride?: number;
  /** 2 where U and V take turns. */
  uvPixelStride?: 1 | 2;
}

/** A buffer of the page's that holds a dense tensor, from `offset` bytes on. */
export interface BufferPlace {
  buffer: WebGLBuffer;
  offset?: number;
}

export interface Uniform {
  name: string;
  type: UniformType;
  value?: UniformValue;
}

/** docs/programs.md has the GLSL that a body may use. */
export interface ProgramOptions {
  inputs?: readonly string[];
  outputs: readonly { name: string; dtype?: DType }[];
  uniforms?: readonly Uniform[];
  body: string;
}

export interface BackendOptions {
  /** Bytes of unused textures kept for reuse. */
  poolBudget?: number;
  /** A cap in bytes on all the backend's textures. */
  memoryLimit?: number;
  maxTextureSize?: number;
  /** False is for an engine that tracks GL state itself. */
  restoreState?: boolean;
  /** Forces workarounds on or off, by the names in `Backend.quirks`. */
  quirks?: Readonly<Record<string, boolean>>;
  /** Preparing an operator does not wait for the compiler, where the browser allows. Await its `ready`. */
  compileInBackground?: boolean;
  /** The address of `fragpool.wasm`, or that file compiled, where it is not beside the module. */
  wasm?: string | URL | WebAssembly.Module;
}

export interface Capabilities {
  vendor: string;
  renderer: string;
  version: string;
  deviceClass: (typeof deviceClasses)[number];
  maxTextureSize: number;
  maxLayers: number;
  f32Targets: boolean;
  f16Targets: boolean;
}

export interface Counters {
  passes: number;
  programsCompiled: number;
  texturesAllocated: number;
  bytesInUse: number;
  bytesPooled: number;
}

export interface Quirk {
  name: string;
  inForce: boolean;
  drivers: string;
  workaround: string;
  source: string;
}

export interface Check {
  name: string;
  passed: boolean;
}
