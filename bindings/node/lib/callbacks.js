"use strict";

// The caller's functions, which answer what an exchange asks.

const { failure } = require("./error.js");
const { describe } = require("./runtime.js");

/** @import * as api from "../index.js" */

/** Forges refuse many requests at once. */
const READS_AT_ONCE = 8;
const JUDGE_TIMEOUT_MS = 5 * 60 * 1000;
const MODEL_TIMEOUT_MS = 10 * 60 * 1000;
const PARTS_AT_ONCE = 4;
/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * Takes `read_file` and `judge` out of a request.
 * @template {Pick<api.JudgedCheckRequest, "read_file" | "judge" | "judge_timeout_ms">} T
 * @param {T} request
 */
function questionAnswerer({ read_file, judge, judge_timeout_ms = JUDGE_TIMEOUT_MS, ...plain }) {
  if (read_file !== undefined) requireFunction("read_file", read_file);
  if (judge !== undefined) {
    requireFunction("judge", judge);
    requirePositive("judge_timeout_ms", judge_timeout_ms, "a time");
  }
  /** @param {api.CheckQuestion} asked */
  const reply = async (asked) => ({
    step: asked.step,
    ...(asked.kind === "file"
      ? { body: asText(asked.path, await read_file?.(asked.path)) }
      : await replyInTime(
          (signal) => judge?.(asked.decisions, { signal, prompt: asked.prompt }),
          judge_timeout_ms,
        )),
  });
  return {
    plain,
    offered: { read_file: !!read_file, judge: !!judge },
    /** @param {api.CheckQuestion[]} questions */
    answer: (questions) => aFewAtOnce(questions, READS_AT_ONCE, reply),
  };
}

/**
 * Takes `model` out of a request.
 * @template {Pick<api.ReviewRequest, "model" | "jobs" | "model_timeout_ms">} T
 * @param {T} request
 */
function promptAnswerer({
  model,
  jobs = PARTS_AT_ONCE,
  model_timeout_ms = MODEL_TIMEOUT_MS,
  ...plain
}) {
  requireFunction("model", model);
  requirePositive("jobs", jobs, "a count");
  requirePositive("model_timeout_ms", model_timeout_ms, "a time");
  /** @param {api.ModelPrompt} asked */
  const reply = async ({ step, prompt, paths }) => ({
    step,
    ...(await replyInTime((signal) => model(prompt, { signal, paths }), model_timeout_ms)),
  });
  return {
    plain,
    /** @param {api.ModelPrompt[]} prompts */
    answer: (prompts) => aFewAtOnce(prompts, Math.min(Math.ceil(jobs), prompts.length), reply),
  };
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function requireFunction(name, value) {
  if (typeof value === "function") return;
  throw failure("invalid-argument", `\`${name}\` is not a function`, "pass one");
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} what
 */
function requirePositive(name, value, what) {
  if (typeof value === "number" && value > 0) return;
  throw failure("invalid-argument", `\`${name}\` is not ${what}`, "pass a number above 0");
}

/**
 * @template T
 * @param {T[]} questions
 * @param {number} count
 * @param {(question: T) => Promise<object>} answer
 */
async function aFewAtOnce(questions, count, answer) {
  /** @type {object[]} */
  const replies = [];
  const queue = questions.entries();
  const worker = async () => {
    for (const [index, question] of queue) replies[index] = await answer(question);
  };
  await Promise.all(Array.from({ length: count }, worker));
  return replies;
}

/**
 * @param {string} path
 * @param {unknown} content
 * @returns {string | null}
 */
function asText(path, content) {
  if (content === null || typeof content === "string") return content;
  if (content instanceof Uint8Array) {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(content);
  }
  const message = `\`read_file\` gave no content for ${JSON.stringify(path)}`;
  throw failure("invalid-argument", message, "return text, bytes, or null if there is no file");
}

/**
 * What a model or a judge says in time, or why it says nothing.
 * @param {(signal: AbortSignal) => unknown} ask
 * @param {number} timeout
 */
async function replyInTime(ask, timeout) {
  const controller = new AbortController();
  const { signal } = controller;
  const expiry = new Promise((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
  });
  const expire = () => controller.abort(new Error(`it took more than ${timeout} ms`));
  const timer = setTimeout(expire, Math.min(timeout, LONGEST_TIMEOUT_MS));
  try {
    const said = await Promise.race([expiry, ask(signal)]);
    // A model's text can be cut inside a character, and half of one would fail the whole call.
    return {
      body: (typeof said === "string" ? said : JSON.stringify(said ?? null)).toWellFormed(),
    };
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : describe(cause);
    return { body: null, error: reason.toWellFormed() };
  } finally {
    clearTimeout(timer);
  }
}

module.exports = { promptAnswerer, questionAnswerer, requireFunction };
