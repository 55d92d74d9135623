export { attach, type Backend } from './backend.js';
export type { Elements } from './elements.js';
export { type ErrorCode, FragpoolError } from './error.js';
export type { Bindings, Operator } from './operator.js';
export type {
  BackendOptions,
  BufferPlace,
  Capabilities,
  Check,
  Counters,
  DType,
  Layout,
  Numbers,
  ProgramOptions,
  Quirk,
  Rect,
  Reduction,
  Spec,
  UniformType,
  UniformValue,
  WarpMatrices,
  YuvFormat,
  YuvImage,
} from './options.js';
export { filter } from './options.js';
export type { PipelineOptions, Recorder } from './recorder.js';
export {
  type ConcatOptions,
  type ConvertOptions,
  type DetectOptions,
  type GatherOptions,
  type HistogramOptions,
  type LocateOptions,
  type MapOptions,
  type PeakOptions,
  type PoolOptions,
  type SummaryOptions,
  type UnpoolOptions,
  version,
  type WarpOptions,
  type YuvOptions,
} from './rows.js';
export type { LentTexture, Tensor, Texture } from './tensor.js';
