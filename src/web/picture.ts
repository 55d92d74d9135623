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
  if (height === 0 || width === 0) {
    throw new FragpoolError(
      'invalid_argument',
      'the picture has no pixels: it has not loaded, or is closed',
    );
  }
  return [height, width];
}

/** Top row first and not premultiplied, whatever the page has set. */
export function writePicture(
  gl: WebGL2RenderingContext,
  picture: TexImageSource,
  target: Texture,
): void {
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
  try {
    plain.forEach((setting) => gl.pixelStorei(...setting));
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    gl.bindTexture(gl.TEXTURE_2D, target.texture);
    gl.texSubImage2D(
      gl.TEXTURE_2D,
      0,
      0,
      0,
      target.width,
      target.height,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      picture,
    );
  } finally {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    store.forEach((setting) => gl.pixelStorei(...setting));
  }
}
