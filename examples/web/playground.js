import { fieldsOf, presets } from './call.js';
import { Chooser } from './chooser.js';
import { holdSlidersWhileScrolling, settle, usePreset } from './controls.js';
import { asTime, byId, messageOf, offerCopy, show } from './dom.js';
import { FragpoolError } from './fragpool/index.js';
import { jobIn, modelIn } from './job.js';
import { markFaces } from './marks.js';
import { fitted } from './sources.js';
import {
  figure,
  fitToCanvas,
  histogram,
  showJob,
  showNotRun,
  showSizes,
  showTimes,
} from './stage.js';
import { meanTime, Waiter } from './timing.js';
import { Viewer } from './viewer.js';
import { Work } from './work.js';

/** @import { Backend, Tensor } from './fragpool/index.js' */
/** @import { Model } from './model.js' */
/** @import { Source } from './sources.js' */
/** @import { Display } from './viewer.js' */
/**
 * @typedef {object} Device All that goes with a context.
 * @property {Backend} gpu
 * @property {Viewer} viewer
 * @property {Waiter} waiter
 * @property {Tensor} [input]
 * @property {Work} [work] Unset while a model loads, and after a failure.
 * @property {Display} display
 */

/** A phone's photo would otherwise take 50 MB for each texture. */
const longestSide = 2048;
/** In milliseconds. A run that takes longer is not made again to be timed. */
const slowRun = 300;

/** Runs the chosen job on the chosen picture. Events only note what is stale for the next frame. */
export class Playground {
  #form = byId('controls', HTMLFormElement);
  #split = byId('split', HTMLInputElement);
  /** @type {Device | undefined} */
  #device;
  #chooser = new Chooser(() => this.#change({ picture: true, options: true }));
  #stale = { picture: true, options: true };
  #timedAt = 0;
  #frame = 0;
  #isVisible = false;

  constructor() {
    this.#split.oninput = () => this.#update();
    this.#form.oninput = ({ target }) => target === byId('file', HTMLElement) || this.#readForm();
    document.addEventListener('visibilitychange', () => this.#update());
    holdSlidersWhileScrolling();
    offerCopy('cpp');

    for (const name of Object.keys(presets)) {
      const button = Object.assign(document.createElement('button'), {
        type: 'button',
        textContent: name,
      });
      button.onclick = () => this.#usePreset(name);
      byId('presets', HTMLElement).append(button);
    }
    this.#usePreset(Object.keys(presets)[0]);
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Backend} gpu
   */
  useDevice(gl, gpu) {
    this.#device = {
      gpu,
      viewer: new Viewer(gl),
      waiter: new Waiter(gl, 'bytes'),
      display: 'split',
    };
    this.#change({ picture: true });
  }

  dropDevice() {
    this.#device?.work?.dispose();
    this.#device?.gpu.dispose();
    this.#device = undefined;
    showNotRun('Not run');
    this.#update();
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.#isVisible = isVisible;
    this.#update();
  }

  /** @param {string} name */
  #usePreset(name) {
    usePreset(this.#form, name);
    this.#readForm(name);
  }

  /** @param {string} [preset] */
  #readForm(preset) {
    settle(this.#form);
    document
      .querySelectorAll('#presets button')
      .forEach((it) => (it.ariaPressed = `${it.textContent === preset}`));
    show('source-notice', '');
    this.#chooser.wantPerson(!!modelIn(this.#form));
    this.#change({ options: true });
  }

  /**
   * The work may block the page, so a frame first shows that it has begun.
   * @param {{ picture?: boolean, options?: boolean }} stale
   */
  #change(stale) {
    Object.assign(this.#stale, stale);
    figure.ariaBusy = 'true';
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#update());
  }

  #update() {
    this.#chooser.allowCamera(this.#isVisible && !document.hidden && !!this.#device);
    figure.style.setProperty('--split', `${this.#split.value}%`);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const [device, source] = [this.#device, this.#chooser.source];
      // The model's answer goes on from here.
      if (device?.work?.isWaiting && !this.#stale.options) return;
      if (device && this.#isVisible) this.#attempt(device, () => this.#render(device, source));
      if (!device?.work?.isWaiting) this.#endFrame();
    });
  }

  #endFrame() {
    if (!this.#stale.options) figure.ariaBusy = null;
    if (this.#chooser.source instanceof HTMLVideoElement) {
      this.#stale.picture = true;
      this.#update();
    }
  }

  /**
   * @param {Device} device
   * @param {() => void} step
   */
  #attempt(device, step) {
    try {
      step();
    } catch (error) {
      this.#fail(device, error);
    }
  }

  /**
   * @param {Device} device
   * @param {unknown} error
   */
  #fail(device, error) {
    if (device !== this.#device) return;
    // The form rules out all else that the library would refuse.
    const isRefused = error instanceof FragpoolError && error.code === 'invalid_argument';
    const advice = 'This picture is too small for that. Lower Window or Dilation.';
    showNotRun(
      'Not run',
      isRefused && fieldsOf(this.#form).job === 'pool' ? advice : messageOf(error),
    );
    device.work?.dispose();
    device.work = undefined;
    try {
      this.#draw(device);
    } catch {
      device.viewer.clear();
    }
  }

  /**
   * @param {Device} device
   * @param {Source | undefined} source
   */
  #render(device, source) {
    const { picture, options } = this.#stale;
    this.#stale = { picture: false, options: false };
    if (!source) {
      showNotRun(this.#chooser.isOpening ? 'Loading…' : 'Not run');
      return device.viewer.clear();
    }
    const isResized = picture && this.#upload(device, source);
    if (device.input && (options || isResized)) this.#prepare(device, device.input);
    if (!device.work || !(picture || options)) this.#draw(device);
    else if (device.work.hasModel) void this.#infer(device, device.work, source);
    else this.#finish(device, device.work, source);
  }

  /**
   * Returns whether the input is a new tensor.
   * @param {Device} device
   * @param {Source} source
   */
  #upload(device, source) {
    const { gpu, input } = device;
    const { picture, width, height } = fitted(
      source,
      Math.min(longestSide, gpu.info.maxTextureSize),
    );
    if (input?.shape[0] === height && input.shape[1] === width) {
      gpu.refill(input, picture);
      return false;
    }
    input?.dispose();
    device.input = undefined;
    device.input = gpu.uploadPicture(picture);
    return true;
  }

  /**
   * @param {Device} device
   * @param {Tensor} input
   */
  #prepare(device, input) {
    device.work?.dispose();
    device.work = undefined;
    const model = modelIn(this.#form);
    if (model && !model.isReady) return void this.#load(model);
    const job = jobIn(this.#form, input.shape);
    device.work = new Work(device.gpu, (work) => job.build(device.gpu, work, input));
    device.display = job.display;
    showJob(job, device.work);
    this.#timedAt = -Infinity;
  }

  /** @param {Model} model */
  async #load(model) {
    showNotRun('Loading the model…');
    const failure = await model.load().catch(messageOf);
    if (model !== modelIn(this.#form)) return;
    if (failure) showNotRun('Not run', failure);
    else this.#change({ options: true });
  }

  /**
   * @param {Device} device
   * @param {Work} work
   * @param {Source} source
   */
  async #infer(device, work, source) {
    try {
      const modelTime = await work.infer();
      if (work === device.work && modelTime !== undefined)
        this.#finish(device, work, source, modelTime);
    } catch (error) {
      if (work === device.work) this.#fail(device, error);
    }
    if (!this.#device?.work?.isWaiting) this.#endFrame();
  }

  /**
   * Runs the last operator, and shows all that comes of it.
   * @param {Device} device
   * @param {Work} work
   * @param {Source} source
   * @param {number} [modelTime]
   */
  #finish(device, work, source, modelTime) {
    const { gpu, waiter } = device;
    const { shape } = /** @type {Tensor} */ (device.input);
    // Waiting stalls a live picture, so that is timed once a second.
    if (source instanceof HTMLVideoElement && performance.now() - this.#timedAt < 1000) {
      work.last.run();
    } else {
      const { texture } = work.result.texture();
      const timeOnce = () => waiter.time(() => (work.run(), texture));
      const first = timeOnce(); // Drivers finish compiling at the first draw.
      showTimes(first > slowRun ? `≤ ${asTime(first)}` : asTime(meanTime(timeOnce, 12)), modelTime);
      this.#timedAt = performance.now();
    }
    showSizes(source, shape, work.result.shape);
    this.#draw(device);

    /** @param {unknown} error */
    const fail = (error) => work === device.work && this.#fail(device, error);
    if (device.display === 'crops') {
      markFaces(gpu, /** @type {Tensor} */ (work.last.named('faces')), shape).catch(fail);
    }
    if (fieldsOf(this.#form).counts === 'shown')
      histogram.update(gpu, () => device.work?.result, fail);
    else histogram.hide();
  }

  /** @param {Device} device */
  #draw({ viewer, input, work, display }) {
    if (!input) return viewer.clear();
    viewer.draw(
      input,
      work?.result ?? input,
      work ? display : 'split',
      this.#split.valueAsNumber / 100,
    );
    fitToCanvas();
  }
}
