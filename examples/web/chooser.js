import { byId, messageOf, show } from './dom.js';
import { openCamera, openPhoto, openSample } from './sources.js';

/** @import { Source } from './sources.js' */

/** The buttons that choose the picture. The camera is on only while it can be seen. */
export class Chooser {
  /** @type {Source | undefined} */
  source;
  #onChange;
  #choices = 0;
  /** @type {AbortController | undefined} Set from the tap on, before the camera is granted. */
  #camera;
  #mayFilm = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    const file = byId('file', HTMLInputElement);
    byId('use-sample', HTMLElement).onclick = () => this.#choose('use-sample', openSample());
    byId('use-camera', HTMLElement).onclick = () => this.#film();
    byId('use-photo', HTMLElement).onclick = () => file.click();
    file.onchange = () => {
      if (file.files?.length) void this.#choose('use-photo', openPhoto(file.files[0]));
      file.value = ''; // Or the same file could not be chosen again.
    };
    void this.#choose('use-sample', openSample());
  }

  /** @param {boolean} mayFilm */
  allowCamera(mayFilm) {
    this.#mayFilm = mayFilm;
    if (!mayFilm) void this.#stopFilming('');
  }

  async #film() {
    if (this.#camera || !this.#mayFilm) return;
    const camera = (this.#camera = new AbortController());
    const opening = openCamera(camera.signal, (event) => {
      if (event === 'ended') void this.#stopFilming('The camera has stopped, or was taken away.');
      else show('source-notice', event === 'mute' ? 'The camera is paused by the system.' : '');
    });
    if (await this.#choose('use-camera', opening)) return;
    camera.abort();
    if (this.#camera === camera) this.#camera = undefined;
  }

  /** @param {string} why */
  async #stopFilming(why) {
    if (!this.#camera) return;
    this.#switchOffCamera();
    ++this.#choices;
    if (this.source instanceof HTMLVideoElement) await this.#choose('use-sample', openSample());
    show('source-notice', why);
  }

  #switchOffCamera() {
    this.#camera?.abort();
    this.#camera = undefined;
  }

  /**
   * Says whether it became the picture: a later choice wins, whichever opens first.
   * @param {string} button
   * @param {Promise<Source>} opening
   */
  async #choose(button, opening) {
    const choice = ++this.#choices;
    show('source-notice', '');
    try {
      const source = await opening;
      if (choice !== this.#choices) return false;
      if (!(source instanceof HTMLVideoElement)) this.#switchOffCamera();
      this.source = source;
      document
        .querySelectorAll('[id^=use-]')
        .forEach((it) => (it.ariaPressed = `${it.id === button}`));
      this.#onChange();
      return true;
    } catch (error) {
      if (choice === this.#choices) show('source-notice', messageOf(error));
      return false;
    }
  }
}
