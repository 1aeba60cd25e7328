#!/usr/bin/env node
"use strict";

// The addon writes to the file descriptors itself, so Node holds no output that exiting could lose.
try {
  process.exitCode = require("../lib/addon.js").addon.main(process.argv.slice(2));
} catch (error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  console.error(`error[${code}]: ${message}`);
  process.exitCode = 2;
}
