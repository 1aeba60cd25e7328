"use strict";

// Sends what an exchange asks for. The token stays on this side of the addon.

const { setTimeout: sleep } = require("node:timers/promises");
const { masked } = require("./token.js");

/** @import * as api from "../index.js" */

const REPLY_TIMEOUT_MS = 2 * 60 * 1000;

/**
 * Stops after a reply that is no success, since that changes what is due.
 * @param {api.HttpRequest[]} requests
 * @param {string} token
 */
async function sendInOrder(requests, token) {
  const replies = [];
  for (const due of requests) {
    const reply = await send(due, token);
    replies.push({ step: due.step, ...reply });
    if (reply.status === null || reply.status >= 300) break;
  }
  return replies;
}

/**
 * The token is masked both ways, since a reviewer can quote it and a server can echo it.
 * @param {api.HttpRequest} request
 * @param {string} token
 */
async function send({ method, url, headers, body, wait_ms }, token) {
  /** @param {string} text */
  const mask = (text) => masked(text, token);
  if (wait_ms > 0) await sleep(wait_ms);
  try {
    const response = await fetch(url, {
      method,
      headers: { ...headers, authorization: `Bearer ${token}` },
      body: body === null ? null : mask(body),
      redirect: "manual",
      signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
    });
    return {
      status: response.status,
      headers: Object.fromEntries([...response.headers].map(([name, it]) => [name, mask(it)])),
      body: mask(await response.text()),
    };
  } catch (error) {
    // `fetch` says only that it failed, and keeps the reason in `cause`.
    const { cause = error } = /** @type {Error} */ (error);
    const { message, code } = /** @type {NodeJS.ErrnoException} */ (cause);
    return { status: null, body: mask(message || String(code)) };
  }
}

module.exports = { sendInOrder };
