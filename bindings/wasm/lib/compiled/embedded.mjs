// The module is in the script, since no way to read a file beside it works everywhere.

import gzipped from "reviewproof-gzipped";

const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));

export default await WebAssembly.compile(await new Response(stream).arrayBuffer());
