"use strict";

// Sends what an exchange asks for. The token never reaches the core.

const { requireFunction } = require("./callbacks.js");
const { masked } = require("./token.js");

/** @import * as api from "../index.js" */

const REPLY_TIMEOUT_MS = 2 * 60 * 1000;

/**
 * Sends in order, and stops after a reply that is no success, since that changes what is due.
 * @param {string} token
 * @param {api.Fetch} [fetch]
 */
function sender(token, fetch = globalThis.fetch) {
  requireFunction("fetch", fetch);
  return async (/** @type {api.HttpRequest[]} */ requests) => {
    const replies = [];
    for (const due of requests) {
      const reply = await send(due, token, fetch);
      replies.push({ step: due.step, ...reply });
      if (reply.status === null || reply.status >= 300) break;
    }
    return replies;
  };
}

/**
 * The token is masked both ways, since a reviewer can quote it and a server can echo it.
 * @param {api.HttpRequest} request
 * @param {string} token
 * @param {api.Fetch} fetch
 */
async function send({ method, url, headers, body, wait_ms }, token, fetch) {
  /** @param {string} text */
  const mask = (text) => masked(text, token);
  if (wait_ms > 0) await new Promise((resume) => setTimeout(resume, wait_ms));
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
    // Node's `fetch` says only that it failed, and keeps the reason in `cause`.
    const { cause = error } = Object(error);
    const { message, code } = Object(cause);
    return { status: null, body: mask(String(message || code || cause)) };
  }
}

module.exports = { sender };
