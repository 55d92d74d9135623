import { refuse } from './error.js';
import type { DType } from './options.js';

const arrays = {
  f32: Float32Array,
  f16: Uint16Array,
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  i32: Int32Array,
} as const;

/** A tensor's elements in host memory. Those of `f16` are its bits. */
export type Elements =
  Float32Array | Uint8Array | Int8Array | Uint16Array | Int16Array | Int32Array;

/** By name, since an array may come from another frame, and not every browser has all. */
const dtypes: Record<string, DType | undefined> = {
  Float32Array: 'f32',
  Float16Array: 'f16',
  Uint8Array: 'u8',
  Uint8ClampedArray: 'u8',
  Int8Array: 'i8',
  Uint16Array: 'u16',
  Int16Array: 'i16',
  Int32Array: 'i32',
};

/** @internal What `data` holds, which must be `wanted` if that is given. */
export function dtypeOf(data: unknown, wanted?: DType): DType {
  const kind = Object.prototype.toString.call(data).slice('[object '.length, -1);
  const dtype =
    dtypes[kind] ?? refuse('the type of data', kind, `one of ${Object.keys(dtypes).join(', ')}`);
  const fits = wanted === undefined || wanted === dtype || (wanted === 'f16' && dtype === 'u16');
  return fits ? (wanted ?? dtype) : refuse('the type of data', kind, `one that holds ${wanted}`);
}

/** @internal */
export function elementsIn(buffer: ArrayBuffer, dtype: DType): Elements {
  return new arrays[dtype](buffer);
}
