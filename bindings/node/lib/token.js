"use strict";

// Keeps a token out of every text.

const { failure } = require("./error.js");

/** `fetch` would quote anything else in its error, and a shorter one could not be masked. */
const TOKEN = /^[!-~]{8,}$/;

/** @param {unknown} given */
function checkedToken(given) {
  const token = typeof given === "string" ? given.trim() : given;
  if (token === undefined || token === "") {
    throw failure("missing-argument", "there is no token", "give one that the forge has issued");
  }
  if (typeof token !== "string" || !TOKEN.test(token)) {
    const help = "give at least 8 ASCII characters, with no space or line break among them";
    throw failure("invalid-argument", "the token is malformed", help);
  }
  return token;
}

/**
 * @param {string} text
 * @param {string} token
 */
function masked(text, token) {
  return TOKEN.test(token) ? text.replaceAll(token, "***") : text;
}

module.exports = { checkedToken, masked };
