"use strict";

const { resolve } = require("node:path");
const { argument } = require("./convert.js");
const { pathOf } = require("./runtime.js");

/**
 * The absolute path of a folder, fixed now so that a later `chdir` cannot move a running call.
 * @param {unknown} folder
 * @returns {string}
 */
function folderPath(folder = ".") {
  return argument("the folder", "pass a path or a `file:` URL", () =>
    resolve(folder instanceof URL ? pathOf(folder) : /** @type {string} */ (folder)),
  );
}

module.exports = { folderPath };
