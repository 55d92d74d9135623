import assert from 'node:assert/strict';
import { test } from 'node:test';
import { actAsSafari, hideExtensions } from './browser.js';
import { press, says, visit } from './page.js';

for (const [device, before] of [
  ['as it is', undefined],
  ['with no extensions', hideExtensions],
  ["with Safari's mix", actAsSafari],
]) {
  test(`the check passes ${device}, and its report can be copied`, async (t) => {
    const page = await visit(t, {
      path: '#check',
      before,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await press(page, 'Check this device');
    await press(page, 'Copy the report');
    await says(page, 'report-copied', 'Copied');
    const report = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(report, /All \d{3} checks passed/);
    assert.match(report, new RegExp(`Float targets: f32 ${before !== hideExtensions}`));
    assert.equal(report.includes('interpolated-mix'), before !== undefined);
  });
}

test('a GPU that draws nothing fails the check, briefly, and Measure', async (t) => {
  const page = await visit(t, {
    path: '#check',
    before: () => (WebGL2RenderingContext.prototype.drawArrays = () => {}),
  });
  await press(page, 'Check this device');
  assert.match(await page.textContent('#verdict[data-outcome=bad]'), /checks failed/);
  const report = await page.inputValue('#report');
  assert.match(
    report,
    /^fragpool \d+\.\d+\.\d+ device check\n.*\nFAILED avg of f32, 2x2: element \d+ is/,
  );
  assert.match(report, /and \d+ more\n\nBrowser/);
  assert.ok(report.length < 4000);
  await page.getByRole('link', { name: 'Measure' }).click();
  await press(page, 'Measure');
  assert.match(await page.textContent('#speed[data-outcome=bad]'), /This GPU gets .* wrong/);
});

test('a reset during the self-test is no failed check', async (t) => {
  const page = await visit(t, {
    path: '#check',
    before: () => {
      const { linkProgram } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.linkProgram = function (program) {
        const isSelfTest = document.querySelector('#verdict').textContent.includes('self-test');
        if (isSelfTest) this.getExtension('WEBGL_lose_context')?.loseContext();
        linkProgram.call(this, program);
      };
    },
  });
  await page.route('**/known_answers.js', (route) =>
    route.fulfill({
      contentType: 'text/javascript',
      body: 'export const questions = [], faultIn = 0;',
    }),
  );
  await page.reload();
  await press(page, 'Check this device');
  assert.match(await page.textContent('#verdict[data-outcome]'), /could not finish: .* reset/);
  assert.doesNotMatch(await page.inputValue('#report'), /FAILED/);
});

test('the six layers are measured alone, and beside tfjs also after a reset', async (t) => {
  const page = await visit(t, {
    path: '#measure',
    viewport: { width: 320, height: 640 },
    before: () => {
      const { getContext } = HTMLCanvasElement.prototype;
      globalThis.contexts = [];
      HTMLCanvasElement.prototype.getContext = function (...all) {
        const context = getContext.apply(this, all);
        if (all[0] === 'webgl2' && !this.id) globalThis.contexts.push(context);
        return context;
      };
    },
  });
  await press(page, 'Measure');
  assert.match(await page.textContent('#speed[data-outcome]'), /All six layers are measured/);
  assert.deepEqual(
    page.requests.filter((url) => url.includes('tfjs')),
    [],
  );
  await press(page, 'Measure beside tfjs');
  await page.waitForFunction(() => document.querySelector('#measure-progress').value > 0);
  await page.evaluate(() =>
    globalThis.contexts.forEach((it) => it.getExtension('WEBGL_lose_context')?.loseContext()),
  );
  assert.match(await page.textContent('#speed[data-outcome]'), /reset the GPU/);

  await press(page, 'Measure beside tfjs');
  const verdict = await page.textContent('#speed[data-outcome]');
  assert.match(verdict, /All outputs agree/);
  assert.equal(await page.locator('#timings tbody tr').count(), 7);
  const [table, card] = await Promise.all(
    ['#timings', '[data-view=measure]'].map((it) => page.locator(it).boundingBox()),
  );
  assert.ok(table.x + table.width <= card.x + card.width);
  const linesOfShapes = await page.$$eval('#timings tbody th', (cells) =>
    cells.map(({ firstChild: name }) => {
      const range = new Range();
      range.setStart(name, 0);
      range.setEnd(name, name.data.indexOf(' '));
      return range.getClientRects().length;
    }),
  );
  assert.deepEqual(new Set(linesOfShapes), new Set([1]));
  t.diagnostic(`${verdict}\n${await page.innerText('#timings')}`);
});
