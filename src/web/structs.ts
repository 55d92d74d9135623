// The structs of <fragpool/fragpool.h>, whose layouts never change.

import {
  array,
  converted,
  countOf,
  type CType,
  derived,
  double,
  enumeration,
  type Enumeration,
  type Field,
  flag,
  float,
  has,
  int32,
  int64,
  listed,
  nonZero,
  pointer,
  pointerTo,
  struct,
  structOf,
  structSize,
  text,
  uint32,
  withKeys,
} from './ctypes.js';
import { refuse } from './error.js';
import * as names from './options.js';
import {
  enumerations,
  rowsOfConcat,
  rowsOfConvert,
  rowsOfDetect,
  rowsOfGather,
  rowsOfHistogram,
  rowsOfLocate,
  rowsOfSummary,
  rowsOfMap,
  rowsOfPeak,
  rowsOfPool,
  rowsOfUnpool,
  rowsOfWarp,
  rowsOfYuv,
} from './rows.js';

function enumerated<Name extends keyof typeof enumerations>(
  name: Name,
): Enumeration<names.Choice<Name>> {
  return enumeration<names.Choice<Name>>(enumerations[name].names, enumerations[name].first);
}

export const dtype = enumerated('DType');
export const reduction = enumerated('Reduction');
export const layout = enumerated('Layout');
export const fit = enumerated('Fit');
export const yuvFormat = enumerated('YuvFormat');
export const uniformType = enumeration(names.uniformTypes);

/** For a field that means nothing in a browser. */
const unused = (type: CType): CType => derived(type, () => undefined);

function list(element: CType<number>, capacity: number): CType<number[]> {
  const values = array(element, capacity);
  const counted = struct({ count: int32, values });
  return {
    ...counted,
    write(native, at, value, name) {
      int32.write(native, at, listed(value).length, name);
      values.write(native, at + element.align, value, name);
    },
    read(native, at) {
      const { count, values } = counted.read(native, at);
      return values.slice(0, count);
    },
  };
}

function pair(element: CType): CType {
  return converted(array(element, 2), (value, name) =>
    listed(value).length === 2 ? value : refuse(name, value, 'two numbers'),
  );
}

export const sizes = list(int64, 5);
const reals = list(float, 4);
const tensor = converted(pointer, (value, name, native) => native.handleOf(value, 'tensor', name));

export const range = pair(int64);
export const ranges = (count: number): CType => array(range, count);
export const texture = struct({
  name: uint32,
  format: uint32,
  width: int32,
  height: int32,
  layers: int32,
  target: uint32,
});

export const buffer = struct({
  buffer: converted(uint32, (value, name, native) =>
    value instanceof WebGLBuffer
      ? native.host.lendBuffer(value)
      : refuse(name, value, 'a WebGLBuffer'),
  ),
  offset: uint32,
});

const bytes = converted(struct({ data: pointer, size: uint32 }), (value, name, native) =>
  ArrayBuffer.isView(value)
    ? { data: native.copy(value), size: value.byteLength }
    : refuse(name, value, 'a typed array'),
);
export const yuvImage = struct({
  width: int32,
  height: int32,
  y: bytes,
  u: bytes,
  v: bytes,
  yRowStride: uint32,
  uvRowStride: uint32,
  uvPixelStride: nonZero(int32),
});

export const rect = struct({
  centreX: float,
  centreY: float,
  width: float,
  height: float,
  angle: float,
});
const affine = array(float, 6);
export const warpMatrices = struct({ matrix: affine, inverse: affine, back: affine });

export const shape = converted(struct({ shape: sizes, layout }), (value, name) => {
  if (Array.isArray(value)) return { shape: value };
  const { shape, layout } = withKeys(['shape', 'layout', 'dtype'], value, name);
  return shape ? { shape, layout } : refuse(name, value, 'sizes, or have a shape');
});

const padding = converted(
  struct({ mode: enumeration(['same', 'same_lower'], 1), before: sizes, after: sizes }),
  (value, name) => {
    if (typeof value === 'string') return { mode: value };
    return typeof value === 'number' || Array.isArray(value)
      ? { before: value, after: value }
      : withKeys(['before', 'after'], value, name);
  },
);

/** A uniform's numbers as C takes them. */
export function uniformNumbers(type: unknown, value: unknown): CType {
  return array(String(type).startsWith('i') ? int32 : float, listed(value).length);
}

const uniform = converted(
  struct({ name: text, type: uniformType, value: pointer, valueBytes: uint32 }),
  (given, name, native) => {
    const { type, value } = withKeys(['name', 'type', 'value'], given, name);
    uniformType.numberOf(type, `${name}.type`);
    if (value === undefined) return given;
    const numbers = uniformNumbers(type, value);
    return {
      ...(given as object),
      value: native.place(numbers, value, `${name}.value`),
      valueBytes: numbers.size,
    };
  },
);

const kinds = {
  flag,
  int32,
  int64,
  float,
  double,
  sizes,
  reals,
  padding,
  clamp: pair(float),
  text,
  tensor,
  taps: pointerTo(
    converted(struct({ values: pointerTo(float), count: countOf('values') }), (values) => ({
      values,
    })),
  ),
  uniforms: pointerTo(uniform),
  reductions: pointerTo(reduction),
};

interface Row {
  kind: keyof typeof kinds | keyof typeof enumerations;
  at: number;
  /** Its 0 would mean the default in C. */
  nonZero?: boolean;
  flagAt?: number;
  countAt?: number;
}

function optionsFrom({ size, rows }: { size: number; rows: Record<string, Row> }): CType {
  const fields: Field[] = [{ key: 'structSize', type: structSize, offset: 0 }];
  for (const [key, { kind, at, flagAt, countAt, ...row }] of Object.entries(rows)) {
    const type = kinds[kind as keyof typeof kinds] ?? enumerated(kind as keyof typeof enumerations);
    fields.push({ key, type: row.nonZero ? nonZero(type as CType<number>) : type, offset: at });
    if (flagAt) fields.push({ key, type: has(key), offset: flagAt });
    if (countAt) fields.push({ key, type: countOf(key), offset: countAt });
  }
  return structOf(fields, size, int64.align);
}

export const poolOptions = optionsFrom(rowsOfPool);
export const unpoolOptions = optionsFrom(rowsOfUnpool);
export const peakOptions = optionsFrom(rowsOfPeak);
export const warpOptions = optionsFrom(rowsOfWarp);
export const convertOptions = optionsFrom(rowsOfConvert);
export const gatherOptions = optionsFrom(rowsOfGather);
export const concatOptions = optionsFrom(rowsOfConcat);
export const summaryOptions = optionsFrom(rowsOfSummary);
export const histogramOptions = optionsFrom(rowsOfHistogram);
export const locateOptions = optionsFrom(rowsOfLocate);
export const detectOptions = optionsFrom(rowsOfDetect);
export const yuvOptions = optionsFrom(rowsOfYuv);
export const mapOptions = optionsFrom(rowsOfMap);

export const programOptions = struct({
  structSize,
  inputs: pointerTo(text),
  inputCount: countOf('inputs'),
  outputs: pointerTo(struct({ name: text, dtype })),
  outputCount: countOf('outputs'),
  uniforms: pointerTo(uniform),
  uniformCount: countOf('uniforms'),
  body: text,
});

const entriesOf = (object: unknown): object[] =>
  Object.entries(object ?? {}).map(([name, value]: [string, unknown]) => ({ name, value }));

/** An object's entries as an array of names and values, which is followed by its count. */
function entries(key: string, type: CType): [CType, CType] {
  return [
    converted(pointerTo(struct({ name: text, value: type })), entriesOf),
    derived(uint32, (given) => entriesOf(given[key]).length),
  ];
}

const [named, namedCount] = entries('named', tensor);
export const bindings = struct({
  structSize,
  input: tensor,
  output: tensor,
  indices: tensor,
  outputGradient: tensor,
  points: tensor,
  boxes: tensor,
  mask: tensor,
  named,
  namedCount,
});

/** Of `count` entries of an object. */
export const namedTensors = (count: number): CType =>
  converted(array(struct({ name: text, value: tensor }), count), entriesOf);
export const tensors = (count: number): CType => array(tensor, count);

const [inputs, inputCount] = entries('inputs', tensor);
const [outputs, outputCount] = entries('outputs', tensor);
const [values, valueCount] = entries('values', struct({ of: tensor, option: text }));
export const pipelineOptions = struct({
  structSize,
  inputs,
  inputCount,
  outputs,
  outputCount,
  carry: pointerTo(struct({ result: tensor, into: tensor })),
  carryCount: countOf('carry'),
  values,
  valueCount,
});

const [quirks, quirkCount] = entries('quirks', flag);
export const backendOptions = struct({
  structSize,
  dispatch: unused(int32),
  hasPoolBudget: has('poolBudget'),
  poolBudget: uint32,
  memoryLimit: nonZero(uint32),
  maxTextureSize: nonZero(int32),
  // C has its opposite.
  restoreState: converted(flag, (value) => (typeof value === 'boolean' ? !value : value)),
  quirks,
  quirkCount,
  callbacks: unused(array(pointer, 5)),
  compileInBackground: flag,
  wasm: converted(array(pointer, 0), () => []), // It is not for C.
});

export const capabilities = struct({
  structSize,
  vendor: text,
  renderer: text,
  version: text,
  deviceClass: enumeration(names.deviceClasses),
  maxTextureSize: int32,
  maxLayers: int32,
  f32Targets: flag,
  f16Targets: flag,
  notInWebGl: unused(array(flag, 3)),
});

export const counters = struct({
  structSize,
  passes: int64,
  programsCompiled: int64,
  programsLoaded: unused(int64),
  texturesAllocated: int64,
  bytesInUse: int64,
  bytesPooled: int64,
});

export const quirk = struct({
  name: text,
  inForce: flag,
  drivers: text,
  workaround: text,
  source: text,
});
export const check = struct({ name: text, passed: flag });
