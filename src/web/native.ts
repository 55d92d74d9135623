import { errorCodes, FragpoolError, refuse } from './error.js';
import type { Wasm } from './fragpool.js';
import type { Host } from './host.js';
import type { CType } from './ctypes.js';

/** One instance of the WebAssembly module. */
export class Native {
  #temporaries: number[] = [];

  constructor(
    readonly wasm: Wasm,
    readonly host: Host,
  ) {}

  /** Good until the next allocation, which may move the heap. */
  get view(): DataView {
    return new DataView(this.wasm.HEAPU8.buffer);
  }

  /** Whatever `body` allocates lasts until it ends. */
  frame<T>(body: () => T): T {
    const outer = this.#temporaries;
    this.#temporaries = [];
    try {
      return body();
    } finally {
      this.#temporaries.forEach((address) => this.wasm._free(address));
      this.#temporaries = outer;
    }
  }

  zeros(bytes: number): number {
    return this.#temporary(bytes < 2 ** 31 ? this.wasm._calloc(bytes || 1, 1) : 0);
  }

  text(text: string): number {
    return this.#temporary(this.wasm.stringToNewUTF8(text));
  }

  copy(data: ArrayBufferView): number {
    const address = this.zeros(data.byteLength);
    this.wasm.HEAPU8.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
    return address;
  }

  /** The address of `value` in C's form. `name` is for errors. */
  place(type: CType, value: unknown, name: string): number {
    const address = this.zeros(type.size);
    type.write(this, address, value, name);
    return address;
  }

  /** Calls `fragpool_<name>`, and throws what it reports. */
  call(name: string, ...parameters: number[]): void {
    try {
      const status = this.wasm[`_fragpool_${name}`](...parameters);
      if (status !== 0) {
        const message = this.wasm.UTF8ToString(this.wasm._fragpool_error_message());
        throw new FragpoolError(errorCodes[status - 1], message);
      }
    } catch (error) {
      // A context that goes in the middle of a call gives nulls, which can look like anything.
      const isRefusal = error instanceof FragpoolError && error.code.startsWith('invalid');
      if (isRefusal || !this.host.wasLost()) throw error;
      throw new FragpoolError(
        'context_lost',
        'the GL context was lost: attach again once it is restored',
      );
    }
  }

  /** The same for a function whose last parameter takes its result. */
  get<T>(type: CType<T>, name: string, ...parameters: number[]): T {
    return this.frame(() => {
      const address = this.zeros(type.size);
      // A struct that can grow wants its size there, and any other result overwrites it.
      this.view.setUint32(address, type.size, true);
      this.call(name, ...parameters, address);
      return type.read(this, address);
    });
  }

  /** The handle that `resource` has in this instance. */
  handleOf(resource: unknown, kind: Kind, name: string): number {
    const handle = typeof resource === 'object' && resource ? handles.get(resource) : undefined;
    if (handle?.kind !== kind) refuse(name, resource, `a ${kind}`);
    if (handle.address === 0) throw new FragpoolError('invalid_state', `${name} was disposed`);
    if (handle.native !== this) {
      throw new FragpoolError('wrong_backend', `${name} belongs to another backend`);
    }
    return handle.address;
  }

  /** Makes `resource` the owner of a handle, until `release`. */
  own(resource: object, kind: Kind, address: number): void {
    handles.set(resource, { native: this, kind, address });
  }

  release(resource: object): void {
    const handle = handles.get(resource);
    if (handle) {
      this.wasm[`_fragpool_${handle.kind}_release`](handle.address);
      handle.address = 0;
    }
  }

  #temporary(address: number): number {
    if (address === 0) throw new FragpoolError('out_of_memory', 'the host is out of memory');
    this.#temporaries.push(address);
    return address;
  }
}

type Kind = 'backend' | 'tensor' | 'operator' | 'recorder';

/** Out of the page's reach, so that no stale or foreign address gets into C. */
const handles = new WeakMap<object, { native: Native; kind: Kind; address: number }>();
