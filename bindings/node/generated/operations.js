// Written by `cargo xtask codegen`. Do not edit.

"use strict";

exports.Operations = class Operations {
  diff(request) { return this.call("diff", request); }
  diffSync(request) { return this.callSync("diff", request); }
  schema(request) { return this.call("schema", request); }
  schemaSync(request) { return this.callSync("schema", request); }
  explain(request) { return this.call("explain", request); }
  explainSync(request) { return this.callSync("explain", request); }
};
