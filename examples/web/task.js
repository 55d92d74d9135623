// Check and Measure as tasks: one at a time, with a way out, and with no blame for a reset.

import { byId, messageOf, show } from './dom.js';

/** @typedef {[text: string, outcome: 'good' | 'bad']} Verdict */

/** In milliseconds: the longest that one download, from the GPU or the network, may take. */
const patience = 60_000;

export class Task {
  /** Whether the browser has reset the GPU since it began. */
  wasReset = false;
  wasHidden = document.hidden;
  #stop = new AbortController();
  /** @type {WebGL2RenderingContext[]} */
  #contexts = [];
  /** @type {(() => void)[]} */
  #releases = [];

  /** @param {HTMLProgressElement} bar */
  constructor(bar) {
    this.bar = bar;
    const { signal } = this.#stop;
    document.addEventListener('visibilitychange', () => (this.wasHidden = true), { signal });
  }

  /**
   * @param {WebGL2RenderingContext} gl A context that it uses.
   * @param {() => void} [release] Gives the context up, once that can no longer be taken for a reset.
   */
  watch(gl, release) {
    if (release) this.#releases.push(release);
    this.#contexts.push(gl);
    const { signal } = this.#stop;
    gl.canvas.addEventListener('webglcontextlost', () => (this.wasReset = true), { signal });
  }

  /**
   * Waits, but not past a cancel, and not for ever.
   * @template T
   * @param {Promise<T>} promise
   * @param {string} stalled What to say if it never settles.
   * @returns {Promise<T>}
   */
  wait(promise, stalled = 'The GPU has stopped answering. Reload the page.') {
    const { signal } = this.#stop;
    return new Promise((resolve, reject) => {
      const cancel = () => reject(new Error('It was cancelled.'));
      const timer = setTimeout(() => reject(new Error(stalled)), patience);
      if (signal.aborted) cancel();
      signal.addEventListener('abort', cancel);
      void promise.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
      });
    });
  }

  /**
   * A crash of the GPU's process garbles results before the page is told of it. So this makes a call
   * that the process must answer, and then gives the news time to arrive.
   */
  async learnOfReset() {
    this.#contexts.forEach((gl) => gl.getError());
    await new Promise((resolve) => setTimeout(resolve, 300));
    this.wasReset ||= this.#contexts.some((gl) => gl.isContextLost());
  }

  cancel() {
    this.#stop.abort();
  }

  end() {
    this.#stop.abort();
    this.#releases.forEach((release) => release());
  }
}

/** @type {Task | undefined} */
let running;

/**
 * @param {string} name Of the task that runs, or empty.
 * @param {string} view Where it shows.
 */
function showRunning(name, view) {
  // They are not disabled, which would drop the keyboard's focus.
  document.querySelectorAll('[id^=start-]').forEach((it) => (it.ariaDisabled = `${!!name}`));
  for (const other of ['check', 'measure']) {
    byId(`cancel-${other}`, HTMLElement).hidden = !name;
    byId(`${other}-progress`, HTMLElement).hidden = !name || other !== view;
    const isBlocked = name && other !== view;
    show(
      `${other}-blocked`,
      isBlocked ? `${name} is still running. Wait for it, or cancel it.` : '',
    );
  }
}

/**
 * Starts `run` at a click, unless a task is running: they would disturb each other's times.
 * @param {object} offer
 * @param {string} offer.button
 * @param {'check' | 'measure'} offer.view
 * @param {string} offer.status The element that shows its steps, and then its verdict.
 * @param {string} offer.name
 * @param {(task: Task) => Promise<Verdict>} offer.run
 * @param {(verdict: string, task: Task) => void} [offer.onEnd]
 */
export function offerTask({ button, view, status, name, run, onEnd }) {
  const bar = byId(`${view}-progress`, HTMLProgressElement);
  byId(`cancel-${view}`, HTMLButtonElement).onclick = () => running?.cancel();
  byId(button, HTMLButtonElement).onclick = async () => {
    if (running) return;
    const task = (running = new Task(bar));
    bar.removeAttribute('value');
    showRunning(name, view);
    show(status, 'Loading…');

    /** @type {(error: unknown) => Verdict} */
    const stopped = (error) => [`${name} could not finish: ${messageOf(error)}`, 'bad'];
    let [text, outcome] = await run(task).catch(stopped);
    await task.learnOfReset();
    if (task.wasReset) [text, outcome] = stopped({ code: 'context_lost' });
    if (task.wasHidden)
      text += ' The tab was hidden meanwhile, and browsers slow a hidden tab down.';
    task.end();
    running = undefined;
    showRunning('', view);
    show(status, text, outcome);
    onEnd?.(text, task);
  };
}

/** What to say where `attach` never settles. */
export const libraryStalled = 'The library did not load. Check the connection, and try again.';
