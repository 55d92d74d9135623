import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { hideExtensions, site, visitor } from './browser.js';
import { otherVisitor } from './engines.js';

const engine = process.env.FRAGPOOL_TEST_ENGINE;
const visit = await (engine ? otherVisitor(engine, site) : visitor(site));

/** Runs in the page, and gives the tests' bodies their globals. */
async function prepare() {
  const { attach, filter } = await import(`${location.href}index.js`);
  const gl = document.createElement('canvas').getContext('webgl2');
  const gpu = await attach(gl);
  Object.assign(globalThis, {
    attach,
    filter,
    gl,
    gpu,
    grid: (on = gpu) => on.upload(Float32Array.of(1, 7, 3, 2, 5, 3, 4, 9), [2, 4]),
    read: async (tensor, on = gpu) => [...(await on.download(tensor))],
    failure: (call) =>
      Promise.resolve()
        .then(call)
        .then(
          () => 'no error',
          (e) => `${e.name} ${e.code}: ${e.message}`,
        ),
    makeTexture(format, width, height, levels = 1) {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
      return { texture, format, width, height };
    },
  });
}

/** Runs in the page: sets all the state that could spoil a pass, and gives a way to look at it. */
function disturb() {
  const program = gl.createProgram();
  for (const [type, body] of [
    [gl.VERTEX_SHADER, 'gl_Position = vec4(0);'],
    [gl.FRAGMENT_SHADER, ''],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\nvoid main() { ${body} }`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindVertexArray(gl.createVertexArray());
  for (const target of ['DRAW', 'READ'])
    gl.bindFramebuffer(gl[`${target}_FRAMEBUFFER`], gl.createFramebuffer());
  for (const target of ['PACK', 'UNPACK'])
    gl.bindBuffer(gl[`PIXEL_${target}_BUFFER`], gl.createBuffer());
  const units = [0, 1, 2, 3];
  for (const unit of units) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    // As another Emscripten module would name it.
    gl.bindTexture(gl.TEXTURE_2D, Object.assign(gl.createTexture(), { name: unit + 1 }));
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, gl.createTexture());
    gl.bindSampler(unit, gl.createSampler());
  }
  const switches = [
    'BLEND',
    'CULL_FACE',
    'DEPTH_TEST',
    'STENCIL_TEST',
    'SCISSOR_TEST',
    'RASTERIZER_DISCARD',
  ];
  switches.forEach((name) => gl.enable(gl[name]));
  gl.blendFunc(gl.ZERO, gl.ZERO);
  gl.cullFace(gl.FRONT_AND_BACK);
  gl.scissor(0, 0, 0, 0);
  gl.viewport(3, 4, 5, 6);
  gl.colorMask(false, true, false, true);
  const indexed = gl.getExtension('OES_draw_buffers_indexed');
  indexed?.colorMaskiOES(1, false, false, true, false);
  const clip = gl.getExtension('WEBGL_clip_cull_distance');
  if (clip) gl.enable(clip.CLIP_DISTANCE0_WEBGL);
  const store = {
    UNPACK_FLIP_Y_WEBGL: 1,
    UNPACK_PREMULTIPLY_ALPHA_WEBGL: 1,
    UNPACK_COLORSPACE_CONVERSION_WEBGL: 0,
    UNPACK_ALIGNMENT: 8,
    UNPACK_ROW_LENGTH: 50,
    UNPACK_SKIP_PIXELS: 2,
    UNPACK_SKIP_ROWS: 3,
    PACK_ROW_LENGTH: 70,
    PACK_SKIP_ROWS: 1,
  };
  Object.entries(store).forEach(([name, value]) => gl.pixelStorei(gl[name], value));
  gl.unpackColorSpace &&= 'display-p3';

  const ids = new Map();
  const get = (name) => {
    const value = gl.getParameter(gl[name]);
    if (value?.length || typeof value !== 'object') return `${name} ${value}`;
    return `${name} object ${ids.get(value) ?? ids.set(value, ids.size).get(value)}`;
  };
  globalThis.snapshot = () => {
    const state = [
      ...switches,
      ...Object.keys(store),
      'ACTIVE_TEXTURE',
      'CURRENT_PROGRAM',
      'VERTEX_ARRAY_BINDING',
      'VIEWPORT',
      'DITHER',
      'COLOR_WRITEMASK',
      'DRAW_FRAMEBUFFER_BINDING',
      'READ_FRAMEBUFFER_BINDING',
      'PIXEL_PACK_BUFFER_BINDING',
      'PIXEL_UNPACK_BUFFER_BINDING',
    ].map(get);
    for (const unit of units) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      state.push(...['TEXTURE_BINDING_2D', 'TEXTURE_BINDING_2D_ARRAY', 'SAMPLER_BINDING'].map(get));
      if (indexed) state.push(`mask ${gl.getIndexedParameter(gl.COLOR_WRITEMASK, unit)}`);
    }
    return [...state, gl.unpackColorSpace, `error ${gl.getError()}`];
  };
}

for (const hasExtensions of [true, false]) {
  describe(`the module, ${hasExtensions ? 'with its' : 'with no'} extensions`, () => {
    const open = async (t) => {
      const page = await visit(t, {
        path: 'fragpool/',
        before: hasExtensions ? undefined : hideExtensions,
      });
      await page.evaluate(prepare);
      return page;
    };
    const run = async (t, body) => (await open(t)).evaluate(body);

    test('refuses what it would otherwise ignore or round', async (t) => {
      const got = await run(t, async () => {
        const ids = gpu.upload(Int32Array.of(16777217), [1]);
        const recorder = gpu.record();
        const counts = gpu.histogram(ids, { global: true, bins: 2, range: [0, 4] });
        const pipeline = recorder.finish({
          outputs: { counts },
          values: { ends: { of: counts, option: 'range' } },
        });
        const [captured, free] = [gl.TRANSFORM_FEEDBACK_BUFFER, gl.ARRAY_BUFFER].map((target) => {
          const buffer = gl.createBuffer();
          gl.bindBuffer(target, buffer);
          gl.bufferData(target, 32, gl.DYNAMIC_COPY);
          return buffer;
        });
        gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 1, captured);
        return Promise.all(
          [
            () => gpu.warpMatrices([4, 4], { size: 2, fitt: 'contain' }),
            () => gpu.histogram(ids, { global: true, range: [0, 16777217] }),
            () => pipeline.set('ends', [0, 16777217]),
            () => gpu.downloadToBuffer(grid(), { buffer: captured }),
            () => gpu.downloadToBuffer(grid(), { buffer: free }),
          ].map(failure),
        );
      });
      [/fitt/, /16777216/, /16777216/, /host_state: .*transform feedback/, /no error/].forEach(
        (words, i) => assert.match(got[i], words),
      );
    });

    test('flips a tensor, and turns a frame as it is shown', async (t) => {
      const { flipped, frames } = await run(t, async () => {
        const canvas = new OffscreenCanvas(2, 2);
        const stored = Uint8ClampedArray.from({ length: 16 }, (_, i) =>
          i % 4 === 3 ? 255 : 50 * (i >> 2),
        );
        canvas.getContext('2d').putImageData(new ImageData(stored, 2), 0, 0);
        const frames = [];
        for (const how of [{ flip: true }, { rotation: 180 }, { rotation: 90 }]) {
          const frame = new VideoFrame(canvas, { timestamp: 0, ...how });
          if ('rotation' in frame) frames.push(await read(gpu.uploadPicture(frame).channels(0)));
          frame.close();
        }
        return { flipped: await read(grid().flip()), frames };
      });
      assert.deepEqual(flipped, [5, 3, 4, 9, 1, 7, 3, 2]);
      const shown = [
        [50, 0, 150, 100],
        [150, 100, 50, 0],
        [100, 0, 150, 50],
      ];
      assert.deepEqual(frames, engine ? shown.slice(0, frames.length) : shown);
    });

    test('lets nothing that outlives its backend crash', async (t) => {
      const failures = await run(t, async () => {
        const x = grid();
        const op = gpu.createPool('max', { window: 2 }).reshape([2, 4]).setup({ input: x });
        const inFlight = failure(() => read(x));
        const recorder = gpu.record();
        const y = gpu.pool('max', x, { window: 2 });
        gpu.dispose();
        await inFlight;
        [x.flip().shape, op.output, op.explain(), op.outputSpec];
        return Promise.all(
          [
            () => recorder.finish({ outputs: { y } }),
            () => op.run(),
            () => op.reshape([2, 2]),
            () => op.setup({ input: x }),
            () => op.set('scale', 2),
            () => op.tune(1),
            () => op.ready(),
            () => x.texture(),
            () => read(x),
            () => gpu.trim(),
          ].map(failure),
        );
      });
      assert.deepEqual(
        failures.filter((it) => !it.includes('invalid_state')),
        [],
      );
    });

    test('knows its device, and gives typed arrays of each dtype', async (t) => {
      const got = await run(t, async () => {
        const results = {};
        for (const type of [
          Float32Array,
          Uint8Array,
          Int8Array,
          Uint16Array,
          Int16Array,
          Int32Array,
        ]) {
          const y = gpu.pool('max', gpu.upload(type.of(0, 0, 1, 7, 9, 2).subarray(2), [1, 4]), {
            window: [1, 2],
          });
          const elements = await gpu.download(y);
          results[y.dtype] = elements instanceof type && [...elements];
        }
        const halves = gpu.upload(Float16Array.of(1, 2), [1, 2]);
        const empty = gpu.pool('avg', gpu.upload(new Float32Array(), [0, 2, 2, 1]), { window: 2 });
        return {
          targets: gpu.info.f32Targets,
          results,
          half: await read(gpu.pool('avg', halves, { global: true })),
          empty: await read(empty),
        };
      });
      const results = Object.fromEntries(
        ['f32', 'u8', 'i8', 'u16', 'i16', 'i32'].map((dtype) => [dtype, [7, 9]]),
      );
      assert.deepEqual(got, { targets: hasExtensions, results, half: [0x3e00], empty: [] });
    });

    test('passes on each option', async (t) => {
      const row = { window: [1, 2] };
      const cases = [
        ['sum', { ...row, stride: 1, dilation: [1, 2] }, [4, 9, 9, 12]],
        ['avg', { ...row, pad: [0, 1], countPad: true }, [0.5, 5, 1, 2.5, 3.5, 4.5]],
        ['max', { window: [2, 3], pad: { before: 0, after: [0, 2] } }, [7, 9]],
        ['min', { window: [2, 3], round: 'ceil' }, [1, 2]],
        ['min', { window: 2, stride: [2, 1], pad: 'same_lower' }, [1, 1, 3, 2]],
        ['lp', { window: 2, p: Infinity, clamp: [0, 8] }, [7, 8]],
        ['percentile', { global: true, percent: 0, skip: 1 }, [2]],
        ['percentile', { global: true, percent: 28.6 }, [3]],
        ['max', { window: 1, skip: 7, empty: -1 }, [1, -1, 3, 2, 5, 3, 4, 9]],
        ['sum', { window: [2, 3], stride: 3, pad: [0, 1], border: 'edge' }, [22, 29]],
      ];
      const got = await (
        await open(t)
      ).evaluate(async (cases) => {
        const pools = cases.map(([reduction, options]) => gpu.pool(reduction, grid(), options));
        const flat = gpu.upload(Float32Array.of(0, 5, 5, 0), [1, 4]);
        pools.push(
          gpu.poolWith('max', { input: flat }, { global: true, indices: 'plane', ties: 'last' })
            .indices,
        );
        const boxes = gpu.upload(Float32Array.of(0, 0, 4, 4), [1, 4]);
        pools.push(
          gpu.poolWith('sum', { input: grid(), boxes }, { size: 1, boxes: 1, boxScale: 0.5 })
            .values,
        );
        pools.push(
          gpu.peaks(flat, { window: 3, top: 2, threshold: 0, plateau: 'first', perChannel: true })
            .indices,
        );
        return Promise.all(pools.map((tensor) => read(tensor)));
      }, cases);
      assert.deepEqual(got, [...cases.map((it) => it[2]), [2], [16], [1, -1]]);
    });

    test('runs prepared operators again, with no compile or allocation', async (t) => {
      const got = await run(t, async () => {
        const x = grid();
        const pool = gpu
          .createPool('max', { window: 2, indices: 'plane' })
          .reshape(x)
          .setup({ input: x });
        const shift = gpu.createProgram({
          inputs: ['x'],
          outputs: [{ name: 'y', dtype: 'i32' }],
          uniforms: [{ name: 'by', type: 'ivec2' }],
          body: 'void kernel() { y_write_int(x_texel_int(out_at, 0) * by.x + by.y); }',
        });
        shift.reshape(pool.outputSpec).setup({ named: { x: pool.output } });
        gpu.refill(x, Float32Array.of(8, 0, 0, 0, 0, 0, 6, 0));
        const before = gpu.counters();
        gpu.scope(() => (pool.run(), shift.set('by', [2, 1]).run()));
        const spent = Object.entries(gpu.counters())
          .filter(([key, value]) => value !== before[key])
          .map(([key]) => key);
        const back = gpu
          .createUnpool({ window: 2, size: [2, 4] })
          .reshape(pool.output)
          .setup({ input: pool.output, indices: pool.indices })
          .run();
        const gradient = gpu
          .createGradient('max', { window: 2 })
          .reshape(x)
          .setup({ input: x, outputGradient: pool.output })
          .run();
        const peaks = gpu
          .createPeaks({ window: 3, points: true })
          .reshape(x)
          .setup({ input: x })
          .run();
        const tensors = [shift.named('y'), back.output, gradient.output, peaks.points];
        return [
          spent,
          pool.points === undefined,
          pool.explain().slice(0, 12),
          ...(await Promise.all(tensors.map((it) => read(it)))),
        ];
      });
      const spikes = [8, 0, 0, 0, 0, 0, 6, 0];
      assert.deepEqual(got, [['passes'], true, 'plan: direct', [17, 13], spikes, spikes, [0, 0]]);
    });

    test('sets options and the uniforms of a reduction', async (t) => {
      const got = await run(t, async () => {
        const { filter, version } = await import(`${location.href}index.js`);
        const x = grid();
        const above = gpu.createPool('custom', {
          ...filter([1, 3]),
          scale: 2,
          clamp: [0, 1],
          uniforms: [{ name: 'level', type: 'float', value: 0 }],
          glsl: `vec4 neutral() { return vec4(0); } vec4 load(vec4 x) { return step(level, x); }
            vec4 combine(vec4 a, vec4 b) { return a + b; } vec4 finish(vec4 s, vec4 n) { return s; }`,
        });
        above.reshape(x).setup({ input: x });
        above.set('level', 4).set('scale', 1.5).set('clamp', [0, 2]).run();
        return [version, await read(above.output), await failure(() => above.set('boxScale', 2))];
      });
      assert.match(got[0], /^\d+\.\d+\.\d+$/);
      assert.deepEqual(got[1], [1.5, 1.5, 1.5, 0, 1.5, 2, 2, 2]);
      assert.match(got[2], /boxScale cannot be set/);
    });

    test('records a pipeline, which is rebound, set, carried and read at once', async (t) => {
      const got = await run(t, async () => {
        const [x, total] = [grid(), gpu.allocate([1, 1])];
        const recorder = gpu.record();
        const band = x.crop([
          [0, 2],
          [0, 2],
        ]);
        const most = gpu.pool('max', band, { global: true, offset: 0.5 });
        const uniforms = [{ name: 'gain', type: 'float', value: 1 }];
        const sum = gpu.map({ most, total }, 'gain * most + total', { uniforms });
        const refusal = await failure(() => gpu.download(x));
        const frame = recorder.finish({
          inputs: { x },
          outputs: { most },
          carry: [{ result: sum, into: total }],
          values: { from: { of: band, option: 'origin' }, lift: { of: most, option: 'offset' } },
        });
        frame.run().setup({ named: { x: gpu.map({ x }, '10.0 * x') } });
        frame.set('from', [0, 2]).set('lift', 1).set('gain', 2).run();
        const results = await gpu.downloadAll([frame.named('most'), total]);
        return [refusal.includes('cannot be recorded'), ...results.map((it) => it[0])];
      });
      assert.deepEqual(got, [true, 91, 189.5]);
    });

    test("leaves the page's state as it was, and is not disturbed by it", async (t) => {
      const page = await open(t);
      await page.evaluate(disturb);
      const { before, after, results } = await page.evaluate(async () => {
        const before = snapshot();
        const small = await attach(gl, { maxTextureSize: 64 });
        const bytes = gpu.upload(Uint8Array.of(200, 100, 50, 10, 1, 2, 3, 4), [2, 1, 4]);
        const picture = gpu.uploadPicture(
          new ImageData(Uint8ClampedArray.of(255, 8, 7, 6, 5, 4, 3, 2), 1),
        );
        const indexed = gpu.poolWith('max', { input: grid() }, { window: 2, indices: 'plane' });
        const folded = small.upload(
          Float32Array.from({ length: 9000 }, (_, i) => i),
          [1, 9000],
        );
        const results = await Promise.all([
          ...[
            gpu.pool('max', bytes, { window: 1, clamp: [0, 250] }),
            picture,
            indexed.values,
            indexed.indices,
          ].map((it) => read(it)),
          read(
            gpu.scope(() => small.pool('max', folded, { size: [1, 2] })),
            small,
          ),
        ]);
        small.dispose();
        gpu.dispose();
        return { before, after: snapshot(), results };
      });
      assert.deepEqual(results, [
        [200, 100, 50, 10, 1, 2, 3, 4],
        [255, 8, 7, 6, 5, 4, 3, 2],
        [7, 9],
        [1, 7],
        [4499, 8999],
      ]);
      assert.deepEqual(after, before);
    });

    test("reads and writes the page's textures, also two levels of one", async (t) => {
      const got = await run(t, async () => {
        const pyramid = makeTexture(gl.R8, 4, 2, 2);
        const maxLevel = () => gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL);
        const before = maxLevel();
        gl.texSubImage2D(
          gl.TEXTURE_2D,
          0,
          0,
          0,
          4,
          2,
          gl.RED,
          gl.UNSIGNED_BYTE,
          Uint8Array.of(1, 7, 3, 2, 5, 3, 4, 9),
        );
        gpu.poolWith(
          'max',
          { input: gpu.borrow(pyramid), output: gpu.borrow({ ...pyramid, level: 1 }) },
          { window: 2 },
        );
        const ours = gpu.pool('min', gpu.borrow({ ...pyramid, spec: [2, 1, 4, 1] }), {
          window: [1, 2],
        });
        const firstTwo = (texture, level) => {
          const pixels = new Uint8Array(8);
          gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
          gl.framebufferTexture2D(
            gl.FRAMEBUFFER,
            gl.COLOR_ATTACHMENT0,
            gl.TEXTURE_2D,
            texture,
            level,
          );
          gl.readPixels(0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
          return [pixels[0], pixels[4]];
        };
        const results = [firstTwo(pyramid.texture, 1), firstTwo(ours.texture().texture, 0)];
        gpu.dispose();
        return [...results, gl.isTexture(pyramid.texture), maxLevel() === before];
      });
      assert.deepEqual(got, [[7, 9], [1, 2], true, true]);
    });

    test("reads and writes a runtime's array and 3D textures, and its buffer", async (t) => {
      const got = await run(t, async () => {
        const layered = (target, width) => {
          const texture = gl.createTexture();
          gl.bindTexture(target, texture);
          gl.texStorage3D(target, 1, gl.RGBA8, width, 1, 2);
          return {
            texture,
            target,
            format: gl.RGBA8,
            width,
            height: 1,
            layers: 2,
            packing: 's,h,w',
          };
        };
        const array = layered(gl.TEXTURE_2D_ARRAY, 2);
        const texels = Uint8Array.of(1, 9, 3, 4, 5, 6, 7, 2, 10, 99, 99, 99, 20, 99, 99, 99);
        gl.texSubImage3D(array.target, 0, 0, 0, 0, 2, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, texels);
        const volume = layered(gl.TEXTURE_3D, 1);
        const own = layered(gl.TEXTURE_3D, 1).texture;
        const buffer = gl.createBuffer();
        gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
        gl.bufferData(gl.COPY_READ_BUFFER, new Uint8Array(10).fill(77), gl.DYNAMIC_COPY);

        const input = gpu.borrow({ ...array, spec: [1, 2, 5] });
        const output = gpu.borrow({ ...volume, spec: [1, 1, 5] });
        gpu.poolWith('max', { input, output }, { window: [1, 2] });
        const inBuffer = gpu.borrowBuffer(
          { buffer, offset: 1 },
          { shape: [1, 1, 5], dtype: 'u8' },
          'shw',
        );
        gpu.poolWith('max', { input: output, output: inBuffer }, { window: 1 });

        const lastLayer = new Uint8Array(4);
        gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
        gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, volume.texture, 0, 1);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, lastLayer);
        const bytes = new Uint8Array(10);
        gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, bytes);
        return [[...lastLayer], [...bytes], gl.getParameter(gl.TEXTURE_BINDING_3D) === own];
      });
      assert.deepEqual(got, [[20, 0, 0, 0], [77, 5, 9, 7, 4, 20, 0, 0, 0, 77], true]);
    });

    test('takes an image, a canvas, a bitmap, a video and a frame', async (t) => {
      const got = await run(t, async () => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 16 });
        const context = canvas.getContext('2d');
        const video = Object.assign(document.createElement('video'), {
          muted: true,
          srcObject: canvas.captureStream(),
        });
        const paint = () => {
          ['red', 'blue'].forEach((fillStyle, i) =>
            Object.assign(context, { fillStyle }).fillRect(0, 8 * i, 32, 8),
          );
          requestAnimationFrame(paint);
        };
        paint();
        const image = Object.assign(new Image(5, 5), { src: canvas.toDataURL() });
        await Promise.all([image.decode(), video.play()]);
        const pictures = [
          canvas,
          image,
          await createImageBitmap(canvas),
          video,
          new VideoFrame(canvas, { timestamp: 0 }),
        ];
        return Promise.all(
          pictures.map(async (picture) => {
            const x = gpu.uploadPicture(picture);
            const halves = await read(gpu.pool('median', x, { size: [2, 1] }));
            return [x.shape, halves.map((code) => Math.round(code / 255))];
          }),
        );
      });
      assert.deepEqual(
        got,
        Array(5).fill([
          [16, 32, 4],
          [1, 0, 0, 1, 0, 0, 1, 1],
        ]),
      );
    });

    test('takes the whole of a picture whose pixels are not of its size', async (t) => {
      const got = await run(t, async () => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 32 });
        const quarters = ['red', 'lime', 'blue', 'white'].map((fill, i) => {
          const [x, y] = [32 * (i % 2), 16 * (i >> 1)];
          Object.assign(canvas.getContext('2d'), { fillStyle: fill }).fillRect(x, y, 32, 16);
          return `<rect x="${x}" y="${y}" width="32" height="16" fill="${fill}"/>`;
        });
        const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="64" height="32" viewBox="0 0 64 32">${quarters}</svg>`;
        const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
        const images = [
          Object.assign(new Image(), { srcset: `${canvas.toDataURL()} 2x` }),
          Object.assign(new Image(), { srcset: `${canvas.toDataURL()} 0.5x` }),
          Object.assign(new Image(16, 8), { src }),
          Object.assign(new Image(256, 128), { src }),
        ];
        document.body.append(...images);
        await Promise.all(images.map((image) => image.decode()));
        const frames = [32, 128].map(
          (displayWidth) =>
            new VideoFrame(canvas, { timestamp: 0, displayWidth, displayHeight: 32 }),
        );
        const pictures = [...images, ...frames];
        // Only Chromium can make an anamorphic video without a file.
        if (globalThis.MediaStreamTrackGenerator) {
          const track = new globalThis.MediaStreamTrackGenerator({ kind: 'video' });
          const srcObject = new MediaStream([track]);
          const video = Object.assign(document.createElement('video'), { muted: true, srcObject });
          const writer = track.writable.getWriter();
          const feeding = setInterval(() => writer.write(frames[1].clone()), 30);
          await video.play();
          clearInterval(feeding);
          pictures.push(video);
        }
        return Promise.all(
          pictures.map(async (picture) => {
            const corners = await read(gpu.pool('median', gpu.uploadPicture(picture), { size: 2 }));
            return corners.map((code) => Math.round(code / 255)).join('');
          }),
        );
      });
      assert.deepEqual(got, Array(engine ? 6 : 7).fill('1001010100111111'));
    });

    test('keeps the colour under alpha of a bitmap that is not premultiplied', async (t) => {
      if (engine === 'webkit') return t.skip('its own texImage2D divides such a bitmap by alpha');
      const got = await run(t, async () => {
        const pixel = new ImageData(Uint8ClampedArray.of(200, 100, 50, 128), 1);
        return read(
          gpu.uploadPicture(await createImageBitmap(pixel, { premultiplyAlpha: 'none' })),
        );
      });
      assert.deepEqual(got, [200, 100, 50, 128]);
    });

    test('takes its WebAssembly from an address, or compiled', async (t) => {
      const got = await run(t, async () => {
        const address = new URL('fragpool.wasm', location.href);
        const compiled = await WebAssembly.compile(await (await fetch(address)).arrayBuffer());
        const backends = await Promise.all([address, compiled].map((wasm) => attach(gl, { wasm })));
        return Promise.all(backends.map((it) => read(it.pool('max', grid(it), { size: 1 }), it)));
      });
      assert.deepEqual(got, [[9], [9]]);
    });

    test('throws errors that name their cause, and stays usable', async (t) => {
      const { failures, after } = await run(t, async () => {
        const x = grid();
        const other = await attach(gl, {
          maxTextureSize: 64,
          memoryLimit: 9999,
          poolBudget: 0,
          restoreState: true,
        });
        const gone = grid();
        gone.dispose();
        gone.dispose();
        const deleted = makeTexture(gl.R8, 1, 1);
        gl.deleteTexture(deleted.texture);
        const calls = {
          'invalid_argument: window 0': () => gpu.pool('max', x, { window: 0 }),
          "countPad conflicts with border 'wrap'": () =>
            gpu.pool('avg', x, { window: 2, countPad: true, border: 'wrap' }),
          'invalid_argument: options.window is 2.5': () => gpu.pool('max', x, { window: 2.5 }),
          'invalid_argument: options.windw is not one of window,': () =>
            gpu.pool('max', x, { windw: 2 }),
          'spec.layuot is not one of': () =>
            gpu.upload(new Float32Array(8), { shape: [2, 2, 2], layuot: 'chw' }),
          'spec.dtpye is not one of': () => gpu.allocate({ shape: [2], dtpye: 'u8' }),
          'pad.mode is not one of': () => gpu.pool('max', x, { window: 2, pad: { mode: 'same' } }),
          'texture.name is not one of': () => gpu.borrow({ ...makeTexture(gl.R8, 1, 1), name: 1 }),
          "packing 'hw' has 1 part": () =>
            gpu.borrow({ ...makeTexture(gl.R8, 1, 1), spec: [1, 1], packing: 'hw' }),
          'bindings.ouput is not one of': () =>
            gpu.poolWith('max', { input: x, ouput: x }, { window: 1 }),
          'uniforms.valueBytes is not one of': () =>
            gpu.createProgram({
              outputs: [],
              uniforms: [{ type: 'int', valueBytes: 4 }],
              body: '',
            }),
          'options.wams is not one of': () => attach(gl, { wams: 'a' }),
          'no_driver: fragpool.wasm did not load from elsewhere.wasm': () =>
            attach(gl, { wasm: 'elsewhere.wasm' }),
          'invalid_argument: options.p is 0': () => gpu.pool('lp', x, { window: 2, p: 0 }),
          "invalid_argument: options.pad.mode is 'valid'": () =>
            gpu.pool('max', x, { window: 2, pad: 'valid' }),
          'invalid_argument: options is undefined': () => gpu.pool('max', x),
          "invalid_argument: reduction is 'mean'": () => gpu.pool('mean', x, { window: 2 }),
          'invalid_argument: x is 1,2: it must be a tensor': () =>
            gpu.pool('max', [1, 2], { window: 2 }),
          "invalid_argument: the type of data is 'Float64Array'": () =>
            gpu.upload(new Float64Array(2), [2]),
          'one that holds f32': () => gpu.refill(x, new Int32Array(8)),
          '12 bytes': () => gpu.upload(new Float32Array(3), [2, 2]),
          'invalid_argument: the picture has no pixels': () => gpu.uploadPicture(new Image()),
          'as the picture is': () =>
            gpu.refill(gpu.uploadPicture(new ImageData(2, 2)), new ImageData(3, 2)),
          'invalid_argument: the texture is deleted': () => gpu.borrow(deleted),
          "invalid_argument: quirks 'none'": () => attach(gl, { quirks: { none: true } }),
          'invalid_state: tensor was disposed': () => gpu.download(gone),
          'too_large: a 65x1 picture': () => other.uploadPicture(new ImageData(65, 1)),
          'out_of_memory: ': () => other.allocate([60, 60]),
          'wrong_backend: x belongs': () => other.pool('max', x, { window: 2 }),
          'unsupported: fragpool needs a WebGL 2': () =>
            attach(document.createElement('canvas').getContext('webgl')),
          'compile_failed: line 2': () =>
            gpu.runProgram({ outputs: [{ name: 'y' }], body: 'void kernel() {\n oops; }' }, [1]),
          'host_state: occlusion query': () => {
            gl.beginQuery(gl.ANY_SAMPLES_PASSED, gl.createQuery());
            return gpu.download(x).finally(() => gl.endQuery(gl.ANY_SAMPLES_PASSED));
          },
          'invalid_state: the backend was disposed': () => (other.dispose(), other.counters()),
        };
        const failures = [];
        for (const [expected, call] of Object.entries(calls))
          failures.push([expected, await failure(call)]);
        return { failures, after: await read(gpu.pool('max', x, { window: 2 })) };
      });
      assert.deepEqual(
        failures.filter(
          ([expected, got]) => !got.startsWith('FragpoolError') || !got.includes(expected),
        ),
        [],
      );
      assert.deepEqual(after, [7, 9]);
    });

    test('frees what is disposed, and a download outlives its tensor', async (t) => {
      const got = await run(t, async () => {
        const x = grid();
        const pool = gpu.createPool('max', { window: 2 }).reshape(x).setup({ input: x }).run();
        const kept = pool.output.share();
        [x, pool].forEach((it) => it[Symbol.dispose]());
        const download = read(kept);
        const { texture } = kept.storedTexture();
        kept.dispose();
        const values = await download;
        gpu.trim();
        const { bytesInUse, bytesPooled } = gpu.counters();
        return [values, bytesInUse, bytesPooled, gl.isTexture(texture)];
      });
      assert.deepEqual(got, [[7, 9], 0, 0, false]);
    });

    test('takes a frame from its planes through views and a warp to a buffer', async (t) => {
      const got = await run(t, async () => {
        const grey = Uint8Array.of(128);
        const image = { width: 2, height: 2, y: new Uint8Array(4), u: grey, v: grey };
        const frame = gpu.uploadYuv(image, { range: 'full' });
        gpu.refillYuv(frame, { ...image, y: Uint8Array.of(10, 20, 30, 40) });
        const view = frame.turn(90).mirror().channels([2, 0]).channelRange([1, 2]).inLayout('chw');
        const letterbox = { size: [2, 4], fit: 'contain', fill: 7, outDtype: 'f32' };
        const buffer = gl.createBuffer();
        gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
        gl.bufferData(gl.COPY_READ_BUFFER, new Float32Array(12).fill(-1), gl.DYNAMIC_COPY);
        gpu.downloadToBuffer(gpu.warp(view, letterbox), { buffer });
        gpu.downloadToBuffer(
          grid().crop([
            [0, 1],
            [1, 2],
          ]),
          { buffer, offset: 36 },
        );
        const held = new Float32Array(12);
        gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, held);

        const packed = gpu.yuv('yuyv', [gpu.upload(Uint8Array.of(16, 128, 235, 128), [1, 2, 2])]);
        const rects = gpu.upload(Float32Array.of(2, 1, 2, 2, Math.PI), [1, 5]);
        const pair = gpu.upload(Uint8Array.of(1, 2, 3), [1, 1, 3]);
        gpu.refill(pair.channelRange([1, 2]), Uint8Array.of(9));
        return {
          held: [...held],
          packed: await read(packed),
          turned: await read(gpu.warp(grid(), { size: 2, rects, nearest: true })),
          pair: await read(pair),
          right: gpu.warpMatrices(view, letterbox).matrix[0],
        };
      });
      assert.deepEqual(got, {
        held: [7, 10, 30, 7, 7, 20, 40, 7, -1, 7, -1, -1],
        packed: [0, 0, 0, 255, 255, 255],
        turned: [4, 3, 3, 7],
        pair: [1, 9, 3],
        right: 4,
      });
    });

    test('weighs taps, and takes new weights', async (t) => {
      const got = await run(t, async () => {
        const x = grid();
        const options = {
          window: [2, 3],
          stride: 1,
          taps: [
            [1, 1],
            [-1, 0, 1],
          ],
        };
        const edges = gpu.createPool('sum', options).reshape(x).setup({ input: x });
        const first = await read(edges.run().output);
        return [first, await read(edges.set('taps', [0, 2, 1, 0, 0]).run().output)];
      });
      assert.deepEqual(got, [
        [1, 1],
        [10, 6],
      ]);
    });

    test('gives summaries, histograms, positions and detections', async (t) => {
      const got = await run(t, async () => {
        const x = grid();
        const list = gpu.reshape(x, { shape: [1, 2, 4], layout: 'nwc' });
        const results = [
          gpu.summary(x, { of: ['min', 'max', 'sum'], global: true }),
          gpu.histogram(x, { bins: 2, range: [0, 10], global: true, skip: 9 }),
          gpu.locate(x, { threshold: 6 }),
          gpu.detect(list, list, { top: 3, iou: 0 }).indices,
        ];
        return Promise.all(results.map((y) => read(y)));
      });
      assert.deepEqual(got, [
        [1, 9, 34],
        [5, 2],
        [2, 2, 0.5, 1, 0, 4, 2],
        [1, 0, -1],
      ]);
    });

    test('converts, gathers and joins, and blends what a detection carries', async (t) => {
      const got = await run(t, async () => {
        const table = gpu.upload(Float32Array.of(10, 20), [2]);
        const codes = gpu.convert(table, { scale: 0.1, outDtype: 'u8' });
        const list = (numbers, channels) =>
          gpu.upload(Float32Array.from(numbers), { shape: [1, 2, channels], layout: 'nwc' });
        const boxes = list([0, 0, 8, 8, 0, 0, 12, 8], 4);
        const options = { top: 1, threshold: 0, extras: list([4, 8], 1), blend: true };
        const row = gpu.upload(Uint8Array.of(0, 80, 160, 240), [1, 4]);
        const results = [
          gpu.gather(table, codes, { fill: -1 }),
          gpu.concat([table, table], { axis: 0 }),
          gpu.detect(boxes, list([1, 1], 1), options).values,
          gpu.detect(boxes, list([1, 2, 0, 0], 2), { top: 3, everyClass: true }).indices,
          gpu.warp(row, { size: [2, 2], fit: 'letterbox', fill: 9, antialias: 'linear' }),
        ];
        return Promise.all(results.map((y) => read(y)));
      });
      assert.deepEqual(got, [
        [20, -1],
        [10, 20, 10, 20],
        [0, 0, 10, 8, 1, 0, 6],
        [0, 0, -1],
        [57, 183, 9, 9],
      ]);
    });

    test('writes a frame as YUV', async (t) => {
      const got = await run(t, async () => {
        const red = gpu.upload(Uint8Array.of(255, 0, 0, 255, 0, 0), [1, 2, 3]);
        const planes = [
          [1, 2, 1],
          [1, 1, 2],
        ].map((shape) => gpu.allocate({ shape, dtype: 'u8' }));
        const recorder = gpu.record();
        const op = recorder.finish({ outputs: { frame: gpu.convert(red) } });
        op.runOn({ frame: gpu.yuv('nv12', planes) });
        return Promise.all(planes.map((plane) => read(plane)));
      });
      assert.deepEqual(got, [
        [81, 81],
        [90, 240],
      ]);
    });

    test('runs a pipeline on each frame in one call, and knows its names', async (t) => {
      const got = await run(t, async () => {
        const frame = gpu.allocate([1, 3]);
        const recorder = gpu.record();
        const sums = gpu.pool('sum', frame, filter([1, 3], { border: 'edge' }));
        const op = recorder.finish({ inputs: { frame }, outputs: { sums } });
        return [
          await read(
            op.runOn({ frame: gpu.upload(Float32Array.of(1, 2, 4), [1, 3]) }).named('sums'),
          ),
          [op.explain(), op.explainGlsl()].map((text) => text.includes('#version')),
          String(await failure(() => op.named('sum'))).includes("'frame', 'sums'"),
          String(await failure(() => filter(3, { stride: 2 }))).includes('stride is 2'),
        ];
      });
      assert.deepEqual(got, [[4, 7, 10], [false, true], true, true]);
    });

    test('awaits an operator that compiles in the background, and tunes it', async (t) => {
      const { values, timed, again, refusal } = await run(t, async () => {
        const quick = await attach(gl, { compileInBackground: true });
        const x = grid(quick);
        const pool = quick.createPool('max', { window: 2 }).reshape(x).setup({ input: x });
        const passesOfTuning = () => {
          const before = quick.counters().passes;
          pool.tune(5000);
          return quick.counters().passes - before;
        };
        await pool.ready();
        const [timed, again] = [passesOfTuning(), passesOfTuning()];
        const refusal = await failure(() => pool.tune(NaN));
        return { values: await read(pool.run().output, quick), timed, again, refusal };
      });
      assert.deepEqual(values, [7, 9]);
      assert.ok(timed > 2);
      assert.equal(again, 0);
      assert.match(refusal, /milliseconds/);
    });

    test('reports a lost context, and a new backend works after the restore', async (t) => {
      const { failures, values } = await run(t, async () => {
        const event = (name) =>
          new Promise((resolve) =>
            gl.canvas.addEventListener(name, (e) => (e.preventDefault(), setTimeout(resolve))),
          );
        const control = gl.getExtension('WEBGL_lose_context');
        const x = grid();
        const pool = gpu.createPool('max', { window: 2 }).reshape(x).setup({ input: x });
        const inFlight = read(x);
        const lost = event('webglcontextlost');
        control.loseContext();
        const calls = [
          () => pool.run(),
          () => grid(),
          () => read(x),
          () => gpu.uploadPicture(new ImageData(1, 1)),
        ];
        const failures = await Promise.all(
          [() => inFlight, ...calls, () => attach(gl)].map(failure),
        );
        await lost;
        const restored = event('webglcontextrestored');
        control.restoreContext();
        await restored;
        failures.push(...(await Promise.all(calls.map(failure))));
        const next = await attach(gl);
        const y = next.pool('max', grid(next), { window: 2 });
        [pool, x, gpu].forEach((it) => it.dispose());
        return { failures, values: await read(y, next) };
      });
      assert.deepEqual(
        failures.filter((it) => !it.includes('context_lost: the GL context was lost')),
        [],
      );
      assert.deepEqual(values, [7, 9]);
    });
  });
}
