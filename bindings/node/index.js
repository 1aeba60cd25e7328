"use strict";

const { addon } = require("./lib/addon.js");
const { ReviewproofError } = require("./lib/error.js");
const { Repository, publish, review } = require("./lib/repository.js");
const { run, runSync } = require("./lib/run.js");

const version = addon.VERSION;

// `import` finds the names by reading this literal, so it holds only plain names and one spread.
module.exports = {
  Repository,
  ReviewproofError,
  publish,
  review,
  run,
  runSync,
  version,
  ...require("./generated/functions.js"),
};
