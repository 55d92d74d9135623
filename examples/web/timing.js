/** Waits for a texture by reading one texel: in a browser `finish` does not wait, nor can a fence. */
export class Waiter {
  #gl;
  #framebuffer;
  /** @type {[GLenum, GLenum, ArrayBufferView]} */
  #texel;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {'bytes' | 'floats' | 'bits'} contents Of the textures that it will wait for.
   */
  constructor(gl, contents) {
    this.#gl = gl;
    this.#framebuffer = gl.createFramebuffer();
    if (contents === 'bytes') this.#texel = [gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)];
    else if (contents === 'floats') this.#texel = [gl.RGBA, gl.FLOAT, new Float32Array(4)];
    else this.#texel = [gl.RGBA_INTEGER, gl.UNSIGNED_INT, new Uint32Array(4)];
  }

  /**
   * The milliseconds from the start of `draw` until the texture that it returns is written.
   * @param {() => WebGLTexture} draw
   */
  time(draw) {
    const gl = this.#gl;
    const start = performance.now();
    const texture = draw();
    /** @type {unknown} */
    const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, this.#framebuffer);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, 1, 1, ...this.#texel);
    const time = performance.now() - start;
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, /** @type {WebGLFramebuffer | null} */ (bound));
    return time;
  }

  dispose() {
    this.#gl.deleteFramebuffer(this.#framebuffer);
  }
}

/**
 * The mean of as many runs as fill `budget`, since some browsers' clocks tick in milliseconds.
 * @param {() => number} timeOnce
 * @param {number} budget In milliseconds.
 */
export function meanTime(timeOnce, budget) {
  const mostRuns = 200;
  let total = 0;
  let runs = 0;
  for (; total < budget && runs < mostRuns; ++runs) total += timeOnce();
  return total / runs;
}
