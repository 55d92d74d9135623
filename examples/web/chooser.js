import { byId, messageOf, show } from './dom.js';
import { openCamera, openPhoto, openSample } from './sources.js';

/** @import { Source } from './sources.js' */

/** The buttons that choose the picture. The camera is on only while it can be seen. */
export class Chooser {
  /** @type {Source | undefined} */
  source;
  isOpening = false;
  #onChange;
  #choices = 0;
  /** @type {AbortController | undefined} Set from the tap on, before the camera is granted. */
  #camera;
  #mayFilm = false;
  #wantsPerson = false;
  /** The button of the last choice that has not failed. */
  #chosen = 'use-sample';

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    const file = byId('file', HTMLInputElement);
    byId('use-sample', HTMLElement).onclick = () => this.#useSample();
    byId('use-camera', HTMLElement).onclick = () => this.#film();
    byId('use-photo', HTMLElement).onclick = () => file.click();
    file.onchange = () => {
      if (file.files?.length) void this.#choose('use-photo', openPhoto(file.files[0]));
      file.value = ''; // Or the same file could not be chosen again.
    };
    void this.#useSample();
  }

  /** @param {boolean} wantsPerson The sample is then a portrait, and the camera the front one. */
  wantPerson(wantsPerson) {
    if (wantsPerson === this.#wantsPerson) return;
    this.#wantsPerson = wantsPerson;
    if (this.#chosen === 'use-sample') void this.#useSample();
  }

  /** @param {boolean} mayFilm */
  allowCamera(mayFilm) {
    this.#mayFilm = mayFilm;
    if (!mayFilm) void this.#stopFilming('');
  }

  #useSample() {
    return this.#choose('use-sample', openSample(this.#wantsPerson));
  }

  async #film() {
    if (this.#camera || !this.#mayFilm) return;
    const camera = (this.#camera = new AbortController());
    const opening = openCamera(
      this.#wantsPerson ? 'user' : 'environment',
      camera.signal,
      (event) => {
        if (event === 'ended') void this.#stopFilming('The camera has stopped, or was taken away.');
        else show('source-notice', event === 'mute' ? 'The camera is paused by the system.' : '');
      },
    );
    if (await this.#choose('use-camera', opening)) return;
    camera.abort();
    if (this.#camera === camera) this.#camera = undefined;
  }

  /** @param {string} why */
  async #stopFilming(why) {
    if (!this.#camera) return;
    this.#switchOffCamera();
    ++this.#choices;
    if (this.source instanceof HTMLVideoElement) {
      this.#use('', undefined);
      if (!(await this.#useSample())) return;
    }
    show('source-notice', why);
  }

  /**
   * @param {string} button
   * @param {Source | undefined} source
   */
  #use(button, source) {
    this.source = source;
    document
      .querySelectorAll('[id^=use-]')
      .forEach((it) => (it.ariaPressed = `${it.id === button}`));
    this.#onChange();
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
    this.#chosen = button;
    this.isOpening = true;
    show('source-notice', '');
    try {
      const source = await opening;
      if (choice !== this.#choices) return false;
      if (!(source instanceof HTMLVideoElement)) this.#switchOffCamera();
      this.#use(button, source);
      return true;
    } catch (error) {
      if (choice !== this.#choices) return false;
      this.#chosen = document.querySelector('[id^=use-][aria-pressed=true]')?.id ?? 'use-sample';
      show('source-notice', messageOf(error));
      if (!this.source) this.#onChange();
      return false;
    } finally {
      if (choice === this.#choices) this.isOpening = false;
    }
  }
}
