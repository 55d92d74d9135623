// The pictures that a visitor can pool. Each function throws an error that is fit to show.

/** @typedef {HTMLImageElement | HTMLVideoElement} Source */

/** @param {string} src */
async function decode(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

/**
 * Browsers keep back an SVG with HTML in it, and some one with no size.
 * @param {HTMLImageElement} image
 */
function canBeRead(image) {
  const context = document.createElement('canvas').getContext('2d');
  try {
    context?.drawImage(image, 0, 0);
    return !!context?.getImageData(0, 0, 1, 1) && image.naturalWidth * image.naturalHeight > 0;
  } catch {
    return false;
  }
}

/** @type {Map<string, HTMLImageElement>} They are kept, so that they can be shown again offline. */
const samples = new Map();

/** @param {boolean} ofPerson */
export async function openSample(ofPerson) {
  const file = ofPerson ? 'portrait.png' : 'sample.svg';
  const image = samples.get(file) ?? (await decode(file).catch(() => undefined));
  if (!image) throw new Error('The sample did not load. Check the connection, or use your photo.');
  samples.set(file, image);
  return image;
}

/** @param {File} file */
export async function openPhoto(file) {
  const url = URL.createObjectURL(file);
  const image = await decode(url).catch(() => undefined);
  URL.revokeObjectURL(url);
  if (!image) throw new Error(`${file.name} is not a picture that this browser can open.`);
  if (!canBeRead(image)) {
    throw new Error(`This browser shows ${file.name}, but lets no page read it. Save it as a PNG.`);
  }
  return image;
}

/** @type {Record<string, string | undefined>} */
const cameraErrors = {
  NotAllowedError:
    "The camera was refused. Allow it in the browser's settings for this site, or use a photo.",
  NotFoundError: 'This device has no camera.',
  NotReadableError: 'The camera is in use by another app.',
};

/**
 * @param {'user' | 'environment'} facingMode
 * @param {AbortSignal} signal Switches it off, also if it is granted later.
 * @param {(event: 'ended' | 'mute' | 'unmute') => void} onChange
 */
export async function openCamera(facingMode, signal, onChange) {
  if (!navigator.mediaDevices) {
    throw new Error('Browsers offer the camera only to a page from https or from localhost.');
  }
  const video = Object.assign(document.createElement('video'), { muted: true, playsInline: true });
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { facingMode, width: 1280, height: 720 },
    });
    const [track] = stream.getVideoTracks();
    if (signal.aborted) track.stop();
    signal.throwIfAborted();
    signal.addEventListener('abort', () => track.stop());
    for (const event of /** @type {const} */ (['ended', 'mute', 'unmute'])) {
      track.addEventListener(event, () => onChange(event), { signal });
    }
    video.srcObject = stream;
    await video.play();
    return video;
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    throw new Error(cameraErrors[name] ?? `The camera did not start: ${message}`);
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
