// What Emscripten makes of the C API.

export interface Wasm {
  [name: `_fragpool_${string}`]: (...parameters: number[]) => number;
  _calloc(count: number, size: number): number;
  _free(address: number): void;
  HEAPU8: Uint8Array<ArrayBuffer>;
  UTF8ToString(address: number): string;
  stringToNewUTF8(text: string): number;
  GL: Record<Table, (object | null | undefined)[]> & {
    getNewId(table: unknown[]): number;
    registerContext(gl: WebGL2RenderingContext, attributes: { majorVersion: 2 }): number;
    makeContextCurrent(handle: number): boolean;
  };
  host?: unknown;
}

/** Emscripten's lists of objects, where a GL name is an index. */
export type Table =
  'buffers' | 'framebuffers' | 'programs' | 'queries' | 'samplers' | 'textures' | 'vaos';

export default function instantiate(hooks: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance) => void,
  ): void;
}): Promise<Wasm>;
