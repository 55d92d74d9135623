import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { after, test } from 'node:test';
import { root, site, visitor } from './browser.js';

const app = mkdtempSync(`${tmpdir()}/fragpool-`);
const inApp = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: 'utf8' });
const visit = await visitor(app);
after(() => rmSync(app, { recursive: true }));

const [tarball] = JSON.parse(inApp('npm', 'pack', '--json', '--silent', `${site}/fragpool`));

test('the package is at most 380 KB gzipped', (t) => {
  t.diagnostic(`${tarball.size} bytes`);
  assert.ok(tarball.size <= 380_000);
});

test("it installs outside the checkout, where the manual's examples type-check and run", async (t) => {
  writeFileSync(`${app}/package.json`, '{ "type": "module" }');
  inApp('npm', 'install', '--offline', '--silent', `./${tarball.filename}`);
  const examples = [...readFileSync(`${root}docs/web.md`, 'utf8').matchAll(/```ts\n(.*?)```/gs)];
  const misuse =
    "// @ts-expect-error\nexport const never = () => gpu.createPool('mean', { window: 2 });";
  writeFileSync(`${app}/app.ts`, [...examples.map((match) => match[1]), misuse].join('\n'));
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
});
