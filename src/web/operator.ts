import { flag, listed, pointer, text } from './ctypes.js';
import { refuse } from './error.js';
import type { Native } from './native.js';
import type { DType, Layout, ProgramOptions, Spec, UniformType, UniformValue } from './options.js';
import * as c from './structs.js';
import { type Tensor, tensorIf } from './tensor.js';

/** The tensors that an operator reads and writes. It supplies an output that is not given. */
export interface Bindings {
  input?: Tensor;
  output?: Tensor;
  indices?: Tensor;
  outputGradient?: Tensor;
  points?: Tensor;
  boxes?: Tensor;
  mask?: Tensor;
  /** A program's or a pipeline's tensors. */
  named?: Readonly<Record<string, Tensor>>;
}

/** Of a histogram's range, which is `f32`. */
export function checkWholeBounds(range: unknown, name: string): void {
  for (const bound of listed(range) as number[]) {
    if (Number.isInteger(bound) && Math.abs(bound) <= 2 ** 32 && Math.fround(bound) !== bound) {
      refuse(name, bound, `a bound that f32 holds, such as ${Math.fround(bound)}`);
    }
  }
}

/** @internal */
export function dtypeIn(spec: Spec, otherwise: DType = 'f32'): number {
  return c.dtype.numberOf((spec as { dtype?: DType }).dtype ?? otherwise, 'dtype');
}

/** A lone whole number stays whole, since a float cannot hold every `i32` that may be skipped. */
function typeHolding(value: UniformValue, name: string): UniformType {
  if (value === ((value as number) | 0)) return 'int';
  const types = ['float', 'vec2', 'vec3', 'vec4'] as const;
  return types[listed(value).length - 1] ?? refuse(name, value, 'one to four numbers');
}

/**
 * Prepared once and run every frame: `reshape`, then `setup`, then `run`. The tensors that it gives
 * are its own, until the next `reshape`, `setup` or `runOn`; `share` one to keep it.
 */
export class Operator {
  readonly #native: Native;
  readonly #uniforms: Map<string, UniformType>;
  /** The names under which a histogram's range is set. */
  readonly #ranges: readonly string[];
  readonly #tensors = new Map<string, Tensor | undefined>();

  /** @internal */
  constructor(
    native: Native,
    handle: number,
    uniforms: ProgramOptions['uniforms'] = [],
    ranges: readonly string[] = [],
  ) {
    this.#ranges = ranges;
    this.#native = native;
    this.#uniforms = new Map(uniforms.map(({ name, type }) => [name, type]));
    native.own(this, 'operator', handle);
  }

  /** Plans and compiles for an input like this, which is `f32` unless it says. For a program, it describes the outputs. */
  reshape(spec: Spec): this {
    return this.#rebind('operator_reshape', () => [
      this.#native.place(c.shape, spec, 'spec'),
      dtypeIn(spec),
    ]);
  }

  setup(bindings: Bindings): this {
    return this.#rebind('operator_setup', () => [
      this.#native.place(c.bindings, bindings, 'bindings'),
    ]);
  }

  /** Changes a uniform, or a real-valued option that the operator was made with, for all later runs. */
  set(name: string, value: UniformValue): this {
    const native = this.#native;
    const count = listed(value).length;
    if (this.#ranges.includes(name)) checkWholeBounds(value, name);
    if (!this.#uniforms.has(name) && count > 4) {
      const list = c.uniformNumbers('float', value);
      native.frame(() =>
        native.call(
          'operator_set_list',
          this.#handle,
          native.text(name),
          native.place(list, value, name),
          count,
        ),
      );
      return this;
    }
    const type = this.#uniforms.get(name) ?? typeHolding(value, name);
    const numbers = c.uniformNumbers(type, value);
    native.frame(() =>
      native.call(
        'operator_set',
        this.#handle,
        native.text(name),
        c.uniformType.numberOf(type, name),
        native.place(numbers, value, name),
        numbers.size,
      ),
    );
    return this;
  }

  /**
   * Times a few plans with the bound inputs, and keeps the fastest while the backend lives. It
   * blocks, and starts no further plan once the budget is spent.
   */
  tune(milliseconds: number): this {
    if (!(milliseconds >= 0)) refuse('milliseconds', milliseconds, 'a number from 0 up');
    this.#native.call('operator_tune', this.#handle, Math.min(milliseconds, 2 ** 30));
    return this;
  }

  /** Resolves once `run` would not have to wait for the compiler. */
  async ready(): Promise<this> {
    while (!this.#native.get(flag, 'operator_ready', this.#handle)) {
      await new Promise((resolve) => setTimeout(resolve));
    }
    return this;
  }

  /** Queues the draws and returns. */
  run(): this {
    this.#native.call('operator_run', this.#handle);
    return this;
  }

  /** `setup` with these as `named`, and then `run`: what a page does with each frame. */
  runOn(tensors: Readonly<Record<string, Tensor>>): this {
    const count = Object.keys(tensors ?? {}).length;
    return this.#rebind('operator_run_on', () => [
      this.#native.place(c.namedTensors(count), tensors, 'tensors'),
      count,
    ]);
  }

  /** Known after `reshape`. */
  get outputSpec(): { shape: readonly number[]; layout: Layout; dtype: DType } {
    const dtype = this.#native.get(c.dtype, 'operator_output_dtype', this.#handle);
    return { ...this.#native.get(c.shape, 'operator_output_shape', this.#handle), dtype };
  }

  /** Each is there after `setup`, if the operator has one. */
  get output(): Tensor | undefined {
    return this.#tensor('output');
  }

  get indices(): Tensor | undefined {
    return this.#tensor('indices');
  }

  get points(): Tensor | undefined {
    return this.#tensor('points');
  }

  /** One of a program's or a pipeline's tensors. It throws for a name that it lacks. */
  named(name: string): Tensor | undefined {
    return this.#native.frame(() => this.#tensor('named', name));
  }

  /** A table of the passes, their textures and the totals. For people: the format may change. */
  explain(): string {
    return this.#native.get(text, 'operator_explain', this.#handle);
  }

  /** The same, with the GLSL of each pass. */
  explainGlsl(): string {
    return this.#native.get(text, 'operator_explain_glsl', this.#handle);
  }

  dispose(): void {
    this.#dropTensors();
    this.#native.release(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  get #handle(): number {
    return this.#native.handleOf(this, 'operator', 'the operator');
  }

  #rebind(name: string, parameters: () => number[]): this {
    this.#native.frame(() => this.#native.call(name, this.#handle, ...parameters()));
    this.#dropTensors();
    return this;
  }

  #tensor(port: string, ...name: string[]): Tensor | undefined {
    const native = this.#native;
    const key = [port, ...name].join();
    if (!this.#tensors.has(key)) {
      const handle = native.get(
        pointer,
        `operator_${port}`,
        this.#handle,
        ...name.map((it) => native.text(it)),
      );
      this.#tensors.set(key, tensorIf(native, handle));
    }
    return this.#tensors.get(key);
  }

  #dropTensors(): void {
    this.#tensors.forEach((tensor) => tensor?.dispose());
    this.#tensors.clear();
  }
}
