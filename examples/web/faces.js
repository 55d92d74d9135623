// Both ends of BlazeFace, as in examples/models/faces.hpp.

import { Model } from './model.js';

/** @import { Backend, Tensor } from './fragpool/index.js' */
/** @import { Work } from './work.js' */

export const faceModel = new Model('face_detection_short_range.tflite', 'faces.hpp');
const side = 128;

/**
 * What to add to each anchor's centred box and six keypoints, in the frame's pixels.
 * @param {number[]} toFrame
 */
function anchors([across, , left, , down, top]) {
  const all = [
    [16, 2],
    [8, 6],
  ].flatMap(([cells, inCell]) =>
    Array.from({ length: cells * cells * inCell }, (_, i) => {
      const cell = Math.floor(i / inCell);
      const x = left + (across * ((cell % cells) + 0.5)) / cells;
      const y = top + (down * (Math.floor(cell / cells) + 0.5)) / cells;
      return [x, y, 0, 0, x, y, x, y, x, y, x, y, x, y, x, y];
    }),
  );
  return Float32Array.from(all.flat());
}

/**
 * Its outputs are four upright crops, and `faces`: a row of 18 numbers for each.
 * @param {Backend} gpu
 * @param {Work} work
 * @param {Tensor} frame
 * @param {number} samples Across each pixel of the model's input.
 */
export function recordFaces(gpu, work, frame, samples) {
  const { keep } = work;
  const square = /** @type {const} */ ({ size: side, fit: 'contain' });
  const toFrame = gpu.warpMatrices(frame, square).matrix;
  const [raw, logit] = [16, 1].map((numbers) =>
    keep(gpu.allocate({ shape: [1, 896, numbers], layout: 'nwc' })),
  );
  /** @type {(tensor: Tensor, begin: number, end: number) => Tensor} */
  const part = (tensor, begin, end) => keep(tensor.channelRange([begin, end]));

  work.record(() => {
    const options = { ...square, samples, scale: 1 / 127.5, offset: -1 };
    return {
      outputs: { input: keep(gpu.warp(part(frame, 0, 3), { ...options, outDtype: 'f32' })) },
    };
  });
  work.useModel(faceModel, [raw, logit]);
  work.record(() => {
    const anchor = keep(gpu.upload(anchors(toFrame), raw));
    const placed = keep(
      gpu.map({ raw, anchor }, 'raw * zoom + anchor', {
        uniforms: [{ name: 'zoom', type: 'float', value: toFrame[0] / side }],
      }),
    );
    const scores = keep(gpu.map({ logit }, '1.0 / (1.0 + exp(-logit))'));
    const found = gpu.detect(part(placed, 0, 4), scores, {
      top: 4,
      threshold: 0.5,
      iou: 0.3,
      centred: true,
      agnostic: true,
      extras: part(placed, 4, 16),
      blend: true,
    });
    const [faces] = [found.values, found.indices].map(keep);

    const around = 'vec4(0.5 * (box.xy + box.zw), vec2(1.5 * max(box.z - box.x, box.w - box.y)))';
    const box = keep(gpu.map({ box: part(faces, 0, 4) }, around));
    const tilt = 'atan(eyes.w - eyes.y, eyes.z - eyes.x)';
    const angle = keep(gpu.map({ eyes: part(faces, 6, 10) }, tilt, { channels: 1 }));
    const rects = keep(gpu.concat([box, angle]));
    return { outputs: { crops: keep(gpu.warp(frame, { size: 192, rects, samples: 2 })), faces } };
  });
}
