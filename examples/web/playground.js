import { callIn, inCpp, presets } from './call.js';
import { asTime, byId, messageOf, show } from './dom.js';
import { close, fitted, openCamera, openPhoto, openSample, sizeOf } from './sources.js';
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
 */

/** A phone's photo would otherwise take 50 MB for each texture. */
const longestSide = 2048;

/** Pools the chosen picture with the chosen options. Events only note what is stale for the next frame. */
export class Playground {
  #form = byId('controls', HTMLFormElement);
  #split = byId('split', HTMLInputElement);
  /** @type {Device | undefined} */
  #device;
  /** @type {Source | undefined} */
  #source;
  #choices = 0;
  #stale = { picture: true, options: true };
  #timedAt = 0;
  #frame = 0;
  #isVisible = false;

  constructor() {
    const file = byId('file', HTMLInputElement);
    byId('use-sample', HTMLElement).onclick = () => this.#choose('use-sample', openSample());
    byId('use-camera', HTMLElement).onclick = () => this.#choose('use-camera', openCamera());
    byId('use-photo', HTMLElement).onclick = () => file.click();
    file.onchange = () => {
      if (file.files?.length) void this.#choose('use-photo', openPhoto(file.files[0]));
      file.value = ''; // Or the same file could not be chosen again.
    };
    this.#split.oninput = () => this.#update();
    this.#form.oninput = (event) => event.target === file || this.#readForm();

    for (const name of Object.keys(presets)) {
      const button = Object.assign(document.createElement('button'), {
        type: 'button',
        textContent: name,
      });
      button.onclick = () => this.#usePreset(name);
      byId('presets', HTMLElement).append(button);
    }
    this.#usePreset(Object.keys(presets)[0]);
    void this.#choose('use-sample', openSample());
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Backend} gpu
   */
  useDevice(gl, gpu) {
    this.#device = { gpu, viewer: new Viewer(gl), waiter: new Waiter(gl, 'bytes') };
    this.#update({ picture: true });
  }

  dropDevice() {
    this.#device?.gpu.dispose();
    this.#device = undefined;
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.#isVisible = isVisible;
    if (!isVisible && this.#source instanceof HTMLVideoElement) {
      void this.#choose('use-sample', openSample());
    }
    this.#update();
  }

  /**
   * @param {string} button
   * @param {Promise<Source>} opening
   */
  async #choose(button, opening) {
    const choice = ++this.#choices;
    try {
      const source = await opening;
      if (choice !== this.#choices) return close(source);
      close(this.#source);
      this.#source = source;
      show('source-notice', '');
      document
        .querySelectorAll('[id^=use-]')
        .forEach((it) => (it.ariaPressed = `${it.id === button}`));
      this.#update({ picture: true });
    } catch (error) {
      if (choice === this.#choices) show('source-notice', messageOf(error));
    }
  }

  /** @param {string} name */
  #usePreset(name) {
    this.#form.reset();
    for (const [field, value] of Object.entries(presets[name])) {
      /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(field)).value = `${value}`;
    }
    this.#readForm(name);
  }

  /** @param {string} [preset] */
  #readForm(preset) {
    const fields = new FormData(this.#form);
    for (const label of this.#form.querySelectorAll('label')) {
      const needs = label.dataset.for;
      label.hidden = !!needs && needs !== fields.get('region') && needs !== fields.get('reduction');
      label.querySelector('span')?.replaceChildren(label.querySelector('input')?.value ?? '');
    }
    document
      .querySelectorAll('#presets button')
      .forEach((it) => (it.ariaPressed = `${it.textContent === preset}`));
    this.#update({ options: true });
  }

  /** @param {{ picture?: boolean, options?: boolean }} [stale] */
  #update(stale) {
    Object.assign(this.#stale, stale);
    byId('picture', HTMLElement).style.setProperty('--split', `${this.#split.value}%`);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      if (!this.#device || !this.#source || !this.#isVisible) return;
      try {
        this.#render(this.#device, this.#source);
      } catch (error) {
        show('pool-notice', messageOf(error));
      }
      if (this.#source instanceof HTMLVideoElement) this.#update({ picture: true });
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
      show('sizes', describeSizes(source, device.input.shape, device.pool.outputSpec.shape));
    }
    device.viewer.draw(
      device.input,
      device.pool?.output ?? device.input,
      this.#split.valueAsNumber / 100,
    );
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
    return true;
  }

  /**
   * @param {Device} device
   * @param {Tensor} input
   */
  #prepare(device, input) {
    const call = callIn(this.#form, input.shape);
    show('cpp', inCpp(call, input.shape));
    device.pool?.dispose();
    device.pool = undefined;
    try {
      device.pool = device.gpu.createPool(call.reduction, call.options);
      const explanation = device.pool.reshape(input).setup({ input }).explain();
      const [plan, ...programs] = explanation.split(/\n(?=GLSL of)/);
      show('plan', plan);
      show('glsl', programs.join('\n') || 'An identity draws nothing.');
      show('pool-notice', '');
      this.#timedAt = -Infinity;
    } catch (error) {
      device.pool?.dispose();
      device.pool = undefined;
      ['plan', 'glsl', 'sizes'].forEach((id) => show(id, ''));
      show('time', 'Not run');
      show('pool-notice', `The library refuses this: ${messageOf(error)}`);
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
    timeOnce(); // Drivers finish compiling at the first draw.
    show('time', asTime(meanTime(timeOnce, 12)));
    this.#timedAt = performance.now();
  }
}

/**
 * @param {Source} source
 * @param {readonly number[]} input
 * @param {readonly number[]} output
 */
function describeSizes(source, input, output) {
  const { width, height } = sizeOf(source);
  const [whole, from, to] = [[height, width], input, output].map(
    ([rows, columns]) => `${columns}×${rows}`,
  );
  return `${whole === from ? '' : `${whole}, scaled to `}${from} → ${to}`;
}
