import { offerCheck } from './check.js';
import { byId, messageOf, show } from './dom.js';
import { attach } from './fragpool/index.js';
import { offerMeasurement } from './measure.js';
import { Playground } from './playground.js';

const canvas = byId('canvas', HTMLCanvasElement);
const gl = canvas.getContext('webgl2', { alpha: false, antialias: false, depth: false });
const playground = new Playground();

function showView() {
  const views = [...document.querySelectorAll('section')];
  const wanted = views.find((view) => `#${view.dataset.view}` === location.hash) ?? views[0];
  for (const part of document.querySelectorAll('[data-view]')) {
    part.toggleAttribute('hidden', part.getAttribute('data-view') !== wanted.dataset.view);
  }
  for (const link of document.querySelectorAll('a')) {
    link.ariaCurrent = link.hash === `#${wanted.dataset.view}` ? 'page' : null;
  }
  playground.setVisible(wanted === views[0]);
}

/** @param {WebGL2RenderingContext} gl */
async function start(gl) {
  try {
    const gpu = await attach(gl);
    show('device-notice', '');
    show('renderer', `Running on ${gpu.info.renderer}`);
    playground.useDevice(gl, gpu);
  } catch (error) {
    playground.dropDevice();
    show('device-notice', messageOf(error));
  }
}

byId('loading-notice', HTMLElement).remove();
addEventListener('hashchange', showView);
showView();
offerCheck(gl);
offerMeasurement(gl);

if (gl) {
  canvas.addEventListener('webglcontextlost', (event) => {
    event.preventDefault(); // Or the browser would never restore it.
    playground.dropDevice();
    show(
      'device-notice',
      'The browser took the GPU away. The page goes on when it comes back; if it does not, reload.',
    );
  });
  canvas.addEventListener('webglcontextrestored', () => void start(gl));
  void start(gl);
} else {
  playground.dropDevice();
  show(
    'device-notice',
    'This browser offers no WebGL 2, so nothing can run here. Update it, or switch on its hardware acceleration.',
  );
}
