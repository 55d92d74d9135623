import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { after, test } from 'node:test';
import * as vite from 'vite';
import { launch, root, site, visitor } from './browser.js';

const app = mkdtempSync(`${tmpdir()}/fragpool-`);
const inApp = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: 'utf8' });
const visit = await visitor(app);
after(() => rmSync(app, { recursive: true }));

const [tarball] = JSON.parse(inApp('npm', 'pack', '--json', '--silent', `${site}/fragpool`));

test('the package is within its target for size, or its known miss', (t) => {
  const verdict = inApp(`${root}/tests/verdicts/verdicts.py`, 'the npm package', `${tarball.size}`);
  t.diagnostic(verdict.trim());
});

test("it installs outside the checkout, where the manual's examples type-check and run", async (t) => {
  writeFileSync(`${app}/package.json`, '{ "type": "module" }');
  inApp('npm', 'install', '--offline', '--silent', `./${tarball.filename}`);
  const examples = [...readFileSync(`${root}docs/web.md`, 'utf8').matchAll(/```ts\n(.*?)```/gs)];
  const misuse =
    "// @ts-expect-error\nexport const never = () => gpu.createPool('mean', { window: 2 });";
  writeFileSync(
    `${app}/app.ts`,
    [...examples.map((match) => match[1]), misuse, 'export { gpu };'].join('\n'),
  );
  inApp(
    `${root}node_modules/.bin/tsc`,
    '--strict',
    '--target',
    'es2022',
    '--module',
    'nodenext',
    'app.ts',
  );

  const imports = { fragpool: './node_modules/fragpool/index.js' };
  writeFileSync(
    `${app}/index.html`,
    `<script type="importmap">${JSON.stringify({ imports })}</script>`,
  );
  const page = await visit(t);
  const printed = page.waitForEvent('console', (message) => message.type() === 'log');
  await page.evaluate(() => import('./app.js'));
  assert.equal((await printed).text(), '3.5,5.5');

  const sizes = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 48 });
    const paint = () => (
      canvas.getContext('2d').fillRect(0, 0, 9, 9),
      requestAnimationFrame(paint)
    );
    paint();
    const video = Object.assign(document.createElement('video'), {
      muted: true,
      srcObject: canvas.captureStream(),
    });
    await video.play();
    const blurred = (await import('./app.js')).blurOf(video);
    const next = () => {
      const { width, height } = blurred();
      return `${width}x${height}`;
    };
    const seen = [next()];
    Object.assign(canvas, { width: 48, height: 64 });
    // On a busy machine, a frame of the old size can still follow one of the new.
    while (seen.length < 300 && !seen.slice(-2).every((size) => size === '48x64')) {
      await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      seen.push(next());
    }
    return [seen[0], ...seen.slice(-2)];
  });
  assert.deepEqual(sizes, ['64x48', '48x64', '48x64']);

  const [middle, counts] = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 48 });
    const { gpu, watch } = await import('./app.js');
    const context = Object.assign(canvas.getContext('2d'), { fillStyle: 'lime' });
    const onFrame = watch(gpu.uploadPicture(canvas));
    context.fillRect(0, 0, 64, 48);
    const [input, counts] = await onFrame(canvas);
    return [[...input.subarray(3 * 256 * 128).slice(0, 3)], [...counts]];
  });
  assert.deepEqual(middle, [0, 1, 0]);
  assert.deepEqual(counts, [...Array(63).fill(0), 64 * 48]);
});

test('it works under Vite with no configuration, served and built', async (t) => {
  writeFileSync(`${app}/index.html`, '<script type="module" src="/app.js"></script>');
  const options = { root: app, configFile: false, logLevel: 'error' };
  const local = { host: '127.0.0.1', port: 0 };
  const served = await (await vite.createServer({ ...options, server: local })).listen();
  await vite.build(options);
  const built = await vite.preview({ ...options, preview: local });
  const browser = await launch();
  t.after(() => Promise.all([browser, served, built].map((it) => it.close())));
  for (const server of [served, built]) {
    const page = await browser.newPage();
    const printed = page.waitForEvent('console', (message) => message.type() === 'log');
    await page.goto(server.resolvedUrls.local[0]);
    assert.equal((await printed).text(), '3.5,5.5');
  }
});
