// The form of options, which offers only what the library takes.

import { presets } from './call.js';

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export const control = (form, name) =>
  /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * Disables the choices that fail `isOffered`, and leaves the first one chosen in their place.
 * @param {HTMLElement} select
 * @param {(value: string) => boolean} isOffered
 */
function offer(select, isOffered) {
  const options = [...select.querySelectorAll('option')];
  options.forEach((option) => (option.disabled = !isOffered(option.value)));
  if (options.some((option) => option.selected && option.disabled)) options[0].selected = true;
}

/**
 * Makes each control agree with those before it.
 * @param {HTMLFormElement} form
 */
export function settle(form) {
  const reduction = control(form, 'reduction').value;
  offer(control(form, 'shape'), (it) => it === 'square' || ['max', 'min'].includes(reduction));
  offer(
    control(form, 'sampling'),
    (it) => it === 'cells' || reduction === 'avg' || (it === 'area' && reduction === 'sum'),
  );
  offer(control(form, 'taps'), (it) => it === 'even' || reduction === 'avg');
  const isDisk = control(form, 'shape').value === 'disk';
  offer(control(form, 'border'), (it) => !isDisk || ['none', 'unpadded'].includes(it));
  control(form, 'window').step = isDisk ? '2' : '1';
  control(form, 'window').max = ['median', 'percentile'].includes(reduction) ? '7' : '101';
  Object.assign(control(form, 'dilation'), { disabled: isDisk }, isDisk && { value: '1' });

  const job = control(form, 'job').value;
  offer(control(form, 'counts'), (it) => it === 'hidden' || job !== 'faces');
  const chosen = job === 'pool' ? [job, reduction, control(form, 'region').value] : [job];
  for (const label of form.querySelectorAll('label')) {
    const needs = label.dataset.for;
    label.hidden = !!needs && !chosen.includes(needs);
    label.querySelector('span')?.replaceChildren(label.querySelector('input')?.value ?? '');
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function usePreset(form, name) {
  form.reset();
  for (const [field, value] of Object.entries(presets[name])) {
    control(form, field).value = `${value}`;
    settle(form);
  }
}

/**
 * A browser moves a slider to a finger as soon as it lands, also one that goes on to scroll the page.
 * This holds the slider still until the finger moves sideways, or is lifted.
 */
export function holdSlidersWhileScrolling() {
  /** @type {{ slider: HTMLInputElement, value: string, tapped?: string, x: number, y: number } | undefined} */
  let held;
  /** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => unknown) => void} */
  const before = (type, listener) =>
    addEventListener(type, listener, { capture: true, passive: true });

  before('pointerdown', ({ pointerType, target: slider, screenX: x, screenY: y }) => {
    const isSlider = slider instanceof HTMLInputElement && slider.type === 'range';
    held = pointerType === 'touch' && isSlider ? { slider, value: slider.value, x, y } : undefined;
  });
  before('pointermove', ({ screenX, screenY }) => {
    if (held && Math.abs(screenX - held.x) > Math.max(8, Math.abs(screenY - held.y)))
      held = undefined;
  });
  before('input', (event) => {
    if (event.target !== held?.slider) return;
    held.tapped = held.slider.value;
    held.slider.value = held.value;
    event.stopPropagation();
  });
  // A finger that scrolls is cancelled instead.
  before('pointerup', () => {
    const { slider, tapped } = held ?? {};
    held = undefined;
    if (!slider || tapped === undefined) return;
    slider.value = tapped;
    slider.dispatchEvent(new Event('input', { bubbles: true }));
  });
  before('touchend', () => (held = undefined));
  before('touchcancel', () => (held = undefined));
}
