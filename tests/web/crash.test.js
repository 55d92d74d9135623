// A real crash of the GPU's process, which a page hears of later than of `loseContext`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch, serve, site } from './browser.js';

/** Runs in the page: downloads until one fails, and says how that one did, or which was wrong. */
async function downloadUntilLost() {
  const { attach } = await import(`${location.href}index.js`);
  const gpu = await attach(document.createElement('canvas').getContext('webgl2'));
  const numbers = Float32Array.from({ length: 1 << 16 }, (_, i) => i + 1);
  const x = gpu.upload(numbers, [256, 256]);
  const keepDownloading = async () => {
    for (;;) {
      if ((await gpu.download(x)).some((it, i) => it !== numbers[i])) return 'wrong numbers';
    }
  };
  await gpu.download(x);
  globalThis.outcomes = Promise.all(
    Array.from({ length: 8 }, () => keepDownloading().catch((error) => error.code)),
  );
}

test('a download during a crash is right, or says that the context is lost', async (t) => {
  const server = await serve(site);
  t.after(server.close);
  for (let round = 0; round < 3; ++round) {
    const browser = await launch();
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`${server.url}fragpool/`);
    await page.evaluate(downloadUntilLost);
    await (await browser.newBrowserCDPSession()).send('Browser.crashGpuProcess');
    assert.deepEqual(
      new Set(await page.evaluate(() => globalThis.outcomes)),
      new Set(['context_lost']),
    );
  }
});
