import { FragpoolError, refuse } from './error.js';
import instantiate, { type Wasm } from './fragpool.js';

/** Bundlers know this spelling. Vite's dev server moves only the script, and the file stays behind. */
function ownAddress(): string {
  return new URL('fragpool.wasm', import.meta.url).href.replace('/.vite/deps/', '/fragpool/');
}

/** By address. A download that fails or hangs is not kept, so the next `attach` tries again. */
const compiled = new Map<string, WebAssembly.Module>();

async function compile(address: string | URL): Promise<WebAssembly.Module> {
  let module = compiled.get(String(address));
  if (!module) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    module = await WebAssembly.compile(await response.arrayBuffer());
    compiled.set(String(address), module);
  }
  return module;
}

function instanceOf(module: WebAssembly.Module): Promise<Wasm> {
  return new Promise((resolve, reject) => {
    instantiate({
      instantiateWasm: (imports, done) =>
        void WebAssembly.instantiate(module, imports).then(done).catch(reject),
    }).then(resolve, reject);
  });
}

/** @internal */
export async function load(source: unknown = ownAddress()): Promise<Wasm> {
  const isAddress = typeof source === 'string' || source instanceof URL;
  if (!isAddress && !(source instanceof WebAssembly.Module)) {
    refuse('options.wasm', source, 'an address or a WebAssembly.Module');
  }
  try {
    return await instanceOf(isAddress ? await compile(source) : source);
  } catch (error) {
    throw new FragpoolError(
      'no_driver',
      `fragpool.wasm did not load from ${isAddress ? String(source) : 'the given module'} ` +
        `(${(error as Error).message}): serve this package's file, and give attach its address as options.wasm`,
    );
  }
}
