// The boxes and keypoints of faces, over the picture.

import { byId } from './dom.js';

/** @import { Backend, Tensor } from './fragpool/index.js' */

const marks = /** @type {SVGSVGElement} */ (byId('marks', HTMLElement).firstElementChild);
/** Counts the times that they were cleared, so that rows which arrive late are dropped. */
let clearings = 0;

export function clearMarks() {
  ++clearings;
  marks.replaceChildren();
  delete byId('marks', HTMLElement).dataset.count;
}

/** @type {(name: string, attributes: Record<string, number>) => Element} */
function shape(name, attributes) {
  const element = document.createElementNS(marks.namespaceURI, name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, `${value}`));
  return element;
}

/**
 * @param {Backend} gpu
 * @param {Tensor} faces
 * @param {readonly number[]} picture Its shape.
 */
export async function markFaces(gpu, faces, [height, width]) {
  const asked = clearings;
  const [, rows, length] = faces.shape;
  const numbers = await gpu.download(faces);
  if (asked !== clearings) return;
  const found = Array.from({ length: rows }, (_, row) => numbers.subarray(row * length)).filter(
    (row) => row[5] >= 0,
  );
  const r = Math.max(width, height) / 250;
  marks.setAttribute('viewBox', `0 0 ${width} ${height}`);
  marks.replaceChildren(
    ...found.flatMap((row) => [
      shape('rect', { x: row[0], y: row[1], width: row[2] - row[0], height: row[3] - row[1] }),
      ...[6, 8, 10, 12, 14, 16].map((i) => shape('circle', { cx: row[i], cy: row[i + 1], r })),
    ]),
  );
  byId('marks', HTMLElement).dataset.count = `${found.length}`;
}
