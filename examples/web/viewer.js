/** @import { Tensor } from './fragpool/index.js' */

const vertex = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

const fragment = `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D before, after;
uniform float split;
uniform bool has_own_shape;
out vec4 color;

vec3 stretched(highp sampler2D picture, vec2 at) {
    return texelFetch(picture, ivec2(at * vec2(textureSize(picture, 0))), 0).rgb;
}

void main() {
    vec2 at = gl_FragCoord.xy / vec2(textureSize(before, 0));
    at.y = 1.0 - at.y;
    vec2 in_after = at;
    if (has_own_shape) {
        // Whole, in the middle of what the line leaves.
        vec2 pixels = vec2(textureSize(before, 0));
        vec2 sides = vec2(textureSize(after, 0));
        vec2 scales = pixels * vec2(1.0 - split, 1) / sides;
        vec2 from_middle = pixels * (at - vec2(0.5 + 0.5 * split, 0.5));
        in_after = 0.5 + from_middle / (0.86 * min(scales.x, scales.y) * sides);
    }
    bool is_beside = any(greaterThanEqual(abs(in_after - 0.5), vec2(0.5)));
    vec3 result = is_beside ? vec3(0.03, 0.04, 0.08) : stretched(after, in_after);
    color = vec4(at.x < split ? stretched(before, at) : result, 1);
}`;

/** The page's own renderer. It sets its program once, since the library leaves that alone. */
export class Viewer {
  #gl;
  #split;
  #hasOwnShape;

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
    this.#hasOwnShape = gl.getUniformLocation(program, 'has_own_shape');
  }

  /**
   * @param {Tensor} before
   * @param {Tensor} after
   * @param {number} split From 0 to 1.
   * @param {boolean} hasOwnShape Otherwise `after` is stretched over `before`.
   */
  draw(before, after, split, hasOwnShape) {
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
    gl.uniform1i(this.#hasOwnShape, +hasOwnShape);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
