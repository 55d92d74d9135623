import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { hideFloatTargets, root, site, visitor } from './browser.js';

const visit = await visitor(site);
const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const says = (page, id, text) =>
  page.locator(`#${id}`, { hasText: text }).waitFor({ state: 'attached' });
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

async function open(t, options) {
  const page = await visit(t, { ...phone, ...options });
  await says(page, 'time', ' ms');
  return page;
}

/** A black picture with a white pixel in the middle of each half. */
async function choosePhoto(page, width, height) {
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
  await says(page, 'sizes', `${width}×${height}`);
}

/** How many pixels are white on the left and on the right, in the next frame that is drawn. */
const whitePixels = (page) =>
  page.evaluate(async () => {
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

test('a photo is shown before and after, and the keyboard changes the options', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 80, 40);
  await page.getByRole('button', { name: 'Dilate' }).press('Enter');
  assert.deepEqual(await whitePixels(page), [1, 81]);
  await page.getByRole('slider', { name: 'Window' }).press('ArrowRight');
  await page.getByRole('slider', { name: 'Line between' }).press('Home');
  assert.deepEqual(await whitePixels(page), [100, 100]);
  await says(page, 'cpp', '.window = 10,');
  await says(page, 'plan', 'plan: ');
  await says(page, 'glsl', '#version 300 es');
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth),
    phone.viewport.width,
  );
  assert.deepEqual(
    page.requests.filter((url) => url.includes('tfjs')),
    [],
  );
});

test('each preset and operator runs, and the C++ that is shown for it compiles', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 80, 40);
  const calls = [];
  const note = async () => {
    await whitePixels(page);
    assert.equal(await page.textContent('#pool-notice'), '');
    calls.push(await page.textContent('#cpp'));
  };
  for (const preset of await page.locator('#presets button').all()) await preset.click().then(note);
  await page.selectOption('[name=sampling]', 'cells');
  await page.fill('[name=gain]', '0.5');
  for (const reduction of await page.locator('[name=reduction] option').allTextContents()) {
    await page.selectOption('[name=reduction]', reduction).then(note);
  }
  await page.selectOption('[name=region]', 'global').then(note);

  assert.equal(new Set(calls).size, 17);
  const input = `#include <fragpool/fragpool.hpp>
    #include <GLES3/gl3.h>
    using namespace fragpool;
    void calls(GLuint texture) { ${calls.map((call) => `{ ${call} }`).join('\n')} }`;
  execFileSync(
    'c++',
    ['-std=c++20', '-fsyntax-only', '-pedantic-errors', `-I${root}include`, '-xc++', '-'],
    { input },
  );
});

test('refused options, a file that is no picture and a huge photo leave it usable', async (t) => {
  const page = await open(t);
  await page.selectOption('[name=reduction]', 'avg');
  await says(page, 'pool-notice', /refuses this: .*disk/);
  await press(page, 'Dilate');

  const name = '<img src=x>.png';
  await page.setInputFiles('#file', { name, mimeType: 'image/png', buffer: Buffer.from('text') });
  await says(page, 'source-notice', `${name} is not a picture`);

  await choosePhoto(page, 20000, 40);
  await says(page, 'sizes', 'scaled to 2048×4');
  await choosePhoto(page, 80, 40);
  assert.deepEqual(await whitePixels(page), [1, 81]);
  assert.deepEqual(await page.locator('p.notice').allTextContents(), ['', '', '']);
});

test('the camera is pooled live, and is switched off when it is left', async (t) => {
  const page = await open(t, {
    permissions: ['camera'],
    before: () => {
      const { getUserMedia } = MediaDevices.prototype;
      MediaDevices.prototype.getUserMedia = async function (wanted) {
        return (globalThis.stream = await getUserMedia.call(this, wanted));
      };
    },
  });
  await press(page, 'Mosaic');
  await press(page, 'Camera');
  await says(page, 'sizes', '1280×720 → 48×27');
  const first = await page.locator('canvas').screenshot();
  await page.waitForTimeout(1000);
  assert.ok(!first.equals(await page.locator('canvas').screenshot()));
  await page.getByRole('link', { name: 'Check' }).click();
  await page.waitForFunction(() => !stream.active);
});

test('a refused camera is explained', async (t) => {
  const page = await open(t, { permissions: [] });
  await press(page, 'Camera');
  await says(page, 'source-notice', 'The camera was refused');
  await choosePhoto(page, 80, 40);
});

test('a browser without WebGL 2 is told so', async (t) => {
  const page = await visit(t, {
    before: () => (HTMLCanvasElement.prototype.getContext = () => null),
  });
  await says(page, 'device-notice', 'no WebGL 2');
  await page.getByRole('link', { name: 'Check' }).click();
  await press(page, 'Check this device');
  await says(page, 'verdict', 'could not finish: fragpool needs a WebGL 2 context');
});

test('it goes on after a lost context is restored', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 80, 40);
  await page.evaluate(() => {
    globalThis.control = document
      .querySelector('canvas')
      .getContext('webgl2')
      .getExtension('WEBGL_lose_context');
    control.loseContext();
  });
  await says(page, 'device-notice', 'took the GPU away');
  await press(page, 'Dilate');
  await page.evaluate(() => control.restoreContext());
  await says(page, 'cpp', '.window = 9,');
  assert.deepEqual(await whitePixels(page), [1, 81]);
  assert.equal(await page.textContent('#device-notice'), '');
});

for (const [device, before] of [
  ['with', undefined],
  ['without', hideFloatTargets],
]) {
  test(`the check passes ${device} float render targets, and its report can be copied`, async (t) => {
    const page = await visit(t, {
      path: '#check',
      before,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await press(page, 'Check this device');
    await press(page, 'Copy the report');
    await says(page, 'copied', 'Copied');
    const report = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(report, /All \d{3} checks passed/);
    assert.match(report, new RegExp(`Float targets: f32 ${!before}`));
  });
}

test('the check fails on a driver that gets maxima wrong', async (t) => {
  const page = await visit(t, {
    path: '#check',
    before: () => {
      const { shaderSource } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.shaderSource = function (shader, text) {
        shaderSource.call(this, shader, text.replace('return max(a, b);', 'return min(a, b);'));
      };
    },
  });
  await press(page, 'Check this device');
  assert.match(await page.textContent('#verdict[data-outcome]'), /checks failed/);
  assert.match(await page.inputValue('#report'), /FAILED max of f16, 2x2: element \d+ is/);
});

test('the six layers are measured alone and beside tfjs, whose outputs agree', async (t) => {
  const page = await visit(t, { path: '#measure' });
  await press(page, 'Measure');
  assert.match(await page.textContent('#speed[data-outcome]'), /All six layers are measured/);
  assert.deepEqual(
    page.requests.filter((url) => url.includes('tfjs')),
    [],
  );
  await press(page, 'Measure beside tfjs');
  const verdict = await page.textContent('#speed[data-outcome]');
  assert.match(verdict, /All outputs agree/);
  assert.equal(await page.locator('#timings tbody tr').count(), 6);
  t.diagnostic(`${verdict}\n${await page.innerText('#timings')}`);
});
