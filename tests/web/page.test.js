import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { root } from './browser.js';
import {
  choosePhoto,
  loseContext,
  open,
  phone,
  press,
  says,
  visit,
  whitePixels,
  withCamera,
} from './page.js';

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
    page.requests.filter((url) => /tfjs|litert|models|portrait/.test(url)),
    [],
  );
});

test('whatever the form offers runs, and the C++ that is shown for it compiles', async (t) => {
  const page = await open(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  await choosePhoto(page, 80, 40);
  const listings = [];
  for (const preset of await page.locator('#presets button').all()) {
    await preset.click();
    await whitePixels(page);
    await says(page, 'cpp', '#include');
    assert.equal(await page.textContent('#pool-notice'), '');
    await press(page, 'Copy the C++');
    await says(page, 'cpp-copied', 'Copied');
    listings.push(await page.evaluate(() => navigator.clipboard.readText()));
  }
  assert.equal(new Set(listings).size, 14);

  // Every choice of every list, with the sliders at each end. Planning alone tells what is refused.
  const offered = await page.evaluate(async () => {
    const { callIn, fieldsOf, inCpp } = await import('./call.js');
    const { settle } = await import('./controls.js');
    const { attach } = await import('./fragpool/index.js');
    const gpu = await attach(document.createElement('canvas').getContext('webgl2'));
    const form = document.forms[0];
    const found = new Set();
    const sweep = ([select, ...others]) => {
      for (const choice of select?.options ?? ['min', 'max']) {
        if (choice.disabled) continue;
        if (select) choice.selected = true;
        else form.querySelectorAll('[type=range]').forEach((it) => (it.value = it[choice]));
        settle(form);
        if (select) sweep(others);
        else {
          const call = callIn(fieldsOf(form), [2048, 2048]);
          const noImages = { shape: [0, 2048, 2048, 4], dtype: 'u8' };
          gpu.createPool(call.reduction, call.options).reshape(noImages).dispose();
          found.add(inCpp(call, [2048, 2048]));
        }
      }
    };
    sweep(['reduction', 'region', 'shape', 'taps', 'border', 'sampling'].map((name) => form[name]));
    return [...found];
  });
  assert.ok(offered.length > 150);
  const input = [...listings, ...offered]
    .map(
      (listing, i) =>
        `#define pooled pooled_${i}\n${listing.replace('#pragma once', '')}\n#undef pooled\n`,
    )
    .join('');
  const flags = ['-std=c++20', '-fsyntax-only', '-pedantic-errors', `-I${root}include`];
  execFileSync('c++', [...flags, '-xc++', '-'], { input });
});

test('the histogram counts the picture as it is, over an axis', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 400, 200);
  await press(page, 'Histogram');
  // All is black but for two white pixels, and the heights are square roots.
  const last = (1 - Math.sqrt(2 / (400 * 200 - 2))).toFixed(3);
  const expected = `M0 1V0.000h1${'V1.000h1'.repeat(62)}V${last}h1V1z`;
  await page.locator(`#histogram path[d="${expected}"]`).nth(2).waitFor({ state: 'attached' });
  assert.doesNotMatch(await page.textContent('#cpp'), /scale/);
  assert.deepEqual(await page.locator('#histogram .axis span').allInnerTexts(), [
    '0',
    '128',
    '255',
  ]);
});

test('Edges finds those in both directions', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 80, 40);
  await press(page, 'Edges');
  // Beside a white pixel, above it and below it, the gradient is 510.
  assert.deepEqual(await whitePixels(page), [1, 4]);
});

test('the listing has the very floats that a warp ran with', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 80, 40);
  await press(page, 'Rotated crop');
  await says(page, 'cpp', 'Fit::cover');
  const [, numbers] = /vector<float>{(.*)}/.exec(await page.textContent('#cpp'));
  assert.deepEqual(
    Float32Array.from(numbers.split(','), parseFloat),
    Float32Array.of(40, 20, 50, 25, (25 * Math.PI) / 180),
  );
});

test('a picture of any shape keeps it, and all of its readout is shown', async (t) => {
  const page = await open(t, { viewport: { width: 320, height: 640 } });
  await press(page, 'Mosaic');
  for (const [width, height] of [
    [1170, 2532],
    [100, 3000],
    [6000, 500],
  ]) {
    await choosePhoto(page, width, height);
    await whitePixels(page);
    assert.equal(await page.textContent('#pool-notice'), '');
    const box = await page.locator('canvas').boundingBox();
    assert.ok(Math.abs(box.width / box.height / (width / height) - 1) < 0.02, `${box.width}`);
    assert.ok(
      await page.$eval(
        '.readout',
        (it) => it.scrollHeight <= it.clientHeight + 2 && it.scrollWidth <= it.clientWidth,
      ),
    );
  }
  await choosePhoto(page, 720, 1280);
  await press(page, 'Letterbox');
  await whitePixels(page);
  assert.equal(await page.$eval('canvas', (it) => it.width), 512);
  assert.ok((await page.locator('canvas').boundingBox()).width >= 240);
});

test('after a refusal, nothing of the last job is left', async (t) => {
  const page = await open(t, { permissions: ['clipboard-write'] });
  await choosePhoto(page, 80, 40);
  await press(page, 'Dilate');
  await page.selectOption('[name=counts]', 'shown');
  await page.selectOption('[name=border]', 'unpadded');
  await whitePixels(page);
  await press(page, 'Copy the C++');
  await says(page, 'cpp-copied', 'Copied');
  await choosePhoto(page, 8, 8, 'pool-notice', 'too small');
  assert.deepEqual(await whitePixels(page), [1, 1]);
  assert.ok(await page.locator('#histogram').isHidden());
  for (const id of ['cpp', 'cpp-copied', 'plan', 'glsl', 'sizes']) {
    assert.equal(await page.textContent(`#${id}`), '', id);
  }
});

test('a finger that scrolls leaves a slider alone, and one that slides or taps moves it', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 80, 40);
  const input = await page.context().newCDPSession(page);
  const slider = page.locator('[name=window]');
  const drag = async (across, down) => {
    await slider.evaluate((it) => it.scrollIntoView({ block: 'end' }));
    const box = await slider.boundingBox();
    const at = (step) => [
      { x: box.x + 0.8 * box.width + step * across, y: box.y + box.height / 2 + step * down },
    ];
    await input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
    for (let step = 1; step <= 10; ++step) {
      await input.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(step) });
    }
    await page.waitForTimeout(200); // Or it would be a fling.
    await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    return +(await slider.inputValue());
  };
  assert.equal(await drag(1, -12), 13);
  assert.ok((await drag(-10, 0)) > 30);
  await slider.tap({ position: { x: 2, y: 15 } });
  assert.equal(await slider.inputValue(), '1');
});

test('the divider can be seen on a white picture', async (t) => {
  const page = await open(t);
  const white = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"/>';
  await page.setInputFiles('#file', {
    name: 'a.svg',
    mimeType: 'image/svg+xml',
    buffer: Buffer.from(white),
  });
  await says(page, 'sizes', '300×200');
  const { x, y, height } = await page.locator('.divider').boundingBox();
  const patch = (across, down) =>
    page.screenshot({ clip: { x: x + across, y: y + down * height, width: 6, height: 4 } });
  const plain = await patch(60, 0.8);
  assert.ok(!plain.equals(await patch(-2, 0.8)), 'the line');
  assert.ok(!plain.equals(await patch(-2, 0.44)), 'the handle');
});

test('it says that it is loading, from before any script has run', async (t) => {
  const page = await visit(t, { ...phone, stalled: '**/fragpool.wasm' });
  await page.waitForTimeout(500);
  assert.equal(await page.innerText('#time'), 'Loading…');
});

const isInSight = async (page, id) => {
  const { y, height } = await page.locator(`#${id}`).boundingBox();
  return y >= 0 && y + height <= page.viewportSize().height;
};

for (const viewport of [phone.viewport, { width: 740, height: 360 }]) {
  test(`at ${viewport.width} pixels, a notice is in sight and moves nothing`, async (t) => {
    const page = await open(t, { viewport });
    await choosePhoto(page, 32, 32);
    assert.ok((await page.locator('canvas').boundingBox()).width > 200);
    await press(page, 'Blur');
    await page.selectOption('[name=border]', 'unpadded');
    await whitePixels(page);
    const slider = page.locator('[name=window]');
    await slider.scrollIntoViewIfNeeded();
    await slider.focus();
    const before = await slider.boundingBox();
    await slider.press('End');
    await says(page, 'pool-notice', 'Lower Window');
    assert.deepEqual(await slider.boundingBox(), before);
    assert.ok(await isInSight(page, 'pool-notice'));
    await slider.press('Home');
    await says(page, 'time', ' ms');
    assert.equal(await page.textContent('#pool-notice'), '');
  });
}

test('a slow option shows that it is working, and runs once', async (t) => {
  const page = await open(t);
  await choosePhoto(page, 80, 40);
  await page.evaluate(() => {
    const { readPixels } = WebGL2RenderingContext.prototype;
    globalThis.waits = [];
    WebGL2RenderingContext.prototype.readPixels = function (...all) {
      globalThis.waits.push(document.querySelector('.working').checkVisibility());
      for (const start = performance.now(); performance.now() - start < 400;);
      readPixels.apply(this, all);
    };
  });
  await press(page, 'Erode');
  await says(page, 'time', '≤');
  assert.deepEqual(await page.evaluate(() => globalThis.waits), [true]);
  assert.ok(await page.locator('.working').isHidden());
});

test('after Back, the controls, their labels and the preset agree', async (t) => {
  const page = await open(t);
  await press(page, 'Mosaic');
  await page.fill('#split', '9');
  await page.goto(new URL('icon.svg', page.url()).href);
  await page.goBack();
  await says(page, 'time', ' ms');
  const shown = await page.evaluate(() => [
    document.forms[0].reduction.value,
    document.forms[0].window.value,
    document.querySelector('#split').value,
    document.querySelector('#presets [aria-pressed=true]').textContent,
  ]);
  assert.deepEqual(shown, ['max', '13', '42', 'Round brush']);
});

for (const [blocked, id, words] of [
  ['**/viewer.js', 'loading-notice', 'reload'],
  ['**/fragpool.wasm', 'device-notice', /^The library did not load/],
]) {
  test(`a page without ${blocked} says so`, async (t) => {
    const page = await visit(t, { ...phone, blocked });
    await says(page, id, words);
    assert.ok(await isInSight(page, id));
  });
}

test('a file that is no picture or cannot be read, and a huge photo, leave it usable', async (t) => {
  const page = await open(t);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><foreignObject
    width="9" height="9"><p xmlns="http://www.w3.org/1999/xhtml">a</p></foreignObject></svg>`;
  await page.setInputFiles('#file', {
    name: 'a.svg',
    mimeType: 'image/svg+xml',
    buffer: Buffer.from(svg),
  });
  await says(page, 'source-notice', 'lets no page read it');
  assert.equal(await page.textContent('[id^=use-][aria-pressed=true]'), 'Sample');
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

test('the camera is pooled live, and is off whenever it cannot be seen', async (t) => {
  const page = await open(t, withCamera);
  const film = async () => {
    await press(page, 'Camera');
    await says(page, 'sizes', '1280×720 → 48×27');
  };
  const isOff = () => page.waitForFunction(() => globalThis.stream?.active === false);
  const go = (name) => page.getByRole('link', { name }).click();
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  const showsSample = () => says(page, 'sizes', /^(?!1280)/);

  await press(page, 'Mosaic');
  await page.evaluate(() => void (globalThis.grant = new Promise((it) => (onhashchange = it))));
  await press(page, 'Camera');
  await go('Check').then(isOff);
  await go('Pool').then(film);
  const first = await page.locator('canvas').screenshot();
  await page.waitForTimeout(1000);
  assert.ok(!first.equals(await page.locator('canvas').screenshot()));
  await go('Check').then(isOff);
  await go('Pool').then(showsSample).then(film);
  await setHidden(true).then(isOff);
  await setHidden(false).then(showsSample).then(film);
  await page.evaluate(() => stream.getTracks()[0].dispatchEvent(new Event('ended')));
  await says(page, 'source-notice', 'The camera has stopped');
  await showsSample().then(film);
  assert.equal(await page.textContent('#source-notice'), '');
  await loseContext(page).then(isOff);
});

test('a live picture makes no textures, and offline the sample follows a stopped camera', async (t) => {
  const page = await open(t, withCamera);
  await press(page, 'Mosaic');
  await press(page, 'Camera');
  await says(page, 'sizes', '1280×720');
  const made = await page.evaluate(async () => {
    const frames = async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    };
    await frames(3);
    const calls = { createTexture: 0, createFramebuffer: 0, copyTexSubImage2D: 0 };
    const gl = document.querySelector('canvas').getContext('webgl2');
    for (const name of Object.keys(calls)) {
      const real = gl[name].bind(gl);
      gl[name] = (...all) => (++calls[name], real(...all));
    }
    await frames(10);
    return calls;
  });
  assert.deepEqual([made.createTexture, made.createFramebuffer], [0, 0]);
  assert.ok(made.copyTexSubImage2D > 5);

  await page.context().setOffline(true);
  await page.evaluate(() => stream.getTracks()[0].dispatchEvent(new Event('ended')));
  await says(page, 'source-notice', 'The camera has stopped');
  assert.equal(await page.textContent('[id^=use-][aria-pressed=true]'), 'Sample');
  await press(page, 'Faces');
  await says(page, 'source-notice', 'The sample did not load');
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
  await loseContext(page);
  await says(page, 'device-notice', 'took the GPU away');
  await press(page, 'Dilate');
  await page.evaluate(() => control.restoreContext());
  await says(page, 'cpp', '.window = 9,');
  assert.deepEqual(await whitePixels(page), [1, 81]);
  assert.equal(await page.textContent('#device-notice'), '');
});
