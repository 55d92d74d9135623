// The page's check of the device, in the engines that page.test.js cannot drive.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { site } from './browser.js';
import { otherVisitor } from './engines.js';

const visit = await otherVisitor(process.env.FRAGPOOL_TEST_ENGINE, site);

test('a real model finds the face in the portrait', async (t) => {
  const page = await visit(t, { path: 'index.html' });
  const outcome = await page.evaluateOutside(async () => {
    const byId = (id) => frames[0].document.getElementById(id);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 100));
    while (!byId('time').textContent.includes(' ms')) await pause();
    [...byId('presets').children].find((it) => it.textContent === 'Faces').click();
    while (byId('marks').dataset.count !== '1' && !byId('pool-notice').textContent) await pause();
    return byId('pool-notice').textContent;
  });
  assert.equal(outcome, '');
});

test('the sample is pooled, and the check passes', async (t) => {
  const page = await visit(t, { path: 'index.html' });
  const report = await page.evaluateOutside(async () => {
    const byId = (id) => frames[0].document.getElementById(id);
    const until = async (isDone) => {
      while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 100));
    };
    await until(() => byId('time').textContent.includes(' ms'));
    byId('start-check').click();
    await until(() => byId('report').value);
    return byId('report').value;
  });
  t.diagnostic(report);
  assert.match(report, /All \d{3} checks passed/);
});
