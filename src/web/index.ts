export { attach, type Backend } from './backend.js';
export type { Elements } from './elements.js';
export { type ErrorCode, FragpoolError } from './error.js';
export type { Bindings, Operator } from './operator.js';
export type {
  BackendOptions,
  Capabilities,
  Check,
  Counters,
  DType,
  Layout,
  Numbers,
  PeakOptions,
  PoolOptions,
  ProgramOptions,
  Quirk,
  Reduction,
  Spec,
  UniformType,
  UniformValue,
  UnpoolOptions,
} from './options.js';
export type { Tensor, Texture } from './tensor.js';
