/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * @param {string} id
 * @param {string} text
 * @param {'good' | 'bad'} [outcome]
 */
export function show(id, text, outcome) {
  const element = byId(id, HTMLElement);
  // Or a screen reader would say it again with each frame.
  if (element.textContent !== text) element.textContent = text;
  if (outcome) element.dataset.outcome = outcome;
  else delete element.dataset.outcome;
}

/** @type {Record<string, string | undefined>} What a visitor can do about the library's errors. */
const advice = {
  compile_failed:
    "The GPU's driver rejected a shader. Run the check, and put its report in a bug report.",
  context_lost: 'The browser reset the GPU. Try again.',
  no_driver: 'The library did not load. Check the connection, and reload.',
  out_of_memory: 'The GPU is out of memory. Use a smaller picture.',
};

/** @param {unknown} error */
export function messageOf(error) {
  const { code, message } = /** @type {{ code?: string, message?: string }} */ (error);
  return advice[code ?? ''] ?? message ?? String(error);
}

/**
 * Makes the button `copy-<id>` copy the text of the element `id`, and say so in `<id>-copied`.
 * @param {string} id
 */
export function offerCopy(id) {
  byId(`copy-${id}`, HTMLButtonElement).onclick = async () => {
    const element = byId(id, HTMLElement);
    const isField = element instanceof HTMLTextAreaElement;
    try {
      await navigator.clipboard.writeText(isField ? element.value : element.innerText);
      show(`${id}-copied`, 'Copied.');
    } catch {
      // A page from plain http has no clipboard.
      if (isField) element.select();
      else getSelection()?.selectAllChildren(element);
      show(`${id}-copied`, 'It is selected: copy it from there.');
    }
  };
}

/** @param {number} time In milliseconds. */
export const asTime = (time) => `${time.toFixed(time < 10 ? 2 : time < 100 ? 1 : 0)} ms`;

/** Lets the page show what has changed, before work that blocks it. */
export function painted() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100); // A hidden page gets no frames.
  });
}
