/** @import { Texture } from './fragpool/index.js' */

/** The textures and buffers that a question lends to the library, as an app would. All hold bytes. */
export class PageObjects {
  /** @type {(() => void)[]} */
  #deleters = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number[]} rgba
   * @param {number} [layers] For an array texture.
   */
  texture(width, height, rgba, layers) {
    const { gl } = this;
    const texture = gl.createTexture();
    this.#deleters.push(() => gl.deleteTexture(texture));
    const pixels = /** @type {const} */ ([gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(rgba)]);
    const target = layers ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
    gl.bindTexture(target, texture);
    if (layers) gl.texImage3D(target, 0, gl.RGBA8, width, height, layers, 0, ...pixels);
    else gl.texImage2D(target, 0, gl.RGBA8, width, height, 0, ...pixels);
    gl.bindTexture(target, null);
    return { texture, format: gl.RGBA8, width, height, ...(layers && { target, layers }) };
  }

  /** @param {Texture} texture */
  pixelsOf({ texture, width, height }) {
    const { gl } = this;
    const [framebuffer, pixels] = [gl.createFramebuffer(), new Uint8Array(4 * width * height)];
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.deleteFramebuffer(framebuffer);
    return pixels;
  }

  /** @param {number[]} bytes */
  buffer(bytes) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    this.#deleters.push(() => gl.deleteBuffer(buffer));
    gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
    gl.bufferData(gl.COPY_READ_BUFFER, Uint8Array.from(bytes), gl.DYNAMIC_COPY);
    return buffer;
  }

  /**
   * @param {WebGLBuffer} buffer
   * @param {number} length
   */
  bytesOf(buffer, length) {
    const bytes = new Uint8Array(length);
    this.gl.bindBuffer(this.gl.COPY_READ_BUFFER, buffer);
    this.gl.getBufferSubData(this.gl.COPY_READ_BUFFER, 0, bytes);
    return bytes;
  }

  dispose() {
    this.#deleters.forEach((it) => it());
  }
}
