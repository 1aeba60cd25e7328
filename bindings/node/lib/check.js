"use strict";

// `check` with callbacks, which answer what `check-next` asks.

const { questionAnswerer } = require("./callbacks.js");
const { exchange, frozen } = require("./exchange.js");

/** @import * as api from "../index.js" */
/** @import { Core } from "./exchange.js" */

/**
 * @param {Core} core
 * @param {api.JudgedCheckRequest} request
 * @returns {Promise<api.Report<api.CheckResult>>}
 */
async function checkWithCallbacks(core, request) {
  /** @param {object} plain */
  const once = (plain) =>
    /** @type {Promise<api.Report<api.CheckResult>>} */ (core.call("check", plain));
  if (typeof request !== "object" || request === null) return once(request);

  const { plain, offered, answer } = questionAnswerer(request);
  if (!offered.read_file && !offered.judge) return once(plain);
  const fixed = { check: frozen(plain), ...offered };
  return exchange((replies) => core.checkNext({ ...fixed, replies }), { requests: answer });
}

module.exports = { checkWithCallbacks };
