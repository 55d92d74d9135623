import { FragpoolError, refuse } from './error.js';
import type { Texture } from './tensor.js';

/** Height and width. An element's own `width` is the one that it is shown at. */
export function sizeOf(picture: TexImageSource): [number, number] {
  const sizes = Object(picture) as Record<string, number | undefined>;
  const side = (name: string): number | undefined =>
    sizes[`natural${name}`] ??
    sizes[`video${name}`] ??
    sizes[`display${name}`] ??
    sizes[name.toLowerCase()];
  const [height, width] = [side('Height'), side('Width')];
  if (height === undefined || width === undefined) {
    refuse('picture', picture, 'an image, a canvas, a video or a frame');
  }
  const { complete, readyState } = picture as { complete?: boolean; readyState?: number };
  const haveCurrentData = 2;
  if (height * width === 0 || complete === false || (readyState ?? Infinity) < haveCurrentData) {
    throw new FragpoolError(
      'invalid_argument',
      'the picture has no pixels: it has not loaded, or is closed',
    );
  }
  return [height, width];
}

/** Sets aside all of the page's state that would change an upload, while `upload` runs. */
function plainly(gl: WebGL2RenderingContext, upload: () => void): void {
  const plain: [GLenum, number][] = [
    [gl.UNPACK_FLIP_Y_WEBGL, 0],
    [gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0],
    [gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.BROWSER_DEFAULT_WEBGL],
    [gl.UNPACK_ROW_LENGTH, 0],
    [gl.UNPACK_SKIP_PIXELS, 0],
    [gl.UNPACK_SKIP_ROWS, 0],
  ];
  const store = plain.map(([name]): [GLenum, number] => [name, gl.getParameter(name) as number]);
  const texture = gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture | null;
  const buffer = gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING) as WebGLBuffer | null;
  const framebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
  const { unpackColorSpace } = gl;
  try {
    plain.forEach((setting) => gl.pixelStorei(...setting));
    if (unpackColorSpace) gl.unpackColorSpace = 'srgb';
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    upload();
  } finally {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    if (unpackColorSpace) gl.unpackColorSpace = unpackColorSpace;
    store.forEach((setting) => gl.pixelStorei(...setting));
  }
}

function copyScaled(gl: WebGL2RenderingContext, picture: TexImageSource, target: Texture): void {
  const canvas = new OffscreenCanvas(target.width, target.height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(picture as CanvasImageSource, 0, 0, target.width, target.height);
  gl.bindTexture(gl.TEXTURE_2D, target.texture);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
}

/** Writes pictures into textures, by way of one texture of its own that serves every frame. */
export class PictureWriter {
  readonly #gl: WebGL2RenderingContext;
  #staging?: { pixels: WebGLTexture; framebuffer: WebGLFramebuffer };

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /** All of it, top row first, in sRGB and not premultiplied, whatever the page has set. */
  write(picture: TexImageSource, target: Texture): void {
    const gl = this.#gl;
    try {
      // WebGL leaves a frame as it is stored, and a canvas turns it.
      const { rotation, flip } = picture as { rotation?: number; flip?: boolean };
      const isUpright = !rotation && !flip;
      plainly(
        gl,
        () => (isUpright && this.#copyExactly(picture, target)) || copyScaled(gl, picture, target),
      );
    } catch (error) {
      const { name, message } = error as Error;
      const why =
        name === 'SecurityError' ? 'it is from another origin, or an SVG with HTML' : message;
      throw new FragpoolError('invalid_argument', `WebGL cannot read the picture: ${why}`);
    }
  }

  trim(): void {
    if (!this.#staging) return;
    this.#gl.deleteFramebuffer(this.#staging.framebuffer);
    this.#gl.deleteTexture(this.#staging.pixels);
    this.#staging = undefined;
  }

  /**
   * Copies the picture if its pixels are of the target's size, and says whether they are. Nothing tells
   * that of an SVG, a `srcset` or a video, but a framebuffer is complete only if its sizes agree.
   */
  #copyExactly(picture: TexImageSource, target: Texture): boolean {
    const gl = this.#gl;
    this.#staging ??= { pixels: gl.createTexture(), framebuffer: gl.createFramebuffer() };
    const attach = (point: GLenum, texture: WebGLTexture | null): void =>
      gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
    gl.bindTexture(gl.TEXTURE_2D, this.#staging.pixels);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, this.#staging.framebuffer);
    attach(gl.COLOR_ATTACHMENT0, this.#staging.pixels);
    attach(gl.COLOR_ATTACHMENT1, target.texture);
    const fits = gl.checkFramebufferStatus(gl.READ_FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
    attach(gl.COLOR_ATTACHMENT1, null);
    if (fits) {
      gl.bindTexture(gl.TEXTURE_2D, target.texture);
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, target.width, target.height);
    }
    return fits;
  }
}
