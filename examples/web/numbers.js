/** @import { DType, Elements } from './fragpool/index.js' */

/**
 * The same numbers from 0 to 1 on every device.
 * @param {number} seed
 */
export function randomFrom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** @param {number} bits Of a finite `f16`. */
function fromHalf(bits) {
  const exponent = (bits >> 10) & 31;
  const size =
    exponent > 0 ? (1024 + (bits & 1023)) * 2 ** (exponent - 25) : (bits & 1023) * 2 ** -24;
  return bits >> 15 ? -size : size;
}

/**
 * @param {Elements} elements
 * @param {DType} dtype
 * @returns {ArrayLike<number>}
 */
export const valuesOf = (elements, dtype) =>
  dtype === 'f16' ? Array.from(elements, fromHalf) : elements;

/** @typedef {number | 'one code'} Tolerance A number is a share of the value's size, or of 1. */

/**
 * Says where `got` first differs from `expected` by more than the tolerance.
 * @param {ArrayLike<number>} got
 * @param {ArrayLike<number>} expected
 * @param {Tolerance} tolerance
 * @returns {string | undefined}
 */
export function difference(got, expected, tolerance) {
  if (got.length !== expected.length) return `${got.length} elements, not ${expected.length}`;
  for (let i = 0; i < got.length; ++i) {
    if (got[i] === expected[i]) continue;
    const allowed = tolerance === 'one code' ? 1 : tolerance * Math.max(1, Math.abs(expected[i]));
    if (!(Number.isFinite(expected[i]) && Math.abs(got[i] - expected[i]) <= allowed)) {
      return `element ${i} is ${got[i]}, not ${expected[i]}`;
    }
  }
  return undefined;
}
