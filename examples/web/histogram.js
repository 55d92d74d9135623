import { byId } from './dom.js';

/** @import { Backend, Tensor } from './fragpool/index.js' */

const bins = 64;

/** Counts on the GPU, and draws the counts when they arrive. No frame waits for them. */
export class Histogram {
  #box = byId('histogram', HTMLElement);
  #isCounting = false;
  /** @type {(() => void) | undefined} What was asked for meanwhile. */
  #next;

  hide() {
    this.#box.hidden = true;
    this.#next = undefined;
    this.#box.querySelectorAll('path').forEach((path) => path.removeAttribute('d'));
  }

  /**
   * @param {Backend} gpu
   * @param {() => Tensor | undefined} latest Gives the picture, which may have changed by then.
   * @param {(error: unknown) => void} onError
   */
  update(gpu, latest, onError) {
    this.#box.hidden = false;
    this.#next = this.#isCounting ? () => this.update(gpu, latest, onError) : undefined;
    const picture = latest();
    if (this.#isCounting || !picture) return;
    this.#isCounting = true;
    this.#count(gpu, picture)
      .catch(onError)
      .finally(() => {
        this.#isCounting = false;
        this.#next?.();
      });
  }

  /**
   * @param {Backend} gpu
   * @param {Tensor} picture
   */
  async #count(gpu, picture) {
    const colours = picture.channelRange([0, 3]);
    const counted = gpu.histogram(colours, { bins, global: true });
    const arriving = gpu.download(counted);
    [colours, counted].forEach((it) => it.dispose());
    const counts = Array.from(await arriving, Math.sqrt);
    if (this.#box.hidden) return;
    const most = Math.max(...counts);
    this.#box.querySelectorAll('path').forEach((path, colour) => {
      const steps = counts
        .slice(colour * bins, (colour + 1) * bins)
        .map((count) => `V${(1 - count / most).toFixed(3)}h1`);
      path.setAttribute('d', `M0 1${steps.join('')}V1z`);
    });
  }
}
