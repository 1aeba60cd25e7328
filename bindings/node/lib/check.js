"use strict";

// `check` with callbacks, which answer what `check-next` asks.

const { questionAnswerer } = require("./callbacks.js");
const { exchange, frozen } = require("./exchange.js");

/** @import * as api from "../index.js" */

/**
 * @param {api.Repository} repository
 * @param {api.JudgedCheckRequest} request
 * @returns {Promise<api.Report<api.CheckResult>>}
 */
async function checkWithCallbacks(repository, request) {
  /** @param {object} plain */
  const once = (plain) =>
    /** @type {Promise<api.Report<api.CheckResult>>} */ (repository.call("check", plain));
  if (typeof request !== "object" || request === null) return once(request);

  const { plain, offered, answer } = questionAnswerer(request);
  if (!offered.read_file && !offered.judge) return once(plain);
  const fixed = { check: frozen(plain), ...offered };
  return exchange((replies) => repository.checkNext({ ...fixed, replies }), { requests: answer });
}

module.exports = { checkWithCallbacks };
