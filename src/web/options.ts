// Each name has a twin in C++, and docs/operators.md has the exact rules. The lists are in the
// order of C's enumerations.

export const dtypes = ['f32', 'f16', 'u8', 'i8', 'u16', 'i16', 'i32'] as const;
export const layouts = [
  'hw',
  'hwc',
  'chw',
  'nc',
  'nw',
  'nwc',
  'ncw',
  'nhwc',
  'nchw',
  'ndhwc',
  'ncdhw',
  'w',
  'nhw',
] as const;
export const reductions = [
  'avg',
  'max',
  'min',
  'sum',
  'rms',
  'lp',
  'count',
  'var',
  'std',
  'median',
  'percentile',
  'custom',
] as const;
export const roundings = ['floor', 'ceil', 'round'] as const;
export const ties = ['first', 'last'] as const;
export const indexKinds = ['plane', 'image', 'batch', 'nchw', 'window'] as const;
export const borders = ['none', 'edge', 'reflect', 'symmetric', 'wrap'] as const;
export const samplings = ['cells', 'rounded', 'area', 'bilinear', 'bilinear_legacy'] as const;
export const weightings = ['none', 'mask', 'weights', 'alpha'] as const;
export const plateaus = ['all', 'first'] as const;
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

export type DType = (typeof dtypes)[number];
export type Layout = (typeof layouts)[number];
export type Reduction = (typeof reductions)[number];
export type UniformType = (typeof uniformTypes)[number];

/** One number for all axes or channels, or one for each. */
export type Numbers = number | readonly number[];
export type UniformValue = Numbers | Float32Array | Int32Array;

/** Sizes, outermost first, or what else is known too. A tensor will do for one like it. */
export type Spec = readonly number[] | { shape: readonly number[]; layout?: Layout; dtype?: DType };

export interface WindowOptions {
  window?: Numbers;
  /** Defaults to the window. */
  stride?: Numbers;
  dilation?: Numbers;
  pad?: Numbers | 'same' | 'same_lower' | { before: Numbers; after: Numbers };
  round?: (typeof roundings)[number];
}

/** Give exactly one of `window`, `global`, `size` and `axes`. */
export interface PoolOptions extends WindowOptions {
  countPad?: boolean;
  global?: boolean;
  size?: Numbers;
  axes?: Numbers;
  p?: number;
  clamp?: readonly [low: number, high: number];
  outDtype?: DType;
  indices?: (typeof indexKinds)[number];
  ties?: (typeof ties)[number];
  border?: (typeof borders)[number];
  disk?: boolean;
  /** How many there are. `poolWith` counts them itself. */
  boxes?: number;
  boxScale?: Numbers;
  sampling?: (typeof samplings)[number];
  samples?: number;
  scale?: Numbers;
  offset?: Numbers;
  weighting?: (typeof weightings)[number];
  percent?: number;
  /** The four functions of a `custom` reduction. */
  glsl?: string;
  skip?: number;
  empty?: number;
}

/** The window of the pool that is being undone, and the size of that pool's input. */
export interface UnpoolOptions extends WindowOptions {
  indices?: (typeof indexKinds)[number];
  size: Numbers;
}

export interface PeakOptions {
  window: Numbers;
  top?: number;
  threshold?: number;
  perChannel?: boolean;
  plateau?: (typeof plateaus)[number];
  points?: boolean;
}

/** docs/programs.md has the GLSL that a body may use. */
export interface ProgramOptions {
  inputs?: readonly string[];
  outputs: readonly { name: string; dtype?: DType }[];
  uniforms?: readonly { name: string; type: UniformType; value?: UniformValue }[];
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
