// The page's two real models, beside MediaPipe's own graphs for them.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { root, site, visitor } from './browser.js';
import { choosePhoto, loseContext, open, press, says, whitePixels, withCamera } from './page.js';

const visitPackages = await visitor(`${root}node_modules/@mediapipe`);
const portrait = `data:image/png;base64,${readFileSync(`${site}/portrait.png`, 'base64')}`;

/** Runs in the page: the portrait, turned about its middle and cut to a size, as a PNG's address. */
async function formOf([src, { width, height, degrees }]) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const context = Object.assign(document.createElement('canvas'), { width, height }).getContext(
    '2d',
  );
  context.fillStyle = 'grey';
  context.fillRect(0, 0, width, height);
  context.translate(256, 256);
  context.rotate((degrees * Math.PI) / 180);
  context.drawImage(image, -256, -256);
  return context.canvas.toDataURL();
}

/** Runs in the page: what MediaPipe's graphs find, in pixels, and their mask's alpha. */
async function byMediaPipe(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const { width, height } = image;
  const run = async (Solution, folder, options) => {
    const solution = new Solution({ locateFile: (file) => `${folder}/${file}` });
    solution.setOptions(options);
    const results = new Promise((resolve) => solution.onResults(resolve));
    await solution.send({ image });
    return results;
  };
  const { detections } = await run(globalThis.FaceDetection, 'face_detection', { model: 'short' });
  const faces = detections.map(({ boundingBox: box, landmarks }) => [
    (box.xCenter - box.width / 2) * width,
    (box.yCenter - box.height / 2) * height,
    (box.xCenter + box.width / 2) * width,
    (box.yCenter + box.height / 2) * height,
    ...landmarks.flatMap(({ x, y }) => [x * width, y * height]),
  ]);
  const { segmentationMask } = await run(globalThis.SelfieSegmentation, 'selfie_segmentation', {
    modelSelection: 0,
  });
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.drawImage(segmentationMask, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  return { faces, mask: Array.from({ length: width * height }, (_, i) => data[4 * i + 3]) };
}

/** Runs in the page: the corners and keypoints that it has marked. */
function marksOnPage() {
  const numbers = (element, ...names) => names.map((name) => +element.getAttribute(name));
  return [...document.querySelectorAll('#marks svg > *')].flatMap((mark) => {
    if (mark.tagName === 'circle') return numbers(mark, 'cx', 'cy');
    const [x, y, width, height] = numbers(mark, 'x', 'y', 'width', 'height');
    return [x, y, x + width, y + height];
  });
}

/** Runs in the page: the fitted mask of its own pipeline, once that has settled. */
async function maskOnPage() {
  const { Work } = await import('./work.js');
  const { recordBackgroundBlur } = await import('./background.js');
  const { attach } = await import('./fragpool/index.js');
  const gpu = await attach(document.createElement('canvas').getContext('webgl2'));
  const frame = gpu.uploadPicture(await createImageBitmap(globalThis.photo));
  const work = new Work(gpu, (work) => recordBackgroundBlur(gpu, work, frame));
  await work.infer();
  for (let i = 0; i < 8; ++i) work.last.run();
  return Array.from(await gpu.download(work.last.named('person')));
}

for (const form of [
  { width: 512, height: 512, degrees: 0 },
  { width: 512, height: 384, degrees: 0 },
  { width: 400, height: 512, degrees: 20 },
]) {
  test(`boxes and mask are MediaPipe's, at ${Object.values(form).join(', ')}`, async (t) => {
    const peer = await visitPackages(t);
    for (const name of ['face_detection', 'selfie_segmentation']) {
      await peer.addScriptTag({ url: `${name}/${name}.js` });
    }
    const photo = await peer.evaluate(formOf, [portrait, form]);
    const theirs = await peer.evaluate(byMediaPipe, photo);
    assert.equal(theirs.faces.length, 1);

    const page = await open(t);
    await page.$eval('#file', (it) =>
      it.addEventListener('input', () => (globalThis.photo = it.files[0])),
    );
    const buffer = Buffer.from(photo.split(',')[1], 'base64');
    await page.setInputFiles('#file', { name: 'a.png', mimeType: 'image/png', buffer });
    await press(page, 'Faces');
    await page.fill('[name=samples]', '1');
    await says(page, 'cpp', '.samples = 1,');
    await page.locator('#marks[data-count="1"]').waitFor({ state: 'attached' });
    const marks = await page.evaluate(marksOnPage);
    const farthest = Math.max(...theirs.faces[0].map((it, i) => Math.abs(it - marks[i])));
    assert.ok(farthest <= 1, `${farthest} pixels off`);

    await press(page, 'Background blur');
    await says(page, 'cpp', 'namespace background_blur');
    const mask = await page.evaluate(maskOnPage);
    const count = (holds) => mask.filter((it, i) => holds(it > 127, theirs.mask[i] > 127)).length;
    const overlap = count((a, b) => a && b) / count((a, b) => a || b);
    assert.ok(overlap > 0.97, `the masks overlap by ${overlap}`);
    t.diagnostic(`${farthest.toFixed(3)} pixels off; the masks overlap by ${overlap.toFixed(4)}`);
  });
}

test('the sample becomes a portrait, and the time of our steps is apart from the model’s', async (t) => {
  const page = await open(t);
  await press(page, 'Faces');
  await page.locator('#marks[data-count="1"]').waitFor({ state: 'attached' });
  await says(page, 'model-time', /^Model: [\d.]+ ms$/);
  await says(page, 'time', /[\d.]+ ms$/);
  await choosePhoto(page, 80, 40);
  await page.getByText('No face found').waitFor();

  await loseContext(page);
  await says(page, 'time', 'Not run');
  await page.evaluate(() => control.restoreContext());
  await page.getByText('No face found').waitFor();
  await press(page, 'Dilate');
  assert.deepEqual(await whitePixels(page), [1, 81]);
  assert.equal(await page.textContent('#model-time'), '');
});

test('a model runs on the live camera', async (t) => {
  const page = await open(t, withCamera);
  await press(page, 'Background blur');
  await press(page, 'Camera');
  await says(page, 'sizes', '1280×720 → 1280×720');
  const first = await page.locator('canvas').screenshot();
  await page.waitForTimeout(3000);
  assert.ok(!first.equals(await page.locator('canvas').screenshot()));
  await press(page, 'Faces');
  await page.getByText('No face found').waitFor();
  assert.equal(await page.textContent('#pool-notice'), '');
});

for (const file of ['model_worker.js', 'litert/core.js', 'litert/*.wasm', 'models/*.tflite']) {
  test(`without ${file} a model says so, and loads when it is chosen again`, async (t) => {
    const page = await open(t);
    await page.context().route(`**/${file}`, (route) => route.abort());
    await press(page, 'Faces');
    await says(page, 'pool-notice', 'The model did not load');
    await page.context().unrouteAll();
    await press(page, 'Faces');
    await says(page, 'model-time', ' ms');
  });
}

test('a model that never arrives blocks no other job', async (t) => {
  const page = await open(t);
  await page.context().route('**/*.tflite', () => {});
  await choosePhoto(page, 80, 40);
  await press(page, 'Faces');
  await says(page, 'time', 'Loading the model');
  await press(page, 'Dilate');
  assert.deepEqual(await whitePixels(page), [1, 81]);
});
