/// <reference lib="esnext.disposable" preserve="true" />

import { int32, listed, pointer } from './ctypes.js';
import type { Native } from './native.js';
import type { DType, Layout, Numbers, Spec } from './options.js';
import * as c from './structs.js';

/** A `TEXTURE_2D`, with the size of its level 0. */
export interface Texture {
  texture: WebGLTexture;
  /** The sized internal format, such as `gl.RGBA8`. */
  format: GLenum;
  width: number;
  height: number;
}

/** A texture of the page's, and what it holds. */
export interface LentTexture extends Texture {
  /** `gl.TEXTURE_2D_ARRAY` or `gl.TEXTURE_3D`, which need `layers`, a `spec` and a `packing`. */
  target?: GLenum;
  layers?: number;
  level?: number;
  spec?: Spec;
  /** The order of its texels, such as `'s,h,wn'`. */
  packing?: string;
}

/** A handle to elements on the GPU. They are freed when their last handle is disposed. */
export class Tensor {
  readonly shape: readonly number[];
  readonly layout: Layout;
  readonly dtype: DType;
  readonly #native: Native;

  /** @internal */
  constructor(native: Native, handle: number) {
    this.#native = native;
    native.own(this, 'tensor', handle);
    const { shape, layout } = native.get(c.shape, 'tensor_shape', handle);
    this.shape = Object.freeze(shape);
    this.layout = layout;
    this.dtype = native.get(c.dtype, 'tensor_dtype', handle);
  }

  /** A view of one range on each spatial axis, to read or to write. */
  crop(ranges: readonly (readonly [begin: number, end: number])[]): Tensor {
    const count = listed(ranges).length;
    return this.#view('crop', () => [this.#native.place(c.ranges(count), ranges, 'ranges'), count]);
  }

  /** A view of a 2D tensor, turned clockwise. */
  turn(degrees: 0 | 90 | 180 | 270): Tensor {
    return this.#view('turn', () => [
      int32.read(this.#native, this.#native.place(int32, degrees, 'degrees')),
    ]);
  }

  /** A view of a 2D tensor with left and right swapped. */
  mirror(): Tensor {
    return this.#view('mirror', () => []);
  }

  /** A view of a 2D tensor with top and bottom swapped. */
  flip(): Tensor {
    return this.#view('flip', () => []);
  }

  /** A view of one to four channels, in any order and with repeats. */
  channels(list: Numbers): Tensor {
    return this.#view('channels', () => [this.#native.place(c.sizes, list, 'list')]);
  }

  /** A view to read or to write. */
  channelRange(range: readonly [begin: number, end: number]): Tensor {
    return this.#view('channel_range', () => [this.#native.place(c.range, range, 'range')]);
  }

  /** A view with the same axes in another order, to read or to write. */
  inLayout(layout: Layout): Tensor {
    return this.#view('in_layout', () => [c.layout.numberOf(layout, 'layout')]);
  }

  /** Another handle to the same elements, which is disposed on its own. */
  share(): Tensor {
    return new Tensor(this.#native, this.#native.get(pointer, 'tensor_share', this.#handle));
  }

  /** For the page to sample while this tensor lives. Do not delete it. */
  texture(): Texture {
    return this.#texture('tensor_texture');
  }

  /** The same, but also for floats that are stored as bits because they cannot be rendered. */
  storedTexture(): Texture {
    return this.#texture('tensor_stored_texture');
  }

  dispose(): void {
    this.#native.release(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  get #handle(): number {
    return this.#native.handleOf(this, 'tensor', 'the tensor');
  }

  #view(name: string, parameters: () => number[]): Tensor {
    const native = this.#native;
    return native.frame(
      () =>
        new Tensor(native, native.get(pointer, `tensor_${name}`, this.#handle, ...parameters())),
    );
  }

  #texture(getter: string): Texture {
    const { name, format, width, height } = this.#native.get(c.texture, getter, this.#handle);
    return { texture: this.#native.host.textureNamed(name), format, width, height };
  }
}

/** @internal For a handle that may be null. */
export function tensorIf(native: Native, handle: number): Tensor | undefined {
  return handle === 0 ? undefined : new Tensor(native, handle);
}
