import { byId, messageOf, show } from './dom.js';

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
  }

  /**
   * @param {Backend} gpu
   * @param {() => Tensor | undefined} latest Gives the picture, which may have changed by then.
   */
  update(gpu, latest) {
    this.#box.hidden = false;
    this.#next = this.#isCounting ? () => this.update(gpu, latest) : undefined;
    const picture = latest();
    if (this.#isCounting || !picture) return;
    this.#isCounting = true;
    this.#count(gpu, picture)
      .catch((error) => show('pool-notice', messageOf(error)))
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
    const most = Math.max(...counts);
    this.#box.querySelectorAll('path').forEach((path, colour) => {
      const steps = counts
        .slice(colour * bins, (colour + 1) * bins)
        .map((count) => `V${(1 - count / most).toFixed(3)}h1`);
      path.setAttribute('d', `M0 1${steps.join('')}V1z`);
    });
  }
}
