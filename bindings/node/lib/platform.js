"use strict";

/**
 * The napi name of this platform, such as `linux-x64-gnu`.
 * @returns {string}
 */
function platformName() {
  const name = `${process.platform}-${process.arch}`;
  if (process.platform === "win32") return `${name}-msvc`;
  if (process.platform !== "linux") return name;
  return `${name}-${usesMusl() ? "musl" : "gnu"}`;
}

/** Looks at the loader that runs Node, since `process.report` takes milliseconds. */
function usesMusl() {
  try {
    return require("node:fs").readFileSync("/proc/self/maps", "latin1").includes("/ld-musl-");
  } catch {
    const report = /** @type {{header: object}} */ (process.report.getReport());
    return !("glibcVersionRuntime" in report.header);
  }
}

module.exports = { platformName };
