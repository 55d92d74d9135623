import { FragpoolError } from './error.js';
import type { Table, Wasm } from './fragpool.js';

/** The page's context, as src/gl/context/webgl.cpp asks about it. */
export class Host {
  readonly #binding: Wasm['GL'];
  readonly #tables: Map<GLenum, Table>;
  readonly #names = new WeakMap<object, number>();
  readonly #lent = new Set<WebGLTexture>();
  readonly #lentBuffers = new WeakSet<WebGLBuffer>();
  readonly #attachment = new AbortController();
  #sweepAt = 64;
  #sawLoss = false;

  constructor(
    readonly gl: WebGL2RenderingContext,
    wasm: Wasm,
  ) {
    this.#binding = wasm.GL;
    this.#tables = new Map([
      [gl.CURRENT_PROGRAM, 'programs'],
      [gl.DRAW_FRAMEBUFFER_BINDING, 'framebuffers'],
      [gl.READ_FRAMEBUFFER_BINDING, 'framebuffers'],
      [gl.PIXEL_PACK_BUFFER_BINDING, 'buffers'],
      [gl.PIXEL_UNPACK_BUFFER_BINDING, 'buffers'],
      [gl.SAMPLER_BINDING, 'samplers'],
      [gl.TEXTURE_BINDING_2D, 'textures'],
      [gl.TEXTURE_BINDING_2D_ARRAY, 'textures'],
      [gl.TEXTURE_BINDING_3D, 'textures'],
      [gl.VERTEX_ARRAY_BINDING, 'vaos'],
    ]);
    gl.canvas.addEventListener('webglcontextlost', () => (this.#sawLoss = true), {
      signal: this.#attachment.signal,
    });

    // Registering marks the canvas, where another Emscripten module may have left its own mark.
    const mark = Object.getOwnPropertyDescriptor(gl.canvas, 'GLctxObject');
    wasm.GL.makeContextCurrent(wasm.GL.registerContext(gl, { majorVersion: 2 }));
    Reflect.deleteProperty(gl.canvas, 'GLctxObject');
    if (mark) Object.defineProperty(gl.canvas, 'GLctxObject', mark);
    wasm.host = this;
  }

  detach(): void {
    this.#attachment.abort();
    this.#lent.clear();
  }

  /** It stays true after a restore, which brings none of the backend's objects back. */
  wasLost(): boolean {
    return this.#sawLoss || this.gl.isContextLost();
  }

  /** -1 for a parameter that is no binding. */
  boundName(parameter: GLenum): number {
    const { gl } = this;
    const table = this.#tables.get(parameter);
    if (!table) return -1;
    const object = gl.getParameter(parameter) as object | null;
    // Only a program stays bound after it is deleted, and it cannot be bound again.
    const isDeleted =
      table === 'programs' && object && gl.getProgramParameter(object, gl.DELETE_STATUS) === true;
    return isDeleted ? 0 : this.#nameOf(table, object);
  }

  /** Whether `name` is that of an object which goes with `binding`. */
  knows(binding: GLenum, name: number): boolean {
    return !!this.#binding[this.#tables.get(binding) as Table][name];
  }

  activeQuery(target: GLenum): number {
    return this.#nameOf('queries', this.gl.getQuery(target, this.gl.CURRENT_QUERY));
  }

  /** One bit a lane, red first. */
  colorMask(buffer: number): number {
    const lanes = this.gl.getIndexedParameter(this.gl.COLOR_WRITEMASK, buffer) as boolean[] | null;
    return lanes?.reduce((bits, lane, i) => bits | (Number(lane) << i), 0) ?? 0;
  }

  setColorMask(buffer: number, ...lanes: [boolean, boolean, boolean, boolean]): void {
    const name = 'OES_draw_buffers_indexed';
    (this.gl.getExtension(name) as OES_draw_buffers_indexed | null)?.colorMaskiOES(
      buffer,
      ...lanes,
    );
  }

  /** Names a texture of the page's, and keeps it from the garbage collector until it is deleted. */
  lend(texture: WebGLTexture): number {
    if (!this.wasLost() && !this.gl.isTexture(texture)) {
      throw new FragpoolError(
        'invalid_argument',
        'the texture is deleted, empty or of another context',
      );
    }
    if (this.#lent.size >= this.#sweepAt) {
      this.#lent.forEach((old) => this.gl.isTexture(old) || this.#lent.delete(old));
      this.#sweepAt = 2 * this.#lent.size + 64;
    }
    this.#lent.add(texture);
    return this.#nameOf('textures', texture);
  }

  /** Names a buffer of the page's, which the page keeps for as long as a pipeline uses it. */
  lendBuffer(buffer: WebGLBuffer): number {
    this.#lentBuffers.add(buffer);
    return this.#nameOf('buffers', buffer);
  }

  /** Whether transform feedback holds the buffer that is bound for unpacking. */
  capturesIntoBound(): boolean {
    const { gl } = this;
    const buffer = gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING) as WebGLBuffer | null;
    const length = gl.getParameter(gl.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS) as number;
    const captured = Array.from({ length }, (_, i): unknown =>
      gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, i),
    );
    return captured.includes(buffer);
  }

  /**
   * A crash of the GPU's process is announced a task later, and a read in between gives anything. Only
   * a question that the process must answer tells that the last read was good.
   */
  confirmRead(): void {
    const { gl } = this;
    this.#sawLoss ||= !gl.getBufferParameter(gl.PIXEL_PACK_BUFFER, gl.BUFFER_SIZE);
  }

  packsIntoLent(): boolean {
    return this.#lentBuffers.has(
      this.gl.getParameter(this.gl.PIXEL_PACK_BUFFER_BINDING) as WebGLBuffer,
    );
  }

  textureNamed(name: number): WebGLTexture {
    return this.#binding.textures[name] as WebGLTexture;
  }

  /** The page's objects are listed weakly: that one was once bound must not keep it alive. */
  #nameOf(table: Table, object: (object & { name?: number }) | null): number {
    if (!object) return 0;
    const objects = this.#binding[table];
    // This look-up also keeps the object until the task ends, by when it is bound again.
    const known = this.#names.get(object) ?? object.name;
    if (known !== undefined && objects[known] === object) return known;

    const name = this.#binding.getNewId(objects);
    const reference = new WeakRef(object);
    Object.defineProperty(objects, name, { get: weakly(reference), configurable: true });
    this.#names.set(object, name);
    return name;
  }
}

/** On its own, so that the closure holds nothing but the reference. */
function weakly(reference: WeakRef<object>): () => object | undefined {
  return () => reference.deref();
}
