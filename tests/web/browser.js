// Headless Chromium, and a plain file server for it.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const site = `${root}build-web/site`;

const executablePath =
  process.env.CHROMIUM ??
  execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();

export function launch(...flags) {
  const driver = process.env.FRAGPOOL_TEST_ANGLE ?? 'swiftshader';
  const args = [
    '--use-gl=angle',
    `--use-angle=${driver}`,
    '--ignore-gpu-blocklist',
    '--enable-unsafe-swiftshader',
  ];
  return chromium.launch({
    executablePath,
    args: [...args, '--use-fake-device-for-media-stream', ...flags],
  });
}

export async function serve(folder) {
  const server = spawn('python3', ['-u', '-m', 'http.server', '--bind', '127.0.0.1', '0'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [banner] = await once(server.stdout, 'data');
  return { url: `http://127.0.0.1:${/port (\d+)/.exec(banner)[1]}/`, close: () => server.kill() };
}

/** Runs in the page: a device that cannot render to floats. */
export function hideFloatTargets() {
  const gl = WebGL2RenderingContext.prototype;
  const { getExtension, getSupportedExtensions } = gl;
  const isHidden = (name) => name.startsWith('EXT_color_buffer_');
  gl.getExtension = function (name) {
    return isHidden(name) ? null : getExtension.call(this, name);
  };
  gl.getSupportedExtensions = function () {
    return getSupportedExtensions.call(this)?.filter((name) => !isHidden(name)) ?? null;
  };
}

/**
 * Gives `visit(t, options)`, whose page fails the test on an uncaught error, a GL error, or a request
 * that leaves the site or sends anything.
 */
export async function visitor(folder) {
  const [server, browser] = await Promise.all([serve(folder), launch()]);
  after(() => (server.close(), browser.close()));

  return async (t, { path = '', before, ...options } = {}) => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(300_000);
    const page = await context.newPage();
    const faults = [];
    page.requests = [];
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => {
      if (/INVALID_|Content Security/.test(message.text())) faults.push(message.text());
    });
    page.on('request', (request) => {
      page.requests.push(request.url());
      const isOwn = request
        .url()
        .replace(/^blob:/, '')
        .startsWith(server.url);
      if (!isOwn || request.method() !== 'GET') faults.push(`${request.method()} ${request.url()}`);
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    if (before) await page.addInitScript(before);
    await page.goto(server.url + path);
    return page;
  };
}
