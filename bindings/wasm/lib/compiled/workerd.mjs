// A Worker may not compile bytes, so its bundler hands it the module.

export { default } from "./reviewproof.wasm";
