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

/** Runs in the page: a bare phone. */
export function hideExtensions() {
  const gl = WebGL2RenderingContext.prototype;
  const { getExtension } = gl;
  gl.getExtension = function (name) {
    return name === 'WEBGL_lose_context' ? getExtension.call(this, name) : null;
  };
  gl.getSupportedExtensions = () => [];
}

/** Runs in the page: Safari before 2026, whose boolean `mix` interpolates. */
export function actAsSafari() {
  const gl = WebGL2RenderingContext.prototype;
  const { getParameter, shaderSource } = gl;
  const unmaskedRenderer = 0x9246;
  gl.getParameter = function (name) {
    // The driver underneath keeps its name, since it keeps its own faults.
    const value = getParameter.call(this, name);
    return name === unmaskedRenderer ? `Apple GPU on ${value}` : value;
  };
  const interpolated = `
    uniform float zero; // Or the optimiser would see a selection again.
    vec4 interpolated(vec4 a, vec4 b, bvec4 t) { return a + (b - a) * (vec4(t) + zero); }
    float interpolated(float a, float b, bool t) { return a + (b - a) * (float(t) + zero); }
    #define mix interpolated\n`;
  gl.shaderSource = function (shader, text) {
    shaderSource.call(this, shader, text.replace('precision highp int;\n', `$&${interpolated}`));
  };
}

/**
 * Gives `visit(t, options)`, whose page fails the test on an uncaught error, a GL error, or a request
 * that leaves the site or sends anything.
 */
export async function visitor(folder) {
  const [server, browser] = await Promise.all([serve(folder), launch()]);
  after(() => (server.close(), browser.close()));

  return async (t, { path = '', before, blocked, stalled, ...options } = {}) => {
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
    if (blocked) await page.route(blocked, (route) => route.abort());
    if (stalled) await page.route(stalled, () => {});
    await page.goto(server.url + path);
    return page;
  };
}
