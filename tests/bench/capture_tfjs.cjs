// Records the draws that tfjs makes for each case, so that the benchmark can replay them natively.
// Usage: node capture_tfjs.cjs CHROMIUM CASES.json OUTPUT_FOLDER
const fs = require('fs');
const { chromium } = require('playwright-core');

// Runs in the page. Draws are recorded and not executed: some would take minutes.
function installRecorder() {
  const gl = WebGL2RenderingContext.prototype;
  const state = { textures: new Map(), uniforms: new Map(), names: new Map() };
  const after = (method, hook) => {
    const original = gl[method];
    gl[method] = function (...args) {
      const result = original.apply(this, args);
      hook.call(this, result, ...args);
      return result;
    };
  };
  after('texStorage2D', function (_, target, levels, format, width, height) {
    const texture = this.getParameter(this.TEXTURE_BINDING_2D);
    state.textures.set(texture, [state.textures.size, format, width, height]);
  });
  after('getUniformLocation', (location, program, name) => state.names.set(location, name));
  for (const kind of [
    '1i',
    '1f',
    '2i',
    '2f',
    '1iv',
    '2iv',
    '3iv',
    '4iv',
    '1fv',
    '2fv',
    '3fv',
    '4fv',
  ]) {
    after(`uniform${kind}`, (_, location, ...values) => {
      if (location) {
        const numbers = values.flatMap((value) => (value.length ? [...value] : [value]));
        state.uniforms.set(state.names.get(location), [kind[1], ...numbers]);
      }
    });
  }
  window.draws = [];
  gl.drawElements = function () {
    const program = this.getParameter(this.CURRENT_PROGRAM);
    const shader = this.getAttachedShaders(program).find(
      (candidate) => this.getShaderParameter(candidate, this.SHADER_TYPE) === this.FRAGMENT_SHADER,
    );
    const target = this.getFramebufferAttachmentParameter(
      this.FRAMEBUFFER,
      this.COLOR_ATTACHMENT0,
      this.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
    );
    const lines = [];
    for (let i = 0; i < this.getProgramParameter(program, this.ACTIVE_UNIFORMS); ++i) {
      const { name, type } = this.getActiveUniform(program, i);
      const [kind, ...values] = state.uniforms.get(name) ?? ['i', 0];
      if (type === this.SAMPLER_2D) {
        this.activeTexture(this.TEXTURE0 + values[0]);
        const texture = state.textures.get(this.getParameter(this.TEXTURE_BINDING_2D));
        lines.push(`sampler ${name} ${texture.join(' ')}`);
      } else {
        lines.push(
          `${kind === 'i' ? 'int' : 'float'} ${name} ${values.length} ${values.join(' ')}`,
        );
      }
    }
    const source = this.getShaderSource(shader);
    window.draws.push(
      [
        `draw ${state.textures.get(target).join(' ')} ${new Blob([source]).size}`,
        source,
        ...lines,
      ].join('\n'),
    );
  };
}

// Runs in the page. The first call uploads and converts the input, so the second is the one kept.
function record({ shape, reduction, window: size, stride, pad }) {
  const x = tf.zeros(shape);
  const pool = reduction === 'max' ? tf.maxPool : tf.avgPool;
  // llvmpipe stops a fragment after 65,535 loop iterations, which cuts a large one-pass pool short.
  const global = () =>
    shape[1] * shape[2] > 65535 ? tf.mean(x, [1, 2], true) : pool(x, shape.slice(1, 3), 1, 'valid');
  const separably = () => pool(pool(x, [1, size], [1, stride], pad), [size, 1], [stride, 1], pad);
  for (let call = 0; call < 2; ++call) {
    window.draws = [];
    size === 0 ? global() : size > 3 ? separably() : pool(x, size, stride, pad);
  }
  return window.draws.join('\n');
}

async function main(executablePath, casesFile, folder) {
  const browser = await chromium.launch({
    executablePath,
    args: ['--use-gl=angle', '--use-angle=gles-egl', '--ignore-gpu-blocklist'],
  });
  const page = await browser.newPage();
  await page.evaluate(installRecorder);
  for (const script of [
    'tfjs-core/dist/tf-core.min.js',
    'tfjs-backend-webgl/dist/tf-backend-webgl.min.js',
  ]) {
    await page.addScriptTag({ path: require.resolve(`@tensorflow/${script}`) });
  }
  await page.evaluate(async () => {
    if (!(await tf.setBackend('webgl'))) throw new Error('this Chromium has no WebGL');
    tf.env().set('WEBGL_CPU_FORWARD', false);
  });
  for (const item of JSON.parse(fs.readFileSync(casesFile, 'utf8'))) {
    if (item.contenders.includes('tfjs')) {
      fs.writeFileSync(`${folder}/${item.name}.draws`, await page.evaluate(record, item));
    }
  }
  await browser.close();
}

main(...process.argv.slice(2));
