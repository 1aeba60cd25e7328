// Written by `cargo xtask codegen`. Do not edit.

"use strict";

const { once } = require("../lib/repository.js");

exports.diff = async (request, options) => once(options).diff(request);
exports.diffSync = (request, options) => once(options).diffSync(request);
exports.schema = async (request, options) => once(options).schema(request);
exports.schemaSync = (request, options) => once(options).schemaSync(request);
exports.explain = async (request, options) => once(options).explain(request);
exports.explainSync = (request, options) => once(options).explainSync(request);
