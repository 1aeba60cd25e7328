// What `scripts/build.mjs` supplies.

declare const PACKAGE_VERSION: string;

/** One of the files in `compiled/`. */
declare module "reviewproof-compiled" {
  const compiled: WebAssembly.Module;
  export default compiled;
}

declare module "reviewproof-gzipped" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}
