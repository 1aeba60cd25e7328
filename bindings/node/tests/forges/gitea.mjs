// A real Gitea on loopback, with the accounts `author`, `bot` and `maintainer`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { write } from "../scratch.mjs";

const PASSWORD = "password-for-one-test";

export const GITEA = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "gitea"))
  .find(existsSync);

/** Calls `probe` until it gives something. */
export async function until(what, probe) {
  for (const end = Date.now() + 90_000; Date.now() < end; await sleep(200)) {
    const value = await probe();
    if (value) return value;
  }
  assert.fail(`timed out waiting for ${what}`);
}

/** It is below those that the system hands out, so no other test takes it before Gitea does. */
async function freePort() {
  for (let port = 20_000 + (process.pid % 10_000); ; port += 1) {
    const server = createServer().listen(port, "127.0.0.1");
    const isFree = await once(server, "listening").catch(() => false);
    if (isFree) return once(server.close(), "close").then(() => port);
  }
}

/** Gitea refuses to run as root. */
function runner() {
  const name = process.getuid() === 0 ? "nobody" : userInfo().username;
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, name])));
  return { name, uid, gid };
}

const settings = (user, port) => `RUN_USER = ${user}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
`;

/** Its pages hold two items, so that every list has several. */
export async function gitea(t) {
  const [home, port] = [mkdtempSync(join(tmpdir(), "gitea-")), await freePort()];
  const { name, uid, gid } = runner();
  const [program, config] = [join(home, "gitea"), write(home, "app.ini", settings(name, port))];
  // Where it is installed may be closed to that user.
  copyFileSync(GITEA, program);
  for (const path of [home, config]) chownSync(path, uid, gid);
  const env = { PATH: process.env.PATH, HOME: home, USER: name, GITEA_WORK_DIR: home };
  const options = { cwd: home, env, uid, gid };
  let server;
  t.after(async () => {
    if (server?.kill("SIGKILL")) await once(server, "exit");
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  const run = (line) => execFileSync(program, ["--config", config, ...line.split(" ")], options);
  run("migrate");
  for (const user of ["author", "bot", "maintainer"]) {
    const identity = `--username ${user} --password ${PASSWORD} --email ${user}@example.com`;
    run(`admin user create ${identity} --must-change-password=false`);
  }
  server = spawn(program, ["--config", config, "web"], { ...options, stdio: "ignore" });
  const origin = `http://127.0.0.1:${port}`;
  const api = `${origin}/api/v1`;
  await until("Gitea", () =>
    fetch(`${api}/version`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );

  async function call(user, method, path, body) {
    const authorization = `Basic ${btoa(`${user}:${PASSWORD}`)}`;
    const headers = { authorization, "content-type": "application/json" };
    const response = await fetch(api + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert(response.ok, `${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }
  /** Sends a form of the web pages, which can do what the API cannot. */
  async function submit(user, path, fields) {
    const cookies = new Map();
    async function visit(path, form) {
      const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
      const body = form && new URLSearchParams({ ...form, _csrf: cookies.get("_csrf") });
      const method = form ? "POST" : "GET";
      const response = await fetch(origin + path, {
        method,
        body,
        headers: { cookie },
        redirect: "manual",
      });
      for (const it of response.headers.getSetCookie()) cookies.set(...it.split(";")[0].split("="));
      assert(response.status < 400, `${path}: ${response.status}`);
    }
    await visit("/user/login");
    await visit("/user/login", { user_name: user, password: PASSWORD });
    await visit("/user/settings");
    await visit(path, fields);
  }
  const token = async (name, scopes) =>
    (await call("bot", "POST", "/users/bot/tokens", { name, scopes })).sha1;
  return {
    api,
    call,
    submit,
    token,
    remoteOf: (user, repository) =>
      `http://${user}:${PASSWORD}@127.0.0.1:${port}/${repository}.git`,
  };
}
