/** @import { Tensor } from './fragpool/index.js' */
/**
 * @typedef {'split' | 'result' | 'crops'} Display The result is stretched over the right of the
 * picture; or it fills the canvas, with the picture in a corner; or it is a column at the picture's edge.
 */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */

const vertex = `#version 300 es
out vec2 at;
void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1);
    at = 0.5 + vec2(0.5, -0.5) * corner;
    gl_Position = vec4(corner, 0, 1);
}`;

const fragment = `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D picture;
uniform bool has_holes;
in vec2 at;
out vec4 color;

void main() {
    vec4 texel = texelFetch(picture, ivec2(at * vec2(textureSize(picture, 0))), 0);
    if (has_holes && texel.a == 0.0) discard;
    color = vec4(texel.rgb, 1);
}`;

/** The page's own renderer. It sets its program once, since the library leaves that alone. */
export class Viewer {
  #gl;
  #hasHoles;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    const program = gl.createProgram();
    for (const [type, source] of new Map([
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    this.#gl = gl;
    this.#hasHoles = gl.getUniformLocation(program, 'has_holes');
  }

  clear() {
    this.#gl.clear(this.#gl.COLOR_BUFFER_BIT);
  }

  /**
   * Gives the canvas the size of what fills it.
   * @param {Tensor} before
   * @param {Tensor} after
   * @param {Display} display
   * @param {number} split From 0 to 1.
   */
  draw(before, after, display, split) {
    const gl = this.#gl;
    const whole = display === 'result' ? after : before;
    const { width, height } = whole.texture();
    if (gl.canvas.width !== width || gl.canvas.height !== height) {
      Object.assign(gl.canvas, { width, height });
    }
    this.#place(whole, [0, 0, width, height]);

    if (display === 'split') {
      this.#within([Math.round(split * width), 0, width, height], () =>
        this.#place(after, [0, 0, width, height]),
      );
    } else if (display === 'result') {
      const [rows, columns] = before.shape;
      const scale = (0.3 * width) / Math.max(rows, columns);
      const [wide, tall, rim] = [scale * columns, scale * rows, 4];
      this.#within([0, height - tall - rim, wide + rim, height], () => this.clear());
      this.#place(before, [0, height - tall, wide, tall]);
    } else {
      const side = Math.min(height / after.shape[0], width / 3);
      const all = side * after.shape[0];
      this.#place(after, [width - side, height - all, side, all], true);
    }
  }

  /**
   * @param {Box} box
   * @param {() => void} draw
   */
  #within(box, draw) {
    const gl = this.#gl;
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(...box);
    try {
      draw();
    } finally {
      gl.disable(gl.SCISSOR_TEST);
    }
  }

  /**
   * @param {Tensor} tensor
   * @param {Box} viewport
   * @param {boolean} hasHoles Its transparent pixels are left out.
   */
  #place(tensor, viewport, hasHoles = false) {
    const gl = this.#gl;
    gl.bindTexture(gl.TEXTURE_2D, tensor.texture().texture);
    gl.uniform1i(this.#hasHoles, +hasHoles);
    gl.viewport(...viewport);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
