import { byId, offerCopy, painted, show } from './dom.js';
import { attach, FragpoolError, version } from './fragpool/index.js';
import { faultIn, questions } from './known_answers.js';
import { libraryStalled, offerTask } from './task.js';

/** @import { Task, Verdict } from './task.js' */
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
 * @param {Task} task
 * @param {string[]} device
 * @param {Result[]} results
 * @returns {Promise<Verdict>}
 */
async function check(gl, task, device, results) {
  /** @type {Backend[]} */
  const backends = [];
  try {
    backends.push(await task.wait(attach(gl), libraryStalled));
    backends.push(await task.wait(attach(gl, { maxTextureSize: 64 }), libraryStalled));
    task.watch(gl);
    device.push(...describeDevice(backends[0]));
    task.bar.max = questions.length + 1;
    for (const [done, question] of questions.entries()) {
      task.bar.value = done;
      show('verdict', `${done + 1} of ${questions.length}: ${question.name}`);
      const asked = faultIn(backends[question.folded ? 1 : 0], gl, question);
      results.push({ name: question.name, fault: await task.wait(asked).catch(asFault) });
    }
    task.bar.value = questions.length;
    show('verdict', 'Last, the self-test. The page stands still for a moment.');
    await task.wait(painted());
    results.push(...selfTest(backends[0]));
  } finally {
    backends.forEach((backend) => backend.dispose());
  }
  const wrong = results.filter((result) => result.fault).length;
  return wrong > 0
    ? [`${wrong} of ${results.length} checks failed. Please put the report in a bug report.`, 'bad']
    : [`All ${results.length} checks passed. This device gets the numbers right.`, 'good'];
}

/** @param {WebGL2RenderingContext | null} gl */
export function offerCheck(gl) {
  const box = byId('report-box', HTMLElement);
  /** @type {string[]} */
  let device = [];
  /** @type {Result[]} */
  let results = [];

  offerTask({
    button: 'start-check',
    view: 'check',
    status: 'verdict',
    name: 'The check',
    run(task) {
      box.hidden = true;
      show('report-copied', '');
      [device, results] = [[`Browser: ${navigator.userAgent}`], []];
      return check(/** @type {WebGL2RenderingContext} */ (gl), task, device, results);
    },
    onEnd(verdict, { wasReset }) {
      // Nobody can tell which of them the reset caused.
      const wrong = wasReset ? [] : results.filter((result) => result.fault);
      const lines = [
        `fragpool ${version} device check`,
        verdict,
        ...abridged(wrong),
        '',
        ...device,
      ];
      byId('report', HTMLTextAreaElement).value = lines.join('\n');
      box.hidden = false;
    },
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
