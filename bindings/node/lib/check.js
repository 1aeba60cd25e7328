"use strict";

// `check` with callbacks, which answer what `check-next` asks.

const { inspect } = require("node:util");
const { requestJson } = require("./convert.js");
const { failure } = require("./error.js");
const { exchange } = require("./exchange.js");

/** @import * as api from "../index.js" */

/** Forges refuse many requests at once. */
const READS_AT_ONCE = 8;
const DEFAULT_TIMEOUT_MS = 5 * 60 * 1000;
/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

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

  const { read_file, judge, judge_timeout_ms: timeout = DEFAULT_TIMEOUT_MS, ...plain } = request;
  if (read_file === undefined && judge === undefined) return once(plain);
  for (const [name, callback] of Object.entries({ read_file, judge })) {
    if (callback !== undefined && typeof callback !== "function") {
      throw failure(
        "invalid-argument",
        `\`${name}\` is not a function`,
        "pass one, or leave it out",
      );
    }
  }
  if (judge && (typeof timeout !== "number" || !(timeout > 0))) {
    throw failure("invalid-argument", "`judge_timeout_ms` is not a time", "pass a number above 0");
  }

  // A copy, so that nothing the caller changes meanwhile reaches a later step.
  const fixed = { check: JSON.parse(requestJson(plain)), read_file: !!read_file, judge: !!judge };
  /** @param {api.CheckQuestion} asked */
  const reply = async (asked) => ({
    step: asked.step,
    ...(asked.kind === "file"
      ? { body: asText(asked.path, await read_file?.(asked.path)) }
      : await judgement((signal) => judge?.(asked.decisions, { signal }), timeout)),
  });
  return exchange(
    (replies) => repository.checkNext({ ...fixed, replies }),
    (questions) => aFewAtOnce(questions, reply),
  );
}

/**
 * @template T
 * @param {T[]} questions
 * @param {(question: T) => Promise<object>} answer
 */
async function aFewAtOnce(questions, answer) {
  /** @type {object[]} */
  const replies = [];
  const queue = questions.entries();
  const worker = async () => {
    for (const [index, question] of queue) replies[index] = await answer(question);
  };
  await Promise.all(Array.from({ length: READS_AT_ONCE }, worker));
  return replies;
}

/**
 * @param {string} path
 * @param {unknown} content
 * @returns {string | null}
 */
function asText(path, content) {
  if (content === null || typeof content === "string") return content;
  if (content instanceof Uint8Array) return Buffer.from(content).toString();
  const message = `\`read_file\` gave no content for ${JSON.stringify(path)}`;
  throw failure("invalid-argument", message, "return text, bytes, or null if there is no file");
}

/**
 * What the judge says in time, or why it says nothing.
 * @param {(signal: AbortSignal) => unknown} ask
 * @param {number} timeout
 */
async function judgement(ask, timeout) {
  const controller = new AbortController();
  const { signal } = controller;
  const expiry = new Promise((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
  });
  const expire = () => controller.abort(new Error(`it took more than ${timeout} ms`));
  const timer = setTimeout(expire, Math.min(timeout, LONGEST_TIMEOUT_MS));
  try {
    const said = await Promise.race([expiry, ask(signal)]);
    return { body: wellFormed(typeof said === "string" ? said : JSON.stringify(said ?? null)) };
  } catch (cause) {
    return {
      body: null,
      error: wellFormed(cause instanceof Error ? cause.message : inspect(cause)),
    };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A model's text can be cut inside a character, and half of one would fail the whole call.
 * @param {string} text
 */
function wellFormed(text) {
  return Buffer.from(text).toString();
}

module.exports = { checkWithCallbacks };
