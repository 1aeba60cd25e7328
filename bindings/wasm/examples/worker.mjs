// A Cloudflare Worker that reviews each push to a pull request, with no checkout.
// GitHub gives a webhook ten seconds, so the review goes through a queue, which also retries it.

import { review } from "reviewproof/wasm";

/** @typedef {{ repository: string, pull: number, head: string, count: number }} Job */
/** @typedef {"GITHUB_API" | "GITHUB_TOKEN" | "WEBHOOK_SECRET" | "MODEL"} Variable */
/** @typedef {{ run(model: string, input: object): Promise<{ response: string | object }> }} Ai */
/** @typedef {Record<Variable, string> & { AI: Ai, JOBS: { send(job: Job): Promise<void> } }} Env */

export default {
  async fetch(/** @type {Request} */ request, /** @type {Env} */ env) {
    const [body, hmac] = [await request.arrayBuffer(), { name: "HMAC", hash: "SHA-256" }];
    const secret = new TextEncoder().encode(env.WEBHOOK_SECRET);
    const key = await crypto.subtle.importKey("raw", secret, hmac, false, ["verify"]);
    const digits = request.headers.get("x-hub-signature-256")?.slice("sha256=".length) ?? "";
    const signature = Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    const isSigned = await crypto.subtle.verify(hmac, key, signature, body);
    if (!isSigned) return new Response("Bad signature", { status: 401 });

    const { action, repository, pull_request: pull } = await new Response(body).json();
    if (!pull || !["opened", "reopened", "synchronize"].includes(action)) return new Response();
    const [head, count] = [pull.head.sha, pull.changed_files];
    await env.JOBS.send({ repository: repository.full_name, pull: pull.number, head, count });
    return new Response("Queued", { status: 202 });
  },

  async queue(/** @type {{ messages: { body: Job }[] }} */ batch, /** @type {Env} */ env) {
    for (const { body } of batch.messages) await reviewPush(body, env);
  },
};

async function reviewPush(/** @type {Job} */ job, /** @type {Env} */ env) {
  const [{ repository, pull, head }, api_url, token] = [job, env.GITHUB_API, env.GITHUB_TOKEN];
  const get = async (/** @type {string} */ path, accept = "application/vnd.github+json") => {
    const headers = { accept, authorization: `Bearer ${token}`, "user-agent": "review-worker" };
    const reply = await fetch(`${api_url}/repos/${repository}/${path}`, { headers });
    if (!reply.ok && reply.status !== 404) throw new Error(`${path}: ${reply.status}`);
    return reply.ok ? reply : null;
  };
  const diff = [];
  for (let page = 1; diff.length < job.count; page++) {
    const files = await (await get(`pulls/${pull}/files?per_page=100&page=${page}`))?.json();
    if (!files?.length) throw new Error("GitHub does not list every changed file");
    diff.push(...files);
  }
  const { diagnostics } = await review({
    diff,
    head,
    model: async (content) =>
      (await env.AI.run(env.MODEL, { messages: [{ role: "user", content }] })).response,
    async read_file(path) {
      const url = `contents/${encodeURIComponent(path)}?ref=${head}`;
      return (await get(url, "application/vnd.github.raw"))?.text() ?? null;
    },
    publish: { forge: "github", api_url, repository, pull, token },
  });
  for (const { code, message } of diagnostics) console.warn(code, message);
}
