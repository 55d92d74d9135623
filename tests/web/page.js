import { site, visitor } from './browser.js';

export const visit = await visitor(site);
export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export const says = (page, id, text) =>
  page.locator(`#${id}`, { hasText: text }).waitFor({ state: 'attached' });
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export async function open(t, options) {
  const page = await visit(t, { ...phone, ...options });
  await says(page, 'time', ' ms');
  return page;
}

/** A black picture with a white pixel in the middle of each half. */
export async function choosePhoto(page, width, height, id = 'sizes', words = `${width}×${height}`) {
  const url = await page.evaluate(
    ([width, height]) => {
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      const context = canvas.getContext('2d');
      context.fillRect(0, 0, width, height);
      context.fillStyle = 'white';
      [0.25, 0.75].forEach((x) => context.fillRect(x * width, height / 2, 1, 1));
      return canvas.toDataURL();
    },
    [width, height],
  );
  await page.setInputFiles('#file', {
    name: 'a.png',
    mimeType: 'image/png',
    buffer: Buffer.from(url.split(',')[1], 'base64'),
  });
  await says(page, id, words);
}

/** How many pixels are white on the left and on the right, in the next frame that is drawn. */
export const whitePixels = (page) =>
  page.evaluate(async () => {
    while (document.querySelector('[aria-busy]')) await new Promise(requestAnimationFrame);
    document.querySelector('#split').dispatchEvent(new Event('input'));
    await new Promise(requestAnimationFrame);
    const gl = document.querySelector('canvas').getContext('webgl2');
    const { width, height } = gl.canvas;
    return [0, width / 2].map((x) => {
      const pixels = new Uint8Array(2 * width * height);
      gl.readPixels(x, 0, width / 2, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return new Uint32Array(pixels.buffer).filter((pixel) => pixel === 0xffffffff).length;
    });
  });

/** The page's `stream` is the camera's, which is granted once `grant` is fulfilled. */
export const withCamera = {
  permissions: ['camera'],
  before: () => {
    const { getUserMedia } = MediaDevices.prototype;
    MediaDevices.prototype.getUserMedia = async function (wanted) {
      await globalThis.grant;
      return (globalThis.stream = await getUserMedia.call(this, wanted));
    };
  },
};

export const loseContext = (page) =>
  page.evaluate(() => {
    const gl = document.querySelector('canvas').getContext('webgl2');
    (globalThis.control = gl.getExtension('WEBGL_lose_context')).loseContext();
  });
