import { fieldsOf, presets } from './call.js';
import { Chooser } from './chooser.js';
import { control, settle, usePreset } from './controls.js';
import { asTime, byId, messageOf, offerCopy, show } from './dom.js';
import { FragpoolError } from './fragpool/index.js';
import { Histogram } from './histogram.js';
import { jobIn } from './job.js';
import { fitted, sizeOf } from './sources.js';
import { meanTime, Waiter } from './timing.js';
import { Viewer } from './viewer.js';

/** @import { Backend, Operator, Tensor } from './fragpool/index.js' */
/** @import { Source } from './sources.js' */
/**
 * @typedef {object} Device All that goes with a context.
 * @property {Backend} gpu
 * @property {Viewer} viewer
 * @property {Waiter} waiter
 * @property {Tensor} [input]
 * @property {Operator} [pool] Unset while the library refuses the options.
 * @property {boolean} [hasOwnShape] Of its result.
 */

/** A phone's photo would otherwise take 50 MB for each texture. */
const longestSide = 2048;
/** In milliseconds. A run that takes longer is not made again to be timed. */
const slowRun = 300;

/** Pools the chosen picture with the chosen options. Events only note what is stale for the next frame. */
export class Playground {
  #form = byId('controls', HTMLFormElement);
  #figure = byId('picture', HTMLElement);
  #split = byId('split', HTMLInputElement);
  /** @type {Device | undefined} */
  #device;
  #chooser = new Chooser(() => this.#change({ picture: true }));
  #histogram = new Histogram();
  #stale = { picture: true, options: true };
  #timedAt = 0;
  #frame = 0;
  #isVisible = false;

  constructor() {
    this.#split.oninput = () => this.#update();
    this.#form.oninput = ({ target }) => target === byId('file', HTMLElement) || this.#readForm();
    document.addEventListener('visibilitychange', () => this.#update());
    this.#figure.onpointerdown = this.#figure.onpointermove = (event) => this.#placeMask(event);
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
    this.#device = { gpu, viewer: new Viewer(gl), waiter: new Waiter(gl, 'bytes') };
    this.#change({ picture: true });
  }

  dropDevice() {
    this.#device?.gpu.dispose();
    this.#device = undefined;
    this.#histogram.hide();
    showNotRun('');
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

  get #hasMask() {
    return fieldsOf(this.#form).job === 'background';
  }

  /** @param {PointerEvent} event */
  #placeMask({ buttons, clientX, clientY }) {
    if (buttons === 0 || !this.#hasMask) return;
    const { x, y, width, height } = this.#figure.getBoundingClientRect();
    const place = { across: (clientX - x) / width, down: (clientY - y) / height };
    for (const [name, fraction] of Object.entries(place)) {
      control(this.#form, name).valueAsNumber = 100 * fraction;
    }
    this.#readForm();
  }

  /** @param {string} [preset] */
  #readForm(preset) {
    settle(this.#form);
    this.#figure.classList.toggle('has-mask', this.#hasMask);
    document
      .querySelectorAll('#presets button')
      .forEach((it) => (it.ariaPressed = `${it.textContent === preset}`));
    ['source-notice', 'cpp-copied'].forEach((id) => show(id, ''));
    this.#change({ options: true });
  }

  /**
   * The work may block the page, so a frame first shows that it has begun.
   * @param {{ picture?: boolean, options?: boolean }} stale
   */
  #change(stale) {
    Object.assign(this.#stale, stale);
    if (this.#figure.ariaBusy) return;
    this.#figure.ariaBusy = 'true';
    cancelAnimationFrame(this.#frame);
    requestAnimationFrame(() => this.#update());
  }

  #update() {
    this.#chooser.allowCamera(this.#isVisible && !document.hidden && !!this.#device);
    this.#figure.style.setProperty('--split', `${this.#split.value}%`);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const { source } = this.#chooser;
      try {
        if (this.#device && source && this.#isVisible) this.#render(this.#device, source);
      } catch (error) {
        showNotRun(messageOf(error));
      }
      this.#figure.ariaBusy = null;
      if (source instanceof HTMLVideoElement) {
        this.#stale.picture = true;
        this.#update();
      }
    });
  }

  /**
   * @param {Device} device
   * @param {Source} source
   */
  #render(device, source) {
    const { picture, options } = this.#stale;
    this.#stale = { picture: false, options: false };
    const isResized = picture && this.#upload(device, source);
    if (!device.input) return;
    if (options || isResized) this.#prepare(device, device.input);
    if (device.pool && (picture || options)) {
      this.#run(device.pool, device.waiter, source);
      show('pool-notice', '');
      show('sizes', describeSizes(source, device.input.shape, device.pool.outputSpec.shape));
    }
    device.viewer.draw(
      device.input,
      device.pool?.output ?? device.input,
      this.#hasMask ? 0 : this.#split.valueAsNumber / 100,
      !!device.pool && !!device.hasOwnShape,
    );
    if (fieldsOf(this.#form).counts !== 'shown') this.#histogram.hide();
    else if (picture || options) this.#histogram.update(device.gpu, () => device.pool?.output);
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
    device.input = gpu.uploadPicture(picture);
    input?.dispose();
    this.#figure.style.setProperty('--aspect', `${width / height}`);
    this.#figure.classList.toggle('coarse', Math.max(width, height) < 200);
    return true;
  }

  /**
   * @param {Device} device
   * @param {Tensor} input
   */
  #prepare(device, input) {
    const job = jobIn(this.#form, input.shape);
    show('cpp', job.cpp);
    device.pool?.dispose();
    device.pool = undefined;
    try {
      device.pool = job.prepare(device.gpu, input);
      device.hasOwnShape = job.hasOwnShape;
      const [plan, ...programs] = device.pool.explainGlsl().split(/\n(?=GLSL of)/);
      show('plan', plan);
      show('glsl', programs.join('\n') || 'An identity draws nothing.');
      this.#timedAt = -Infinity;
    } catch (error) {
      // The form rules out all else that the library would refuse.
      const doesNotFit = error instanceof FragpoolError && error.code === 'invalid_argument';
      showNotRun(
        doesNotFit
          ? 'This picture is too small for that. Lower Window or Dilation.'
          : messageOf(error),
      );
    }
  }

  /**
   * @param {Operator} pool
   * @param {Waiter} waiter
   * @param {Source} source
   */
  #run(pool, waiter, source) {
    // Waiting stalls a live picture, so that is timed once a second.
    if (source instanceof HTMLVideoElement && performance.now() - this.#timedAt < 1000) {
      pool.run();
      return;
    }
    const { texture } = /** @type {Tensor} */ (pool.output).texture();
    const timeOnce = () => waiter.time(() => (pool.run(), texture));
    const first = timeOnce(); // Drivers finish compiling at the first draw.
    show('time', first > slowRun ? `≤ ${asTime(first)}` : asTime(meanTime(timeOnce, 12)));
    this.#timedAt = performance.now();
  }
}

/** @param {string} why */
function showNotRun(why) {
  ['plan', 'glsl', 'sizes'].forEach((id) => show(id, ''));
  show('time', 'Not run');
  show('pool-notice', why);
}

/**
 * @param {Source} source
 * @param {readonly number[]} input
 * @param {readonly number[]} output
 */
function describeSizes(source, input, output) {
  const { width, height } = sizeOf(source);
  const [whole, from, to] = [[height, width], input, output.slice(-3)].map(
    ([rows, columns]) => `${columns}×${rows}`,
  );
  return `${whole === from ? '' : `${whole}, scaled to `}${from} → ${to}`;
}
