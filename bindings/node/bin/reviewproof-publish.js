#!/usr/bin/env node
"use strict";

// npm's name for `reviewproof publish`.
process.argv.splice(2, 0, "publish");
require("./reviewproof.js");
