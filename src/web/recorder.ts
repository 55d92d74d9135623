import { pointer } from './ctypes.js';
import type { Native } from './native.js';
import { Operator } from './operator.js';
import type { Uniform } from './options.js';
import * as c from './structs.js';
import type { Tensor } from './tensor.js';

/** What can be seen and changed of a recording from outside. docs/pipelines.md has the rules. */
export interface PipelineOptions {
  inputs?: Readonly<Record<string, Tensor>>;
  outputs?: Readonly<Record<string, Tensor>>;
  /** After each run, `into` holds what `result` was. */
  carry?: readonly { result: Tensor; into: Tensor }[];
  /** Names for `set`: of a call's real-valued option, or of a crop's `origin`. */
  values?: Readonly<Record<string, { of: Tensor; option: string }>>;
}

/** Until it is finished or disposed, its backend plans each one-shot call, and draws none. */
export class Recorder {
  /** @internal Of the calls so far: `set` needs their types. */
  readonly uniforms: Uniform[] = [];
  readonly #native: Native;
  readonly #onEnd: () => void;

  /** @internal */
  constructor(native: Native, handle: number, onEnd: () => void) {
    this.#native = native;
    this.#onEnd = onEnd;
    native.own(this, 'recorder', handle);
  }

  /** Joins the calls into an operator that is ready to run. It ends the recording, also if it throws. */
  finish(options: PipelineOptions): Operator {
    const native = this.#native;
    const handle = native.handleOf(this, 'recorder', 'the recorder');
    try {
      return native.frame(() => {
        const at = native.place(c.pipelineOptions, options, 'options');
        return new Operator(
          native,
          native.get(pointer, 'recorder_finish', handle, at),
          this.uniforms,
          Object.entries(options.values ?? {}).flatMap(([name, { option }]) =>
            option === 'range' ? [name] : [],
          ),
        );
      });
    } finally {
      this.dispose();
    }
  }

  dispose(): void {
    this.#native.release(this);
    this.#onEnd();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
