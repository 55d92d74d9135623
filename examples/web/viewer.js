/** @import { Tensor } from './fragpool/index.js' */

const vertex = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

const fragment = `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D before, after;
uniform float split;
out vec4 color;

vec3 stretched(highp sampler2D picture, vec2 at) {
    return texelFetch(picture, ivec2(at * vec2(textureSize(picture, 0))), 0).rgb;
}

void main() {
    vec2 at = gl_FragCoord.xy / vec2(textureSize(before, 0));
    at.y = 1.0 - at.y;
    color = vec4(at.x < split ? stretched(before, at) : stretched(after, at), 1);
}`;

/** The page's own renderer. It sets its program once, since the library leaves that alone. */
export class Viewer {
  #gl;
  #split;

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
    gl.uniform1i(gl.getUniformLocation(program, 'after'), 1);
    this.#gl = gl;
    this.#split = gl.getUniformLocation(program, 'split');
  }

  /**
   * @param {Tensor} before
   * @param {Tensor} after
   * @param {number} split From 0 to 1.
   */
  draw(before, after, split) {
    const gl = this.#gl;
    const [height, width] = before.shape;
    if (gl.canvas.width !== width || gl.canvas.height !== height) {
      Object.assign(gl.canvas, { width, height });
    }
    [before, after].forEach((tensor, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, tensor.texture().texture);
    });
    gl.viewport(0, 0, width, height);
    gl.uniform1f(this.#split, split);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
