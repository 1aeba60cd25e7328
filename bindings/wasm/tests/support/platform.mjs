// Runs inside workerd. It gives the example the queue and the model that Cloudflare would.

import worker from "../../examples/worker.mjs";

export default {
  async fetch(request, variables) {
    const messages = [];
    const run = async (model, input) => {
      const headers = { "content-type": "application/json" };
      const body = JSON.stringify({ model, ...input });
      return (
        await variables.MODELS.fetch("http://model/", { method: "POST", headers, body })
      ).json();
    };
    const env = { ...variables, JOBS: { send: (body) => messages.push({ body }) }, AI: { run } };
    const response = await worker.fetch(request, env);
    await worker.queue({ messages }, env);
    return response;
  },
};
