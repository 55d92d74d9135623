import { byId, messageOf, offerCopy, onStart, painted, show } from './dom.js';
import { attach, FragpoolError } from './fragpool/index.js';
import { faultIn, questions } from './known_answers.js';

/** @import { Backend } from './fragpool/index.js' */
/** @typedef {{ name: string, fault?: string }} Result */

/** @param {Backend} gpu */
function describeDevice({ info, quirks }) {
  const inForce = quirks.filter((quirk) => quirk.inForce).map((quirk) => quirk.name);
  return [
    `Renderer: ${info.renderer}`,
    `Vendor: ${info.vendor}`,
    `Version: ${info.version}`,
    `Class: ${info.deviceClass}, textures up to ${info.maxTextureSize}`,
    `Float targets: f32 ${info.f32Targets}, f16 ${info.f16Targets}`,
    `Quirks: ${inForce.join(', ')}`,
  ];
}

/**
 * An error is one more wrong answer, unless nothing can run after it.
 * @param {unknown} error
 */
function asFault(error) {
  if (error instanceof FragpoolError && error.code !== 'context_lost') return error.message;
  throw error;
}

/**
 * @param {Backend} gpu
 * @returns {Result[]}
 */
function selfTest(gpu) {
  try {
    return gpu.selfTest().map(({ name, passed }) => ({
      name: `self-test: ${name}`,
      fault: passed ? undefined : 'wrong',
    }));
  } catch (error) {
    return [{ name: 'self-test', fault: asFault(error) }];
  }
}

/**
 * Adds to `device` and `results` as it goes, so that a check that stops still has a report.
 * @param {WebGL2RenderingContext} gl
 * @param {HTMLProgressElement} bar
 * @param {string[]} device
 * @param {Result[]} results
 */
async function check(gl, bar, device, results) {
  /** @type {Backend[]} */
  const backends = [];
  try {
    backends.push(await attach(gl));
    backends.push(await attach(gl, { maxTextureSize: 64 }));
    device.push(...describeDevice(backends[0]));
    bar.max = questions.length + 1;
    for (const [done, question] of questions.entries()) {
      bar.value = done;
      show('verdict', `${done + 1} of ${questions.length}: ${question.name}`);
      const fault = await faultIn(backends[question.folded ? 1 : 0], question).catch(asFault);
      results.push({ name: question.name, fault });
    }
    bar.value = questions.length;
    show('verdict', 'Last, the self-test. The page stands still for a moment.');
    await painted();
    const last = selfTest(backends[0]);
    // A reset can garble results before the browser tells of it. This call then throws.
    await painted();
    backends[0].trim();
    results.push(...last);
  } finally {
    backends.forEach((backend) => backend.dispose());
  }
}

/** @param {WebGL2RenderingContext | null} gl */
export function offerCheck(gl) {
  const report = byId('report', HTMLTextAreaElement);
  const box = byId('report-box', HTMLElement);

  onStart('start-check', 'check-progress', async (bar) => {
    box.hidden = true;
    show('report-copied', '');
    const device = [`Browser: ${navigator.userAgent}`];
    /** @type {Result[]} */
    const results = [];
    const stopped = await check(
      /** @type {WebGL2RenderingContext} */ (gl),
      bar,
      device,
      results,
    ).catch(messageOf);

    const wrong = results.filter((result) => result.fault);
    let verdict = `All ${results.length} checks passed. This device gets the numbers right.`;
    if (wrong.length > 0)
      verdict = `${wrong.length} of ${results.length} checks failed. Please put the report in a bug report.`;
    if (stopped) verdict = `The check could not finish: ${stopped}`;
    show('verdict', verdict, stopped || wrong.length > 0 ? 'bad' : 'good');
    report.value = ['fragpool device check', verdict, ...abridged(wrong), '', ...device].join('\n');
    box.hidden = false;
  });
  offerCopy('report');
}

/**
 * Short enough for a bug report, however much fails.
 * @param {Result[]} wrong
 */
function abridged(wrong) {
  const [mostLines, longestLine] = [20, 140];
  const lines = wrong.map(({ name, fault }) =>
    `FAILED ${name}: ${fault}`.split('\n')[0].slice(0, longestLine),
  );
  const rest = lines.splice(mostLines);
  return rest.length > 0 ? [...lines, `and ${rest.length} more`] : lines;
}
