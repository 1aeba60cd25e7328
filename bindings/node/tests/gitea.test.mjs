// Gitea takes any position with a 200, so these read back what it shows.

import assert from "node:assert/strict";
import { test } from "node:test";
import { publish } from "reviewproof";
import { GITEA, gitea, until } from "./forges/gitea.mjs";
import { labels, many, pushes, summaries } from "./forges/pushes.mjs";
import { git } from "./scratch.mjs";

const REPO = "/repos/author/shop";
const REVIEWS = `${REPO}/pulls/1/reviews`;
/** The line that each comment must be on. In these hunks Gitea shows a renamed file as added. */
const LINES = {
  context: " cart_12();",
  deleted: "-cart_30();",
  mended: "+query(name);",
  range: "+total(items);",
  renamed: "+round(rate);",
};

const skip = !GITEA && !process.env.REVIEWPROOF_TEST_GITEA && "left out: `gitea` is not on PATH";

test("a real Gitea", { skip }, async (t) => {
  assert(GITEA, "REVIEWPROOF_TEST_GITEA is set, and `gitea` is not on PATH");
  const { api, call, token, remote } = await gitea(t);
  const { cwd, heads, findings } = pushes(t);
  const bot = await token("bot", ["write:repository", "write:issue", "read:user"]);

  await call("author", "POST", "/user/repos", { name: "shop" });
  git(cwd, "push", "--quiet", remote, "main", `${heads[0]}:refs/heads/topic`);
  const pull = { base: "main", head: "topic", title: "Change" };
  await until("the branches", () => call("author", "POST", `${REPO}/pulls`, pull).catch(() => {}));

  async function push(head) {
    git(cwd, "push", "--quiet", remote, `${head}:refs/heads/topic`);
    await until("the push", () =>
      git(cwd, "ls-remote", remote, "refs/pull/1/head").startsWith(head),
    );
  }
  function run(number, { check, ...request } = {}) {
    const whole = { findings: findings[number], base: "main", head: heads[number], ...check };
    const target = { forge: "gitea", api_url: api, repository: "author/shop", pull: 1 };
    return publish({ check: whole, ...target, token: bot, ...request }, { cwd });
  }
  async function reviews(page = 1) {
    const some = await call("bot", "GET", `${REVIEWS}?page=${page}`);
    return some.length === 0 ? [] : [...some, ...(await reviews(page + 1))];
  }
  /** The label of each comment, and the last line of its hunk. */
  async function comments() {
    const lists = (await reviews()).map(({ id }) =>
      call("bot", "GET", `${REVIEWS}/${id}/comments`),
    );
    const place = ({ body, diff_hunk }) => [labels([body])[0], diff_hunk.split("\n").at(-1)];
    return (await Promise.all(lists)).flat().map(place).sort();
  }
  const expected = { ...LINES };
  const assertComments = async () =>
    assert.deepEqual(await comments(), Object.entries(expected).sort());

  await t.test("a token that cannot write, or read its user, gets annotations", async () => {
    const reader = await token("reader", ["read:repository", "read:issue"]);
    await assert.rejects(run(0, { token: reader }), {
      code: "forge-refused",
      message: /^account:/,
    });
    const { result } = await run(0, { token: reader, account: "bot" });
    assert.equal(result.state, "read-only");
    assert.deepEqual(labels([result.check.annotations]), [...Object.keys(LINES), "whole"]);
  });

  await t.test("a draft that a person wrote is left alone", async () => {
    const mine = [{ path: "src/cart.js", new_position: 10, body: "Not ready." }];
    const { id } = await call("bot", "POST", REVIEWS, {
      event: "PENDING",
      body: "Hm.",
      comments: mine,
    });
    await assert.rejects(run(0), { code: "draft-review" });
    await call("bot", "DELETE", `${REVIEWS}/${id}`);
  });

  await t.test("a draft that a failed run left is not submitted", async () => {
    const { result } = await run(0, { dry_run: true });
    const review = JSON.parse(result.planned[0].body);
    // Such a draft has no body, but one that is asked for must.
    await call("bot", "POST", REVIEWS, {
      ...review,
      event: "PENDING",
      body: review.comments[0].body,
    });
    await run(0);
    await assertComments();
  });

  await t.test("over three pushes each comment is on its line, once", async () => {
    const news = [{}, { top: "+top();" }, { second: "+second();" }];
    for (const [number, head] of heads.entries()) {
      await push(head);
      assert.deepEqual((await run(number)).diagnostics, []);
      Object.assign(expected, news[number]);
      await assertComments();
      const notes = await call("bot", "GET", `${REPO}/issues/1/comments`);
      const [summary, ...others] = summaries(notes.map(({ body }) => body));
      assert.deepEqual([labels([summary]), summary.includes(head), others], [["whole"], true, []]);
      assert.deepEqual((await run(number, { dry_run: true })).result.planned, []);
    }
    await assert.rejects(run(1), { code: "head-moved" });
  });

  await t.test("several batches and each event are posted once", async () => {
    for (const review_event of ["REQUEST_CHANGES", "REQUEST_CHANGES", "APPROVE", "APPROVE"]) {
      await run(2, { check: { findings: many(31), review_event } });
    }
    for (const { evidence, quote } of many(31)) expected[labels([evidence])] = `+${quote}`;
    await assertComments();
    const states = (await reviews()).map(({ state }) => state).filter((it) => it !== "COMMENT");
    assert.deepEqual(states, ["REQUEST_CHANGES", "APPROVED"]);
  });
});
