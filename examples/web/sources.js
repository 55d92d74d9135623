// The pictures that a visitor can pool. Each function throws an error that is fit to show.

/** @typedef {HTMLImageElement | HTMLVideoElement} Source */

/**
 * @param {string} url
 * @param {string} name
 */
async function decode(url, name) {
  const image = new Image();
  image.src = url;
  await image.decode().catch(() => {
    throw new Error(`${name} is not a picture that this browser can open.`);
  });
  return image;
}

export const openSample = () => decode('sample.svg', 'The sample');

/** @param {File} file */
export function openPhoto(file) {
  const url = URL.createObjectURL(file);
  return decode(url, file.name).finally(() => URL.revokeObjectURL(url));
}

/** @type {Record<string, string | undefined>} */
const cameraErrors = {
  NotAllowedError:
    "The camera was refused. Allow it in the browser's settings for this site, or use a photo.",
  NotFoundError: 'This device has no camera.',
  NotReadableError: 'The camera is in use by another app.',
};

export async function openCamera() {
  if (!navigator.mediaDevices) {
    throw new Error('Browsers offer the camera only to a page from https or from localhost.');
  }
  const video = Object.assign(document.createElement('video'), { muted: true, playsInline: true });
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({
      video: { facingMode: 'environment', width: 1280, height: 720 },
    });
    await video.play();
    return video;
  } catch (error) {
    close(video);
    const { name, message } = /** @type {Error} */ (error);
    throw new Error(cameraErrors[name] ?? `The camera did not start: ${message}`);
  }
}

/** @param {Source | undefined} source */
export function close(source) {
  if (source instanceof HTMLVideoElement && source.srcObject instanceof MediaStream) {
    source.srcObject.getTracks().forEach((track) => track.stop());
  }
}

/** @param {Source} source */
export function sizeOf(source) {
  return source instanceof HTMLVideoElement
    ? { width: source.videoWidth, height: source.videoHeight }
    : { width: source.naturalWidth, height: source.naturalHeight };
}

const canvas = document.createElement('canvas');

/**
 * What to upload: opaque, and at most `limit` a side.
 * @param {Source} source
 * @param {number} limit
 */
export function fitted(source, limit) {
  const size = sizeOf(source);
  const scale = Math.min(1, limit / Math.max(size.width, size.height));
  if (source instanceof HTMLVideoElement && scale === 1) return { picture: source, ...size };

  const [width, height] = [size.width, size.height].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  const context = /** @type {CanvasRenderingContext2D} */ (
    Object.assign(canvas, { width, height }).getContext('2d')
  );
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(source, 0, 0, width, height);
  return { picture: canvas, width, height };
}
