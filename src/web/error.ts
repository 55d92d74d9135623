/** In the order of `fragpool_status`, from 1. */
export const errorCodes = [
  'invalid_argument',
  'invalid_state',
  'too_large',
  'unsupported',
  'no_driver',
  'wrong_context',
  'wrong_backend',
  'host_state',
  'out_of_memory',
  'context_lost',
  'compile_failed',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** After any but `context_lost`, the backend stays usable. */
export class FragpoolError extends Error {
  override name = 'FragpoolError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** @internal */
export function refuse(name: string, value: unknown, wanted: string): never {
  const shown = typeof value === 'string' ? `'${value}'` : String(value);
  throw new FragpoolError('invalid_argument', `${name} is ${shown}: it must be ${wanted}`);
}
