"use strict";

// `publish` and `review`, which drive their exchanges with the caller's functions and a sender.

const { promptAnswerer, questionAnswerer } = require("./callbacks.js");
const { checkedRequest } = require("./convert.js");
const { exchange, frozen } = require("./exchange.js");
const { sender } = require("./sender.js");
const { checkedToken, masked } = require("./token.js");

/** @import * as api from "../index.js" */
/** @import { Core } from "./exchange.js" */

/**
 * @param {Core} core
 * @param {api.PublishRequest} request
 * @returns {Promise<api.Report<api.Publication>>}
 */
async function publishWith(core, request) {
  const { token, fetch, check, read_file, judge, judge_timeout_ms, ...target } =
    checkedRequest(request);
  const requests = sender(checkedToken(token), fetch);
  const { plain, offered, answer } = questionAnswerer({
    read_file,
    judge,
    judge_timeout_ms,
    ...check,
  });
  const fixed = frozen({ ...target, ...offered, check: plain });

  return exchange((replies) => core.publishNext({ ...fixed, replies }), {
    requests,
    questions: answer,
  });
}

/**
 * @param {Core} core
 * @param {api.ReviewRequest} request
 * @returns {Promise<api.Report<api.ReviewOutcome>>}
 */
async function reviewWith(core, request) {
  const { fetch, ...rest } = checkedRequest(request);
  const prompts = promptAnswerer(rest);
  const { plain, offered, answer } = questionAnswerer(prompts.plain);
  const { token: given, ...target } = plain.publish ?? { token: undefined };
  const token = plain.publish ? checkedToken(given) : "";
  const fixed = frozen({ ...plain, ...offered, publish: plain.publish && target });

  return exchange((replies) => core.reviewNext({ ...fixed, replies }), {
    prompts: (/** @type {api.ModelPrompt[]} */ asked) =>
      prompts.answer(asked.map((it) => ({ ...it, prompt: masked(it.prompt, token) }))),
    requests: sender(token, fetch),
    questions: answer,
  });
}

module.exports = { publishWith, reviewWith };
