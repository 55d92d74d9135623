import {
  array,
  type CType,
  flag,
  int32,
  listed,
  pointer,
  text,
  uint32,
  withKeys,
} from './ctypes.js';
import { dtypeOf, type Elements, elementsIn } from './elements.js';
import { FragpoolError, refuse } from './error.js';
import { Host } from './host.js';
import { load } from './load.js';
import { Native } from './native.js';
import { type Bindings, checkWholeBounds, dtypeIn, Operator } from './operator.js';
import type {
  BackendOptions,
  BufferPlace,
  Capabilities,
  Check,
  Counters,
  DType,
  ProgramOptions,
  Quirk,
  Rect,
  Reduction,
  Spec,
  Uniform,
  WarpMatrices,
  YuvFormat,
  YuvImage,
} from './options.js';
import { PictureWriter, sizeOf } from './picture.js';
import { Recorder } from './recorder.js';
import type {
  ConcatOptions,
  ConvertOptions,
  DetectOptions,
  GatherOptions,
  HistogramOptions,
  LocateOptions,
  MapOptions,
  PeakOptions,
  PoolOptions,
  SummaryOptions,
  UnpoolOptions,
  WarpOptions,
  YuvOptions,
} from './rows.js';
import * as c from './structs.js';
import { type LentTexture, Tensor, tensorIf } from './tensor.js';

/** Works in the page's context. After a loss, attach again once the context is restored. */
export async function attach(
  gl: WebGL2RenderingContext,
  options: BackendOptions = {},
): Promise<Backend> {
  if (typeof (gl as Partial<WebGL2RenderingContext> | null)?.texStorage2D !== 'function') {
    throw new FragpoolError('unsupported', 'fragpool needs a WebGL 2 context');
  }
  // An instance for each backend, whose memory and GL names then go when it does.
  const wasm = await load(options?.wasm);
  const native = new Native(wasm, new Host(gl, wasm));
  try {
    return native.frame(
      () =>
        new Backend(
          native,
          native.get(pointer, 'attach', native.place(c.backendOptions, options, 'options')),
        ),
    );
  } catch (error) {
    native.host.detach();
    throw error;
  }
}

/** A parameter of a C function: a number as it is, or else a value, its type and its name. */
type Parameter = number | [CType, unknown, string];

/**
 * One context's programs and textures. Every call leaves GL state as it found it, and throws a
 * `FragpoolError` if it fails. Each tensor and operator that it gives is yours to dispose.
 */
export class Backend {
  readonly info: Readonly<Capabilities>;
  /** Every driver fault that the library can work around, in force or not. */
  readonly quirks: readonly Quirk[];
  readonly #native: Native;
  readonly #pictures: PictureWriter;
  #recorder?: Recorder;

  /** @internal */
  constructor(native: Native, handle: number) {
    this.#native = native;
    this.#pictures = new PictureWriter(native.host.gl);
    native.own(this, 'backend', handle);
    this.info = this.#get(c.capabilities, 'info');
    this.quirks = this.#list(c.quirk, 'quirks');
  }

  /** Its elements are zero, and `f32` unless `spec` says. */
  allocate(spec: Spec): Tensor {
    return this.#tensor('allocate', [c.shape, spec, 'spec'], dtypeIn(spec ?? []));
  }

  /** From a typed array, whose type is the dtype. `f16` may also come as bits in a `Uint16Array`. */
  upload(data: ArrayBufferView, spec: Spec): Tensor {
    const dtype = dtypeOf(data, (spec as { dtype?: DType } | undefined)?.dtype);
    return this.#native.frame(() =>
      this.#tensor('upload', [c.shape, spec, 'spec'], ...this.#data(data, dtype)),
    );
  }

  /** An image, a canvas or a video's current frame as `u8` `[height, width, 4]`, top row first. */
  uploadPicture(picture: TexImageSource): Tensor {
    const tensor = this.allocate({ shape: this.#shapeOf(picture), dtype: 'u8' });
    try {
      // Not `refill`, which would ask for the size again: a video's can change at any moment.
      this.scope(() => this.#pictures.write(picture, tensor.texture()));
      return tensor;
    } catch (error) {
      tensor.dispose();
      throw error;
    } finally {
      this.#pictures.trim(); // Only a `refill` is likely to be followed by another.
    }
  }

  /** Overwrites a tensor in place, so operators that are bound to it need no new `setup`. */
  refill(tensor: Tensor, source: ArrayBufferView | TexImageSource): void {
    const handle = this.#handleOf(tensor, 'tensor');
    if (ArrayBuffer.isView(source)) {
      const dtype = dtypeOf(source, tensor.dtype);
      return this.#native.frame(() =>
        this.#native.call('refill', this.#handle, handle, ...this.#data(source, dtype)),
      );
    }
    if (this.#recorder) throw new FragpoolError('invalid_state', 'a refill cannot be recorded');
    const { gl } = this.#native.host;
    const [height, width] = this.#shapeOf(source);
    this.scope(() => {
      const target = tensor.texture();
      if (target.format !== gl.RGBA8 || target.height !== height || target.width !== width) {
        refuse(
          'tensor',
          `${tensor.dtype} [${tensor.shape.join()}]`,
          `u8 [${height},${width},4], as the picture is`,
        );
      }
      this.#pictures.write(source, target);
    });
  }

  /** A camera's planes as `u8` `[height, width, 3]` RGB. */
  uploadYuv(image: YuvImage, options: YuvOptions = {}): Tensor {
    return this.#tensor(
      'upload_yuv',
      [c.yuvImage, image, 'image'],
      [c.yuvOptions, options, 'options'],
    );
  }

  refillYuv(tensor: Tensor, image: YuvImage): void {
    this.#call('refill_yuv', this.#handleOf(tensor, 'tensor'), [c.yuvImage, image, 'image']);
  }

  /** A view of planes that are tensors already, as RGB. */
  yuv(format: YuvFormat, planes: readonly Tensor[], options: YuvOptions = {}): Tensor {
    const native = this.#native;
    const count = listed(planes).length;
    return native.frame(() => {
      const handle = native.get(
        pointer,
        'tensor_yuv',
        c.yuvFormat.numberOf(format, 'format'),
        native.place(c.tensors(count), planes, 'planes'),
        count,
        native.place(c.yuvOptions, options, 'options'),
      );
      return new Tensor(native, handle);
    });
  }

  /** Copies on the GPU, and does not wait. The buffer's other bytes stay as they are. */
  downloadToBuffer(tensor: Tensor, place: BufferPlace): void {
    this.#call('download_buffer', this.#handleOf(tensor, 'tensor'), [c.buffer, place, 'place']);
  }

  /**
   * Wraps the page's texture, with no copy: a `level` of it as `[height, width, channels]`, or
   * level 0 as a tensor of that `spec`, in our packing or in the one named. WebGL cannot check the
   * size and format.
   */
  borrow(lent: LentTexture): Tensor {
    const keys = ['texture', 'format', 'width', 'height', 'layers', 'target'];
    withKeys([...keys, 'level', 'spec', 'packing'], lent, 'texture');
    const { texture, level, spec, packing, ...rest } = lent;
    if (!(texture instanceof WebGLTexture)) refuse('texture', texture, 'a WebGLTexture');
    if (level && spec) refuse('level', level, '0 with a spec');
    const described: Parameter = [
      c.texture,
      { name: this.#native.host.lend(texture), ...rest },
      'texture',
    ];
    if (packing !== undefined) {
      return this.#native.frame(() =>
        this.#tensor('borrow_packed', described, [c.shape, spec, 'spec'], this.#packing(packing)),
      );
    }
    if (spec) return this.#tensor('borrow', described, [c.shape, spec, 'spec']);
    if (level !== undefined && level !== (level | 0)) refuse('level', level, 'a whole number');
    return this.#tensor('borrow_level', described, level ?? 0);
  }

  /** Wraps the page's buffer, dense or in that packing. WebGL copies it on the GPU at each use. */
  borrowBuffer(place: BufferPlace, spec: Spec, packing = ''): Tensor {
    return this.#native.frame(() =>
      this.#tensor(
        'borrow_buffer',
        [c.buffer, place, 'place'],
        [c.shape, spec, 'spec'],
        dtypeIn(spec ?? []),
        this.#packing(packing),
      ),
    );
  }

  /** Queues a copy at once, so the tensor may be overwritten or disposed before it arrives. */
  async download(tensor: Tensor): Promise<Elements> {
    this.#handleOf(tensor, 'tensor');
    return (await this.downloadAll([tensor]))[0];
  }

  /** The same for several, which arrive together. */
  async downloadAll(tensors: readonly Tensor[]): Promise<Elements[]> {
    const native = this.#native;
    const wanted = listed(tensors) as Tensor[];
    const sizes = wanted.map((it) =>
      native.get(uint32, 'tensor_bytes', this.#handleOf(it, 'tensors')),
    );
    const readback = this.#get(
      pointer,
      'download_all_async',
      [c.tensors(wanted.length), wanted, 'tensors'],
      wanted.length,
    );
    try {
      while (!native.get(flag, 'readback_ready', readback)) {
        await new Promise((resolve) => setTimeout(resolve));
      }
      return sizes.map((bytes, i) =>
        native.frame(() => {
          const at = native.zeros(bytes);
          native.call('readback_read_at', readback, i, at, bytes);
          return elementsIn(native.wasm.HEAPU8.buffer.slice(at, at + bytes), wanted[i].dtype);
        }),
      );
    } finally {
      native.wasm._fragpool_readback_release(readback);
    }
  }

  pool(reduction: Reduction, x: Tensor, options: PoolOptions): Tensor {
    return this.#tensor('pool', numberOf(reduction), this.#handleOf(x, 'x'), [
      c.poolOptions,
      options,
      'options',
    ]);
  }

  /** For a pool with indices, boxes, a mask or an output of the page's. */
  poolWith(
    reduction: Reduction,
    bindings: Bindings,
    options: PoolOptions,
  ): { values: Tensor; indices?: Tensor } {
    const [values, indices] = this.#tensors(
      2,
      'pool_with',
      numberOf(reduction),
      [c.bindings, bindings, 'bindings'],
      [c.poolOptions, options, 'options'],
    );
    return { values: values as Tensor, indices };
  }

  /** Of `avg`, `max` or `min` with respect to `x`, given that of the output. */
  gradient(reduction: Reduction, x: Tensor, dy: Tensor, options: PoolOptions): Tensor {
    return this.#tensor(
      'gradient',
      numberOf(reduction),
      this.#handleOf(x, 'x'),
      this.#handleOf(dy, 'dy'),
      [c.poolOptions, options, 'options'],
    );
  }

  unpool(values: Tensor, indices: Tensor, options: UnpoolOptions): Tensor {
    return this.#tensor(
      'unpool',
      this.#handleOf(values, 'values'),
      this.#handleOf(indices, 'indices'),
      [c.unpoolOptions, options, 'options'],
    );
  }

  peaks(x: Tensor, options: PeakOptions): { values: Tensor; indices: Tensor; points?: Tensor } {
    const [values, indices, points] = this.#tensors(3, 'peaks', this.#handleOf(x, 'x'), [
      c.peakOptions,
      options,
      'options',
    ]);
    return { values: values as Tensor, indices: indices as Tensor, points };
  }

  /** Samples a 2D input into `options.size`: resized, letterboxed, or cut out by rects. */
  warp(x: Tensor, options: WarpOptions): Tensor {
    return this.#tensor('warp', this.#handleOf(x, 'x'), [c.warpOptions, options, 'options']);
  }

  /** Those of a warp with that size and fit, of a rect or else of the whole input. */
  warpMatrices(input: Spec, options: WarpOptions, rect?: Rect): WarpMatrices {
    const native = this.#native;
    native.frame(() => native.place(c.warpOptions, options, 'options')); // For its checks.
    const { size, fit = 'stretch' } = options;
    return native.frame(() =>
      native.get(
        c.warpMatrices,
        'get_warp_matrices',
        native.place(c.shape, input, 'input'),
        native.place(c.sizes, size, 'size'),
        c.fit.numberOf(fit, 'fit'),
        rect ? native.place(c.rect, rect, 'rect') : 0,
      ),
    );
  }

  /** Scales, offsets and clamps each element, and changes its dtype. With no option it copies. */
  convert(x: Tensor, options: ConvertOptions = {}): Tensor {
    return this.#tensor('convert', this.#handleOf(x, 'x'), [c.convertOptions, options, 'options']);
  }

  /** Replaces each index by that position of the table, with all its channels. */
  gather(table: Tensor, indices: Tensor, options: GatherOptions = {}): Tensor {
    return this.#tensor(
      'gather',
      this.#handleOf(table, 'table'),
      this.#handleOf(indices, 'indices'),
      [c.gatherOptions, options, 'options'],
    );
  }

  /** Joins two to eight tensors of one dtype and layout along an axis. */
  concat(tensors: readonly Tensor[], options: ConcatOptions = {}): Tensor {
    const count = listed(tensors).length;
    return this.#tensor('concat', [c.tensors(count), tensors, 'tensors'], count, [
      c.concatOptions,
      options,
      'options',
    ]);
  }

  /** Several statistics from one read. Channel `c*S + s` is number `s` of `S` for channel `c`. */
  summary(x: Tensor, options: SummaryOptions): Tensor {
    return this.#tensor('summary', this.#handleOf(x, 'x'), [c.summaryOptions, options, 'options']);
  }

  /** Counts as `i32`. Channel `c*bins + b` is bin `b` of channel `c`. */
  histogram(x: Tensor, options: HistogramOptions): Tensor {
    checkWholeBounds(options?.range, 'options.range');
    return this.#tensor('histogram', this.#handleOf(x, 'x'), [
      c.histogramOptions,
      options,
      'options',
    ]);
  }

  /** `[N,R,7]` as count, x, y, x1, y1, x2, y2, for each channel or label. */
  locate(x: Tensor, options: LocateOptions = {}): Tensor {
    return this.#tensor('locate', this.#handleOf(x, 'x'), [c.locateOptions, options, 'options']);
  }

  /** `[N,top,6+E]` as x1, y1, x2, y2, score, class and any extras, and their anchors. */
  detect(
    boxes: Tensor,
    scores: Tensor,
    options: DetectOptions = {},
  ): { values: Tensor; indices: Tensor } {
    const [values, indices] = this.#tensors(
      2,
      'detect',
      this.#handleOf(boxes, 'boxes'),
      this.#handleOf(scores, 'scores'),
      [c.detectOptions, options, 'options'],
    );
    return { values: values as Tensor, indices: indices as Tensor };
  }

  /** The outputs have the shape of `spec`, and by default the first input's dtype. */
  runProgram(options: ProgramOptions, spec: Spec, inputs: Bindings['named'] = {}): Tensor[] {
    return this.#native.frame(() => {
      const count = listed(options?.outputs).length;
      const outputs = array(pointer, count);
      const at = this.#native.zeros(outputs.size);
      this.#call(
        'run_program',
        [c.programOptions, options, 'options'],
        [c.shape, spec, 'spec'],
        [c.bindings, { named: inputs }, 'bindings'],
        at,
        count,
      );
      return outputs.read(this.#native, at).map((handle) => new Tensor(this.#native, handle));
    });
  }

  /** A GLSL expression for each texel, in which each input's name is a `vec4`. An axis of size 1 is broadcast. */
  map(
    inputs: Readonly<Record<string, Tensor>>,
    expression: string,
    options: MapOptions = {},
  ): Tensor {
    const count = Object.keys(inputs ?? {}).length;
    return this.#native.frame(() =>
      this.#tensor(
        'map',
        [c.namedTensors(count), inputs, 'inputs'],
        count,
        pointer.read(this.#native, this.#native.place(text, expression, 'expression')),
        [c.mapOptions, options, 'options'],
      ),
    );
  }

  /** The same elements in the same host order. */
  reshape(x: Tensor, spec: Spec): Tensor {
    return this.#tensor('reshape', this.#handleOf(x, 'x'), [c.shape, spec, 'spec']);
  }

  /** The one-shot calls that follow are recorded, and their results have no elements yet. */
  record(): Recorder {
    const recorder = new Recorder(this.#native, this.#get(pointer, 'record'), () => {
      if (this.#recorder === recorder) this.#recorder = undefined;
    });
    return (this.#recorder = recorder);
  }

  createPool(reduction: Reduction, options: PoolOptions): Operator {
    const handle = this.#get(pointer, 'create_pool', numberOf(reduction), [
      c.poolOptions,
      options,
      'options',
    ]);
    return new Operator(this.#native, handle, options.uniforms);
  }

  createGradient(reduction: Reduction, options: PoolOptions): Operator {
    return this.#operator('create_gradient', numberOf(reduction), [
      c.poolOptions,
      options,
      'options',
    ]);
  }

  createUnpool(options: UnpoolOptions): Operator {
    return this.#operator('create_unpool', [c.unpoolOptions, options, 'options']);
  }

  createPeaks(options: PeakOptions): Operator {
    return this.#operator('create_peaks', [c.peakOptions, options, 'options']);
  }

  createProgram(options: ProgramOptions): Operator {
    const handle = this.#get(pointer, 'create_program', [c.programOptions, options, 'options']);
    return new Operator(this.#native, handle, options.uniforms);
  }

  /** Lets the calls in `body` share one save and restore. It must make no GL call, and not be async. */
  scope<T>(body: () => T): T {
    const scope = this.#get(pointer, 'begin_scope');
    try {
      return body();
    } finally {
      this.#native.wasm._fragpool_scope_release(scope);
    }
  }

  /** Deletes every texture and program that nothing uses. */
  trim(): void {
    this.#call('trim');
    this.#pictures.trim();
  }

  /** Runs small pools with known answers. It blocks while it compiles and waits. */
  selfTest(): Check[] {
    return this.#list(c.check, 'self_test');
  }

  counters(): Counters {
    return this.#get(c.counters, 'get_counters');
  }

  /** Frees everything on the GPU, also of tensors and operators that were not disposed. */
  dispose(): void {
    if (!this.#native.host.wasLost()) this.#pictures.trim();
    this.#native.release(this);
    this.#native.host.detach();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  get #handle(): number {
    return this.#native.handleOf(this, 'backend', 'the backend');
  }

  #handleOf(tensor: Tensor, name: string): number {
    return this.#native.handleOf(tensor, 'tensor', name);
  }

  #shapeOf(picture: TexImageSource): number[] {
    const [height, width] = sizeOf(picture);
    const limit = this.info.maxTextureSize;
    if (Math.max(height, width) > limit) {
      throw new FragpoolError(
        'too_large',
        `a ${width}x${height} picture is over the limit of ${limit} pixels a side`,
      );
    }
    return [height, width, 4];
  }

  /** The last parameters of an upload, for dense rows. */
  #data(data: ArrayBufferView, dtype: DType): number[] {
    return [c.dtype.numberOf(dtype, 'dtype'), this.#native.copy(data), data.byteLength, 0];
  }

  #placed(parameters: Parameter[]): number[] {
    const place = (parameter: Parameter): number => {
      if (typeof parameter === 'number') return parameter;
      const address = this.#native.place(...parameter);
      const { uniforms = [] } = Object(parameter[1]) as { uniforms?: Uniform[] };
      if (parameter[2] === 'options')
        this.#recorder?.uniforms.push(...(listed(uniforms) as Uniform[]));
      return address;
    };
    return [this.#handle, ...parameters.map(place)];
  }

  #call(name: string, ...parameters: Parameter[]): void {
    this.#native.frame(() => this.#native.call(name, ...this.#placed(parameters)));
  }

  #get<T>(type: CType<T>, name: string, ...parameters: Parameter[]): T {
    return this.#native.frame(() => this.#native.get(type, name, ...this.#placed(parameters)));
  }

  /** For a function whose last `count` parameters each take one word. */
  #words(count: number, name: string, parameters: Parameter[]): number[] {
    return this.#native.frame(() => {
      const places = Array.from({ length: count }, () => this.#native.zeros(int32.size));
      this.#call(name, ...parameters, ...places);
      return places.map((at) => uint32.read(this.#native, at));
    });
  }

  /** Needs a frame. */
  #packing(packing: string): number {
    return pointer.read(this.#native, this.#native.place(text, packing, 'packing'));
  }

  #list<T>(element: CType<T>, name: string): T[] {
    const [first, count] = this.#words(2, name, []);
    return array(element, count).read(this.#native, first);
  }

  #tensor(name: string, ...parameters: Parameter[]): Tensor {
    return new Tensor(this.#native, this.#get(pointer, name, ...parameters));
  }

  #tensors(count: number, name: string, ...parameters: Parameter[]): (Tensor | undefined)[] {
    return this.#words(count, name, parameters).map((handle) => tensorIf(this.#native, handle));
  }

  #operator(name: string, ...parameters: Parameter[]): Operator {
    return new Operator(this.#native, this.#get(pointer, name, ...parameters));
  }
}

function numberOf(reduction: Reduction): number {
  return c.reduction.numberOf(reduction, 'reduction');
}
