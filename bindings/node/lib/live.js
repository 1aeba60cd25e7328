"use strict";

// `publish` and `review`, which drive their exchanges with the caller's functions and a sender.

const { promptAnswerer, questionAnswerer } = require("./callbacks.js");
const { checkedOptions, checkedRequest } = require("./convert.js");
const { exchange, frozen } = require("./exchange.js");
const { Repository } = require("./repository.js");
const { sendInOrder } = require("./sender.js");
const { checkedToken, masked } = require("./token.js");

/** @import * as api from "../index.js" */

/** @param {api.Options} [options] */
const open = (options) => new Repository(checkedOptions(options, ["cwd"]).cwd);

/**
 * @param {api.PublishRequest} request
 * @param {api.Options} [options]
 * @returns {Promise<api.Report<api.Publication>>}
 */
async function publish(request, options) {
  const {
    token: given,
    check,
    read_file,
    judge,
    judge_timeout_ms,
    ...target
  } = checkedRequest(request);
  const token = checkedToken(given);
  const { plain, offered, answer } = questionAnswerer({
    read_file,
    judge,
    judge_timeout_ms,
    ...check,
  });
  const [fixed, repository] = [frozen({ ...target, ...offered, check: plain }), open(options)];

  return exchange((replies) => repository.publishNext({ ...fixed, replies }), {
    requests: (/** @type {api.HttpRequest[]} */ requests) => sendInOrder(requests, token),
    questions: answer,
  });
}

/**
 * @param {api.ReviewRequest} request
 * @param {api.Options} [options]
 * @returns {Promise<api.Report<api.ReviewOutcome>>}
 */
async function review(request, options) {
  const prompts = promptAnswerer(checkedRequest(request));
  const { plain, offered, answer } = questionAnswerer(prompts.plain);
  const { token: given, ...target } = plain.publish ?? { token: undefined };
  const token = plain.publish ? checkedToken(given) : "";
  const fixed = frozen({ ...plain, ...offered, publish: plain.publish && target });
  const repository = open(options);

  return exchange((replies) => repository.reviewNext({ ...fixed, replies }), {
    prompts: (/** @type {api.ModelPrompt[]} */ asked) =>
      prompts.answer(asked.map((it) => ({ ...it, prompt: masked(it.prompt, token) }))),
    requests: (/** @type {api.HttpRequest[]} */ requests) => sendInOrder(requests, token),
    questions: answer,
  });
}

module.exports = { publish, review };
