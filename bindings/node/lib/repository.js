"use strict";

const { Operations } = require("../generated/operations.js");
const { addon } = require("./addon.js");
const { checkWithCallbacks } = require("./check.js");
const { checkedOptions, checkedReport, requestJson } = require("./convert.js");
const { ReviewproofError, guarded, rethrowAsInternal } = require("./error.js");
const { folderPath } = require("./folder.js");
const { publishWith, reviewWith } = require("./live.js");

/** @import * as api from "../index.js" */

const FOR_ONE_CALL = Symbol("for one call");

/**
 * Every operation passes through here, the free functions too. So one that needs something that only
 * JavaScript can do, such as a callback, overrides its generated method in this class.
 * @implements {api.Repository}
 */
class Repository extends Operations {
  /** @type {import("./addon.js").Handle | string} */
  #target;

  /**
   * @param {api.Folder} [folder]
   * @param {symbol} [lifetime]
   */
  constructor(folder, lifetime) {
    super();
    const path = folderPath(folder);
    this.#target = lifetime === FOR_ONE_CALL ? path : open(path);
  }

  /**
   * @param {string} operation
   * @param {object} [request]
   */
  async call(operation, request) {
    const json = requestJson(request);
    const running = guarded(() => addon.call(this.#target, String(operation), json));
    return checkedReport(await running.catch(rethrowAsInternal));
  }

  /**
   * @param {string} operation
   * @param {object} [request]
   */
  callSync(operation, request) {
    const json = requestJson(request);
    return checkedReport(guarded(() => addon.callSync(this.#target, String(operation), json)));
  }

  /**
   * @override
   * @param {api.JudgedCheckRequest} request
   */
  async check(request) {
    return checkWithCallbacks(this, request);
  }
}

/** @param {string} folder */
function open(folder) {
  const handle = guarded(() => addon.open(folder));
  if (typeof handle === "string") throw new ReviewproofError(JSON.parse(handle).diagnostics);
  return handle;
}

/**
 * The repository of a free function, which keeps nothing after the call.
 * @param {api.Options} [options]
 */
function once(options) {
  return new Repository(checkedOptions(options, ["cwd"]).cwd, FOR_ONE_CALL);
}

/**
 * The repository of an exchange, whose steps share its diffs.
 * @param {api.Options} [options]
 */
function forExchange(options) {
  return new Repository(checkedOptions(options, ["cwd"]).cwd);
}

/** @type {typeof api.publish} */
const publish = async (request, options) => publishWith(forExchange(options), request);

/** @type {typeof api.review} */
const review = async (request, options) => reviewWith(forExchange(options), request);

module.exports = { Repository, once, publish, review };
