import { failure } from "../../../node/lib/error.js";

export default (() => {
  throw failure(
    "unsupported-platform",
    "this install of reviewproof has no WebAssembly module, since Rust lacked its target",
    "run `rustup target add wasm32-unknown-unknown`, and install it again",
  );
})();
