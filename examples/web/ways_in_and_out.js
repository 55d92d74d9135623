// A known answer for each way by which elements get into the module, and out of it.

/** @import { Question } from './known_answers.js' */

/** Two opaque pixels, and two others. */
const first = [10, 20, 30, 255, 40, 50, 60, 255];
const second = [200, 150, 100, 255, 1, 2, 3, 255];

/**
 * @param {ArrayLike<number>} rgba
 * @param {number} width
 */
export function canvasOf(rgba, width) {
  const pixels = new ImageData(Uint8ClampedArray.from(rgba), width);
  const canvas = Object.assign(document.createElement('canvas'), { width, height: pixels.height });
  canvas.getContext('2d')?.putImageData(pixels, 0, 0);
  return canvas;
}

/** @type {(y: number, u: number, v: number) => import('./fragpool/index.js').YuvImage} */
const flatYuv = (y, u, v) => ({
  width: 2,
  height: 2,
  y: Uint8Array.of(y, y, 0, y, y),
  yRowStride: 3,
  u: Uint8Array.of(u),
  v: Uint8Array.of(v),
});
/** @type {(pixel: number[]) => number[]} */
const fourOf = (pixel) => [pixel, pixel, pixel, pixel].flat();

/** @type {Question[]} */
export const waysInAndOut = [
  {
    name: 'a refill, and several downloads at once',
    async ask(gpu) {
      const [bytes, floats] = [gpu.upload(Uint8Array.from(first), [2, 4]), gpu.allocate([3])];
      gpu.refill(bytes, Uint8Array.from(second));
      gpu.refill(floats, Float32Array.of(0.5, -2, 1e30));
      const arrived = await gpu.downloadAll([bytes, floats]);
      return [
        [arrived[0], second],
        [arrived[1], Float32Array.of(0.5, -2, 1e30)],
      ];
    },
  },
  {
    name: 'pictures, uploaded and refilled',
    async ask(gpu) {
      const refilled = gpu.uploadPicture(canvasOf(first, 1));
      gpu.refill(refilled, canvasOf(second, 1));
      return [
        [gpu.uploadPicture(canvasOf(first, 2)), first],
        [gpu.uploadPicture(new ImageData(Uint8ClampedArray.from(first), 2)), first],
        [gpu.uploadPicture(await createImageBitmap(canvasOf(second, 2))), second],
        [refilled, second],
      ];
    },
  },
  {
    name: 'YUV, uploaded and refilled',
    ask(gpu) {
      const refilled = gpu.uploadYuv(flatYuv(0, 0, 0));
      gpu.refillYuv(refilled, flatYuv(100, 128, 178));
      return [
        [gpu.uploadYuv(flatYuv(100, 178, 128)), fourOf([100, 83, 189]), 'one code'],
        [refilled, fourOf([170, 64, 100]), 'one code'],
      ];
    },
  },
  {
    name: 'YUV, written',
    ask(gpu) {
      const red = gpu.upload(Uint8Array.from(fourOf([255, 0, 0])), [2, 2, 3]);
      const [luma, chroma] = [
        [2, 2, 1],
        [1, 1, 2],
      ].map((shape) => gpu.allocate({ shape, dtype: 'u8' }));
      const recorder = gpu.record();
      recorder
        .finish({ outputs: { frame: gpu.convert(red) } })
        .runOn({ frame: gpu.yuv('nv12', [luma, chroma]) });
      return [
        [luma, fourOf([81]), 'one code'],
        [chroma, [90, 240], 'one code'],
      ];
    },
  },
  {
    name: "the page's textures, read and written",
    ask(gpu, page) {
      const input = gpu.borrow(page.texture(2, 1, first));
      const written = page.texture(1, 1, [0, 0, 0, 0]);
      gpu.poolWith('max', { input, output: gpu.borrow(written) }, { global: true });
      const layers = gpu.borrow({
        ...page.texture(1, 1, second, 2),
        spec: [1, 1, 8],
        packing: 's,h,wn',
      });
      return [
        [page.pixelsOf(written), first.slice(4)],
        [
          page.pixelsOf(gpu.convert(input.mirror()).texture()),
          [first.slice(4), first.slice(0, 4)].flat(),
        ],
        [layers, second],
      ];
    },
  },
  {
    name: "the page's buffers, read and written",
    ask(gpu, page) {
      const x = gpu.borrowBuffer(
        { buffer: page.buffer(first), offset: 4 },
        { shape: [4], dtype: 'u8' },
      );
      const buffer = page.buffer(second);
      gpu.downloadToBuffer(gpu.upload(Uint8Array.of(7, 8, 9), [3]), { buffer, offset: 4 });
      return [
        [x, first.slice(4)],
        [page.bytesOf(buffer, 8), [200, 150, 100, 255, 7, 8, 9, 255]],
      ];
    },
  },
];
