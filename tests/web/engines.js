// Firefox and WebKit, which share no way to be driven. Their page asks this server what to run.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after } from 'node:test';
import { inspect } from 'node:util';

const commands = {
  firefox(profile) {
    writeFileSync(`${profile}/user.js`, 'user_pref("webgl.force-enabled", true);');
    return ['firefox-esr', '--no-remote', '--profile', profile];
  },
  webkit() {
    const places = readdirSync('/usr/lib').map((it) => `/usr/lib/${it}/webkit2gtk-4.1/MiniBrowser`);
    return [places.find(existsSync), '--autoplay-policy=allow'];
  },
};

/** Runs in the page: posts each script's outcome, and gets the next script in return. */
async function obey() {
  for (let outcome = {}; ;) {
    const reply = await fetch('/next', { method: 'POST', body: JSON.stringify(outcome) });
    try {
      outcome = { value: await eval(await reply.text()) };
    } catch (error) {
      outcome = { error: `${error}\n${error.stack}` };
    }
  }
}

/** Runs in the page. */
function openFrame(src) {
  const frame = Object.assign(document.createElement('iframe'), { src, width: 400, height: 600 });
  document.body.replaceChildren(frame);
  return new Promise((resolve) => (frame.onload = () => resolve()));
}

const types = { '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** As `visitor` in browser.js, but a page has only `evaluate`, and `before` runs after it loads. */
export async function otherVisitor(engine, folder) {
  const page = new EventEmitter();
  let waiting;
  const server = createServer(async (request, response) => {
    if (request.url === '/next') {
      waiting = response;
      return page.emit('outcome', JSON.parse(await text(request)));
    }
    const file = join(folder, request.url);
    response.setHeader('Content-Type', types[extname(file)] ?? 'text/html');
    if (request.url === '/') response.end(`<body><script>(${obey})()</script>`);
    else response.end(extname(file) && existsSync(file) ? readFileSync(file) : '');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const home = mkdtempSync(`${tmpdir()}/fragpool-`);
  const address = `http://127.0.0.1:${server.address().port}/`;
  const browser = spawn('xvfb-run', ['--auto-servernum', ...commands[engine](home), address], {
    env: { ...process.env, HOME: home },
    stdio: 'ignore',
    detached: true,
  });
  after(() => {
    process.kill(-browser.pid);
    server.closeAllConnections();
    server.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 9 });
  });

  const outcome = () => once(page, 'outcome', { signal: AbortSignal.timeout(300_000) });
  await outcome();
  async function run(script) {
    waiting.end(script);
    const [{ value, error }] = await outcome();
    assert.equal(error, undefined);
    return value;
  }
  const call = (body, argument) => `(${body})(${inspect(argument, { depth: null })})`;

  return async (t, { path, before }) => {
    await run(call(openFrame, path));
    const evaluate = (...what) => run(`frames[0].eval(${JSON.stringify(call(...what))})`);
    if (before) await evaluate(before);
    return { evaluate, evaluateOutside: (...what) => run(call(...what)) };
  };
}
