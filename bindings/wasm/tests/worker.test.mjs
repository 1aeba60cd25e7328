import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { github } from "../../node/tests/forges/github.mjs";
import { finding, labels, pushes } from "../../node/tests/forges/pushes.mjs";
import { isWrite, serve, TOKEN } from "../../node/tests/forges/server.mjs";
import { serveExample } from "./support/workerd.mjs";

const SECRET = "secret-of-the-webhook";

async function setUp(t) {
  const { cwd, heads, findings } = pushes(t);
  const forge = await github(t, cwd);
  const model = await serve(t, () => ({ body: { response: JSON.stringify(model.says) } }));
  const variables = {
    GITHUB_API: forge.target.api_url,
    GITHUB_TOKEN: TOKEN,
    WEBHOOK_SECRET: SECRET,
    MODEL: "any",
  };
  const url = await serveExample(t, { forge, model, variables });

  async function deliver(sha, { secret = SECRET, action = "synchronize", count = 3 } = {}) {
    const body = JSON.stringify({
      action,
      repository: { full_name: "example/shop" },
      pull_request: { number: 7, head: { sha }, changed_files: count },
    });
    const digits = secret && createHmac("sha256", secret).update(body).digest("hex");
    const headers = digits ? { "x-hub-signature-256": `sha256=${digits}` } : {};
    return (await fetch(url, { method: "POST", headers, body })).status;
  }
  const inline = (threads = forge.shown().inline) => labels(threads.map(({ body }) => body));
  return { forge, model, heads, findings, deliver, inline };
}

test("the example reviews two pushes in workerd, and posts each true finding once", async (t) => {
  const { forge, model, heads, findings, deliver, inline } = await setUp(t);
  // Only the file's content tells this from a true finding.
  const untouched = finding("untouched", "src/cart.js", "cart_20();");
  const first = ["context", "deleted", "mended", "range", "renamed"];

  forge.push(heads[0]);
  model.says = [...findings[0], untouched];
  assert.equal(await deliver(heads[0], { action: "opened" }), 202);
  assert.deepEqual(inline(), first);
  assert.match(model.requests[0].body.messages[0].content, /\+10\| query\(name\);/);
  const posted = JSON.stringify(forge.shown());
  assert.match(posted, /nowhere in `src\/cart.js`/);

  forge.push(heads[1]);
  model.says = findings[1];
  assert.equal(await deliver(heads[1]), 202);
  assert.deepEqual(inline(), [...first, "top"]);
  assert.deepEqual(inline(forge.shown().inline.filter((it) => it.resolved)), ["mended"]);
});

test("it writes nothing for a bad signature, another event, a stale head or a part of the files", async (t) => {
  const { forge, model, heads, findings, deliver } = await setUp(t);
  forge.push(heads[1]);
  model.says = findings[1];

  assert.equal(await deliver(heads[1], { secret: "guessed" }), 401);
  assert.equal(await deliver(heads[1], { secret: null }), 401);
  assert.equal(await deliver(heads[1], { action: "closed" }), 200);
  assert.deepEqual(forge.requests, []);

  await deliver(heads[0]);
  assert.equal(await deliver(heads[1], { count: 4 }), 500);
  assert.deepEqual([forge.requests.filter(isWrite), model.requests], [[], []]);
});
