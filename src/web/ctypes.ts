// C's types as wasm32 lays them out, and the JavaScript values that stand for them.

import { FragpoolError, refuse } from './error.js';
import type { Native } from './native.js';

export interface CType<T = unknown> {
  size: number;
  align: number;
  /** Into zeros. It refuses a value that C would get as another. */
  write(native: Native, at: number, value: unknown, name: string): void;
  read(native: Native, at: number): T;
}

type Scalar = 'Int32' | 'Uint32' | 'Float32' | 'Float64';

function scalar(kind: Scalar, wanted: string, holds: (value: number) => boolean): CType<number> {
  const size = kind === 'Float64' ? 8 : 4;
  return {
    size,
    align: size,
    write(native, at, value, name) {
      if (typeof value !== 'number' || !holds(value)) refuse(name, value, wanted);
      native.view[`set${kind}`](at, value, true);
    },
    read: (native, at) => native.view[`get${kind}`](at, true),
  };
}

export const int32 = scalar('Int32', 'a whole number of 32 bits', (n) => n === (n | 0));
export const uint32 = scalar('Uint32', 'a whole number from 0 to 2^32-1', (n) => n === n >>> 0);
export const float = scalar('Float32', 'a number', () => true);
export const double = scalar('Float64', 'a number', () => true);
export const pointer = uint32;

export const int64: CType<number> = {
  size: 8,
  align: 8,
  write(native, at, value, name) {
    if (!Number.isSafeInteger(value)) refuse(name, value, 'a whole number');
    native.view.setBigInt64(at, BigInt(value as number), true);
  },
  read: (native, at) => Number(native.view.getBigInt64(at, true)),
};

/** `type`, with a step between it and JavaScript. */
export function converted<C, T = C>(
  type: CType<C>,
  toC: (value: unknown, name: string, native: Native) => unknown,
  fromC: (value: C, native: Native) => T = (value) => value as unknown as T,
): CType<T> {
  return {
    ...type,
    write: (native, at, value, name) => type.write(native, at, toC(value, name, native), name),
    read: (native, at) => fromC(type.read(native, at), native),
  };
}

export const flag = converted(
  int32,
  (value, name) => (typeof value === 'boolean' ? +value : refuse(name, value, 'true or false')),
  Boolean,
);

export const text = converted(
  pointer,
  (value, name, native) =>
    typeof value === 'string' && !value.includes('\0')
      ? native.text(value)
      : refuse(name, value, 'a string without a NUL'),
  (address, native) => native.wasm.UTF8ToString(address),
);

/** For a field whose 0 means the default. */
export function nonZero(type: CType<number>): CType<number> {
  return converted(type, (value, name) =>
    Math.fround(value as number) === 0 ? refuse(name, value, 'above 0') : value,
  );
}

export interface Enumeration<T> extends CType<T> {
  numberOf(value: unknown, name: string): number;
}

export function enumeration<T extends string>(names: readonly T[], first = 0): Enumeration<T> {
  const numberOf = (value: unknown, name: string): number =>
    names.includes(value as T)
      ? first + names.indexOf(value as T)
      : refuse(name, value, `one of ${names.join(', ')}`);
  return { ...converted(int32, numberOf, (number) => names[number - first]), numberOf };
}

/** Of an array, a typed array or a lone value. */
export function listed(value: unknown): unknown[] {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  return isList ? Array.from(value as ArrayLike<unknown>) : [value];
}

export function array<T>(element: CType<T>, length: number): CType<T[]> {
  return {
    size: element.size * length,
    align: element.align,
    write(native, at, value, name) {
      const values = listed(value);
      if (values.length > length) refuse(name, value, `${length} numbers at most`);
      values.forEach((item, i) => element.write(native, at + i * element.size, item, name));
    },
    read: (native, at) =>
      Array.from({ length }, (_, i) => element.read(native, at + i * element.size)),
  };
}

/** A pointer to an array of any length. */
export function pointerTo(element: CType): CType {
  return converted(pointer, (value, name, native) =>
    native.place(array(element, listed(value).length), value, name),
  );
}

type Fields = Record<string, unknown>;

/** A field that follows from another, such as a `has_` flag or a count. */
export function derived(type: CType, from: (given: Fields) => unknown): CType {
  return Object.assign({ from }, type);
}

export const has = (key: string): CType => derived(flag, (given) => given[key] !== undefined);
export const countOf = (key: string): CType =>
  derived(uint32, (given) => (given[key] === undefined ? 0 : listed(given[key]).length));
/** Becomes the size of the struct that it begins. */
export const structSize = derived(uint32, () => undefined);

type Read<Types> = { [Key in keyof Types]: Types[Key] extends CType<infer T> ? T : never };

export interface Field {
  key: string;
  type: CType & { from?: (given: Fields) => unknown };
  offset: number;
}

/** The fields are in C's order. */
export function struct<Types extends Record<string, CType>>(types: Types): CType<Read<Types>> {
  const align = Math.max(...Object.values(types).map((type) => type.align));
  const aligned = (offset: number, to: number): number => Math.ceil(offset / to) * to;
  let end = 0;
  const fields = Object.entries(types).map(([key, type]) => {
    const offset = aligned(end, type.align);
    end = offset + type.size;
    return { key, type, offset };
  });
  return structOf(fields, aligned(end, align), align) as CType<Read<Types>>;
}

/** A field that is `undefined` stays zero, and an unknown one is refused. */
export function structOf(fields: Field[], size: number, align: number): CType<Fields> {
  const own = fields.filter((field) => !field.type.from);
  const keys = own.map((field) => field.key);
  return {
    size,
    align,
    write(native, at, value, name) {
      const given = withKeys(keys, value, name);
      for (const { key, type, offset } of fields) {
        const item = type === structSize ? size : type.from ? type.from(given) : given[key];
        if (item !== undefined) type.write(native, at + offset, item, `${name}.${key}`);
      }
    },
    read: (native, at) =>
      Object.fromEntries(own.map(({ key, type, offset }) => [key, type.read(native, at + offset)])),
  };
}

/** Refuses anything but an object, and one with any other key. */
export function withKeys(keys: readonly string[], value: unknown, name: string): Fields {
  if (typeof value !== 'object' || value === null) refuse(name, value, 'an object');
  const stray = Object.keys(value).find((key) => !keys.includes(key));
  if (stray !== undefined) {
    const known = keys.join(', ');
    throw new FragpoolError('invalid_argument', `${name}.${stray} is not one of ${known}`);
  }
  return value as Fields;
}
