// The example, bundled as Wrangler would, in a real workerd that reaches only the two stand-ins.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { folder, write } from "../../../node/tests/scratch.mjs";
import { WORKERD } from "../tools/workerd.mjs";

const external = (name, { origin }) =>
  `(name = "${name}", external = (address = "${new URL(origin).host}", http = ()))`;

/** Serves it until the test ends, and gives its URL. */
export async function serveExample(t, { forge, model, variables }) {
  const cwd = folder(t);
  await build({
    entryPoints: [fileURLToPath(new URL("platform.mjs", import.meta.url))],
    outfile: `${cwd}/main.mjs`,
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    loader: { ".wasm": "copy" },
    assetNames: "[name]",
  });
  const texts = Object.entries(variables).map(([name, it]) => `(name = "${name}", text = "${it}")`);
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          compatibilityDate = "2026-01-01",
          compatibilityFlags = ["no_nodejs_compat", "no_nodejs_compat_v2"],
          modules = [
            (name = "main.mjs", esModule = embed "main.mjs"),
            (name = "reviewproof.wasm", wasm = embed "reviewproof.wasm"),
          ],
          bindings = [(name = "MODELS", service = "model"), ${texts}],
          globalOutbound = "forge",
        )),
        ${external("forge", forge)},
        ${external("model", model)},
        (name = "internet", network = (allow = [])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`;
  const args = ["serve", write(cwd, "config.capnp", config), "--control-fd=3"];
  const server = spawn(WORKERD, args, { stdio: ["ignore", "inherit", "inherit", "pipe"] });
  const closed = once(server, "close");
  t.after(() => {
    server.kill("SIGKILL");
    return closed;
  });
  for await (const line of createInterface(server.stdio[3])) {
    const { event, port } = JSON.parse(line);
    if (event === "listen") return `http://127.0.0.1:${port}`;
  }
  throw new Error("workerd did not start");
}
