// Check and Measure on devices and networks that fail.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch, serve, site } from './browser.js';
import { press, says, visit } from './page.js';

const verdictIn = (page, id) => page.textContent(`#${id}[data-outcome]`);

/** Runs in the page: the names of the questions that get a wrong answer, of those that `wanted` finds. */
async function failedOf(wanted) {
  const { attach } = await import('./fragpool/index.js');
  const { faultIn, questions } = await import('./known_answers.js');
  const gl = document.createElement('canvas').getContext('webgl2');
  const gpu = await attach(gl);
  const failed = [];
  for (const question of questions.filter(({ name }) => wanted.test(name))) {
    if (await faultIn(gpu, gl, question).catch(String)) failed.push(question.name);
  }
  return failed;
}

for (const [fault, before, wanted] of [
  [
    'copies of pictures do nothing',
    () => (WebGL2RenderingContext.prototype.copyTexSubImage2D = () => {}),
    /^pictures/,
  ],
  [
    'large draws do nothing',
    () => {
      const { drawArrays } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.drawArrays = function (...all) {
        const [, , width, height] = this.getParameter(this.VIEWPORT);
        if (width * height < 200_000) drawArrays.apply(this, all);
      };
    },
    /enlarged to 1080p/,
  ],
  [
    'large textures keep no pixels',
    () => {
      const { copyTexSubImage2D } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.copyTexSubImage2D = function (...all) {
        if (all[6] < 1024) copyTexSubImage2D.apply(this, all);
      };
    },
    /^a 1080p picture/,
  ],
  [
    'copies between buffers are lost',
    () => (WebGL2RenderingContext.prototype.readPixels = () => {}),
    /page's buffers/,
  ],
]) {
  test(`the check has a question that fails where ${fault}`, async (t) => {
    const broken = await visit(t, { path: '#check', before });
    assert.equal((await broken.evaluate(failedOf, wanted)).length, 1);
  });
}

test('each way in and out, and each frame, has the right answer', async (t) => {
  const page = await visit(t, { path: '#check' });
  const wanted = /refill|pictures|YUV|page's|1080p|strip|palette/;
  assert.deepEqual(await page.evaluate(failedOf, wanted), []);
});

for (const fault of ['lanes', 'column']) {
  test(`Measure gives no time to a layer with its last ${fault} unwritten`, async (t) => {
    const page = await visit(t, { path: '#measure' });
    await page.evaluate((fault) => {
      const gl = document.querySelector('canvas').getContext('webgl2');
      const { drawArrays } = WebGL2RenderingContext.prototype;
      gl.drawArrays = (...all) => {
        const [x, y, width, height] = gl.getParameter(gl.VIEWPORT);
        if (fault === 'lanes') gl.colorMask(true, false, false, false);
        else gl.viewport(x, y, width - 1, height);
        drawArrays.apply(gl, all);
      };
    }, fault);
    await press(page, 'Measure');
    assert.match(await verdictIn(page, 'speed'), /This GPU gets 112×112×64 .* wrong/);
    assert.ok(await page.locator('#timings').isHidden());
  });
}

for (const [view, button, status] of [
  ['check', 'Check this device', 'verdict'],
  ['measure', 'Measure', 'speed'],
]) {
  test(`a real crash of the GPU's process is not blamed on the device, in ${view}`, async (t) => {
    const server = await serve(site);
    t.after(server.close);
    for (const delay of [0, 150, 400]) {
      const browser = await launch();
      t.after(() => browser.close());
      const page = await browser.newPage();
      await page.goto(`${server.url}#${view}`);
      await press(page, button);
      await page.waitForFunction(
        (view) => document.getElementById(`${view}-progress`).value > 0,
        view,
      );
      await new Promise((resolve) => setTimeout(resolve, delay));
      await (await browser.newBrowserCDPSession()).send('Browser.crashGpuProcess');
      assert.match(await verdictIn(page, status), /could not finish: The browser reset the GPU/);
      assert.doesNotMatch(await page.inputValue('#report'), /FAILED/);
    }
  });
}

function neverSignal() {
  const gl = WebGL2RenderingContext.prototype;
  gl.clientWaitSync = () => gl.TIMEOUT_EXPIRED;
  gl.getSyncParameter = () => gl.UNSIGNALED;
}

test('a check that hangs can be cancelled, from either view, and its report fits a phone', async (t) => {
  const page = await visit(t, { path: '#check', viewport: { width: 390, height: 800 } });
  await says(page, 'renderer', 'Running on');
  await page.evaluate(neverSignal);
  await press(page, 'Check this device');
  await says(page, 'verdict', /^1 of/);
  await page.getByRole('link', { name: 'Measure' }).click();
  await page.getByText('The check is still running').waitFor();
  await press(page, 'Cancel');
  assert.match(await verdictIn(page, 'verdict'), /It was cancelled/);
  assert.equal(await page.getAttribute('#start-measure', 'aria-disabled'), 'false');

  await page.getByRole('link', { name: 'Check' }).click();
  assert.match(await page.inputValue('#report'), /^fragpool \d+\.\d+\.\d+ /);
  assert.ok(await page.$eval('#report', (it) => it.scrollWidth <= it.clientWidth));
  await press(page, 'Check this device');
  assert.equal(await page.getAttribute('#verdict', 'data-outcome'), null);
  await says(page, 'verdict', /^1 of/);
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await press(page, 'Cancel');
  assert.match(await verdictIn(page, 'verdict'), /The tab was hidden/);
  assert.equal(page.requests.filter((url) => url.endsWith('.wasm')).length, 1);
});

/** Runs in the page. */
function hurry() {
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (then, delay) => setTimeout(then, delay >= 60_000 ? 5000 : delay);
}

test('a fence that never signals, and a script that never loads, end by themselves', async (t) => {
  const page = await visit(t, { path: '#measure', before: hurry, stalled: '**/tfjs/*' });
  await press(page, 'Measure beside tfjs');
  assert.match(await verdictIn(page, 'speed'), /finish: tfjs did not load. Check the connection/);
  await page.evaluate(neverSignal);
  await press(page, 'Measure');
  assert.match(await verdictIn(page, 'speed'), /The GPU has stopped answering/);
});

test('a failed load of tfjs is told plainly, and is tried again', async (t) => {
  const page = await visit(t, { path: '#measure', blocked: '**/tfjs/*' });
  await press(page, 'Measure beside tfjs');
  assert.match(await verdictIn(page, 'speed'), /finish: tfjs did not load. Check the connection/);
  await page.unrouteAll();
  await press(page, 'Measure beside tfjs');
  await says(page, 'speed', '112×112×64');
});

test('a rejected shader is told in a sentence', async (t) => {
  const page = await visit(t, { path: '#measure' });
  await says(page, 'renderer', 'Running on');
  await page.evaluate(() => {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.shaderSource = function (shader, text) {
      shaderSource.call(this, shader, text.includes('max(') ? `${text}\nnonsense` : text);
    };
  });
  await press(page, 'Measure');
  assert.match(await verdictIn(page, 'speed'), /^[^\n#]*driver rejected a shader[^\n#]*$/);
});
