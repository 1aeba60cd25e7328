// Gitea takes any position with a 200, so these read back what it shows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { publish } from "reviewproof";
import { branch, onFault, onWholeChange } from "./forges/branch.mjs";
import { GITEA, gitea, until } from "./forges/gitea.mjs";
import { run as runProgram } from "./forges/job.mjs";
import { labels, many, pushes, sections, summaries } from "./forges/pushes.mjs";
import { folder, git, ROOT, write } from "./scratch.mjs";

const BINARY = process.env.REVIEWPROOF_TEST_BINARY ?? join(ROOT, "target/debug/reviewproof");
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

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

const skip = !GITEA && !process.env.REVIEWPROOF_TEST_GITEA && "left out: `gitea` is not on PATH";

test("a real Gitea", { skip }, async (t) => {
  assert(GITEA, "REVIEWPROOF_TEST_GITEA is set, and `gitea` is not on PATH");
  const server = await gitea(t);
  const bot = await server.token("bot", ["write:repository", "write:issue", "read:user"]);
  await t.test("places each comment", (t) => places(t, server, bot));
  await t.test("remembers", (t) => remembers(t, server, bot));
  await t.test("is reviewed by the binary alone", (t) => isReviewed(t, server, bot));
});

async function places(t, { api, call, token, remoteOf }, bot) {
  const { cwd, heads, findings } = pushes(t);
  const remote = remoteOf("author", "author/shop");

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
    assert.deepEqual(codes(await run(0)), ["draft-review"]);
    const [draft, ...others] = await reviews();
    assert.deepEqual([draft.state, draft.comments_count, others], ["PENDING", 1, []]);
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
      assert.deepEqual([summary.includes(head), others], [true, []]);
      assert(sections(summary)["Other findings"].includes("whole"));
      assert.deepEqual((await run(number, { dry_run: true })).result.planned, []);
    }
    await assert.rejects(run(1), { code: "head-moved" });
  });

  await t.test("several batches and each event are posted once", async () => {
    for (const review_event of ["REQUEST_CHANGES", "REQUEST_CHANGES", "APPROVE", "APPROVE"]) {
      await run(2, { check: { findings: many(31), review_event, max_comments: 40 } });
    }
    for (const { evidence, quote } of many(31)) expected[labels([evidence])] = `+${quote}`;
    await assertComments();
    const states = (await reviews()).map(({ state }) => state).filter((it) => it !== "COMMENT");
    assert.deepEqual(states, ["REQUEST_CHANGES", "APPROVED"]);
  });
}

/** `author` may not write to the repository, and sends a pull request from a fork. The bot is no administrator. */
async function remembers(t, { api, call, submit, remoteOf }, bot) {
  const { cwd, commit, rewrite } = branch(t);
  const [repository, fork] = ["team/till", remoteOf("author", "author/till")];
  const at = (path) => `/repos/${repository}/${path}`;
  const upstream = remoteOf("maintainer", repository);

  await call("maintainer", "POST", "/orgs", { username: "team" });
  await call("maintainer", "POST", "/orgs/team/repos", { name: "till" });
  await call("maintainer", "PUT", at("collaborators/bot"), { permission: "write" });
  git(cwd, "push", "--quiet", upstream, "main");
  await until("the fork", () => call("author", "POST", at("forks"), {}).catch(() => {}));
  git(cwd, "push", "--quiet", fork, `${commit([0, 1, 2, 3])}:refs/heads/topic`);
  const pull = { base: "main", head: "author:topic", title: "Change" };
  await until("the branches", () => call("author", "POST", at("pulls"), pull).catch(() => {}));

  async function push(head) {
    git(cwd, "push", "--quiet", "--force", fork, `${head}:refs/heads/topic`);
    await until("the push", () =>
      git(cwd, "ls-remote", upstream, "refs/pull/1/head").startsWith(head),
    );
  }
  async function all(path, page = 1) {
    const some = await call("bot", "GET", at(`${path}?page=${page}`));
    return some.length === 0 ? [] : [...some, ...(await all(path, page + 1))];
  }
  async function comments() {
    const reviews = await all("pulls/1/reviews");
    const lists = reviews.map(({ id }) => call("bot", "GET", at(`pulls/1/reviews/${id}/comments`)));
    return (await Promise.all(lists)).flat().filter(({ user }) => user.login === "bot");
  }
  const comment = async (label) =>
    (await comments()).find(({ body }) => labels([body])[0] === `${label}`);
  const inline = async () => labels((await comments()).map(({ body }) => body));
  const verdicts = async () =>
    (await all("pulls/1/reviews"))
      .filter((it) => it.state !== "COMMENT" && !it.dismissed)
      .map((it) => it.state);
  async function summary() {
    const notes = await call("bot", "GET", at("issues/1/comments"));
    const [only, ...others] = summaries(notes.map(({ body }) => body));
    assert.deepEqual(others, []);
    return only;
  }
  const listed = async () => sections(await summary());
  function run(findings, more) {
    const check = { findings, base: "main", fail_on: "critical", ...more };
    return publish(
      { check, forge: "gitea", api_url: api, repository, pull: 1, token: bot },
      { cwd },
    );
  }
  /** Asks to dismiss in each way that Gitea has: a reply, a resolved conversation and a plain comment. */
  async function dismiss(user) {
    const [{ path, position, pull_request_review_id: reply }, resolved] = [
      await comment(0),
      await comment(1),
    ];
    const page = `/${repository}/pulls/1/files/reviews/comments`;
    const place = { origin: "timeline", side: "proposed", path, line: position, reply };
    await submit(user, page, { ...place, content: "reviewproof dismiss", single_review: "true" });
    for (const action of ["UnResolve", "Resolve"]) {
      const conversation = { origin: "timeline", action, comment_id: resolved.id };
      await submit(user, `/${repository}/issues/resolve_conversation`, conversation);
    }
    const id = /The whole change.*?`(r\w+)`/.exec(await summary())[1];
    await call(user, "POST", at("issues/1/comments"), { body: `reviewproof dismiss ${id}` });
  }
  const findings = [onFault(0), onFault(1), onFault(2), onWholeChange("whole")];

  await t.test("a blocker takes the comment of a nit", async () => {
    await run([onFault(3, { severity: "nit" })], { max_comments: 3 });
    await run(findings, { max_comments: 3, review_event: "REQUEST_CHANGES" });
    assert.deepEqual([await inline(), await verdicts()], [["0", "1", "2"], ["REQUEST_CHANGES"]]);
    assert.deepEqual((await listed())["More findings, by rule and file"], ["3"]);
  });

  await t.test("the author's dismissals change nothing", async () => {
    await dismiss("author");
    assert.equal((await comment(1)).resolver.login, "author");
    await push(commit([0, 1, 2]));
    assert.equal((await run([])).ok, false);
    assert.deepEqual((await listed()).Blockers, ["0", "1", "2", "whole"]);
  });

  await t.test("a maintainer's hold, in other words too", async () => {
    await dismiss("maintainer");
    const reworded = onFault(0, { evidence: "{other} A caller could run code." });
    await run([reworded, ...findings]);
    assert.deepEqual(await listed(), {
      Blockers: ["2"],
      "Closed since the last push": ["0", "1", "3", "whole"],
      dropped: ["other"],
    });
  });

  await t.test("a fix lifts the request for changes", async () => {
    await push(commit([0, 1]));
    assert.deepEqual([codes(await run([])), await verdicts()], [[], []]);
    assert.deepEqual(await listed(), { "Closed since the last push": ["2"] });
    await run([], { review_event: "APPROVE" });
    assert.deepEqual(await verdicts(), ["APPROVED"]);
  });

  await t.test("a revert brings the blocker back, and takes the approval", async () => {
    await push(commit([0, 1, 2]));
    assert.deepEqual([codes(await run([])), await verdicts()], [["blocker-forgotten"], []]);
    assert.match(await summary(), /Since the last push: 1 back\./);
  });

  await t.test("a force-push forgets nothing, and a fix after it counts", async () => {
    await push(rewrite([0, 1, 2]));
    await Promise.all([run(findings), run(findings)]);
    assert.deepEqual([await listed(), await inline()], [{ Blockers: ["2"] }, ["0", "1", "2"]]);
    await push(rewrite([0, 1]));
    assert.deepEqual(codes(await run([])), []);
  });

  await t.test("where a team only reads, being assignable shows no right", async () => {
    await push(commit([0, 1, 4]));
    await run([onFault(4)]);
    const team = { name: "readers", permission: "read", units: ["repo.code", "repo.pulls"] };
    const { id } = await call("maintainer", "POST", "/orgs/team/teams", {
      ...team,
      includes_all_repositories: true,
    });
    await call("maintainer", "PUT", `/teams/${id}/members/author`);
    const { path, position: new_position } = await comment(4);
    const reply = {
      event: "COMMENT",
      body: "",
      comments: [{ path, new_position, body: "reviewproof dismiss" }],
    };

    await call("author", "POST", at("pulls/1/reviews"), reply);
    assert.deepEqual(codes(await run([])), ["blocker-forgotten", "right-unknown"]);
    await call("maintainer", "POST", at("pulls/1/reviews"), reply);
    assert.equal((await run([], { maintainers: ["maintainer"] })).ok, true);
  });
}

/** It objects to `eval`, and resolves each open finding once it is shown a guard. */
const MODEL = `prompt=$(tee -a "$SENT")
case $prompt in
  *"+"*"| guard("*) echo "{\\"findings\\": [], \\"resolved\\": [{\\"id\\": \\"$(echo "$prompt" | sed -n 's/^    id| //p')\\", \\"reason\\": \\"Guarded.\\"}]}" ;;
  *"+200| eval("*) echo '[{"path": "app.js", "quote": "eval(input);", "evidence": "{eval}", "severity": "critical"}]' ;;
  *) echo '[]' ;;
esac`;

async function isReviewed(t, { api, call, remoteOf }, bot) {
  const [cwd, remote] = [folder(t), remoteOf("author", "author/stall")];
  function commit(path, rows) {
    write(cwd, path, `${rows.join("\n")}\n`);
    git(cwd, "add", ".");
    git(cwd, "commit", "--quiet", "--message=Change");
    return git(cwd, "rev-parse", "HEAD");
  }
  git(cwd, "init", "--quiet", "--template=", "--initial-branch=main");
  commit("reviewproof.toml", ['fail_on = "critical"']);
  git(cwd, "checkout", "--quiet", "-b", "topic");
  const app = Array.from({ length: 1000 }, (_, it) => `step_${it + 1}(state);`).with(
    199,
    "eval(input);",
  );
  commit("app.js", app);
  await call("author", "POST", "/user/repos", { name: "stall" });
  git(cwd, "push", "--quiet", remote, "main", "topic");
  const pull = { base: "main", head: "topic", title: "Add steps", body: "They are many." };
  await until("the branches", () =>
    call("author", "POST", "/repos/author/stall/pulls", pull).catch(() => {}),
  );

  async function review(head) {
    if (head) {
      git(cwd, "push", "--quiet", remote, "topic");
      await until("the push", () =>
        git(cwd, "ls-remote", remote, "refs/pull/1/head").startsWith(head),
      );
    }
    const SENT = write(folder(t), "sent", "");
    const target = `--forge gitea --api-url ${api} --repository author/stall --pull 1`.split(" ");
    const args = ["review", "--publish", "--model", MODEL, ...target];
    const { status, stderr } = await runProgram(BINARY, args, cwd, { SENT, GITEA_TOKEN: bot });
    const notes = await call("bot", "GET", "/repos/author/stall/issues/1/comments");
    const sent = readFileSync(SENT, "utf8");
    t.diagnostic(`sent ${Buffer.byteLength(sent)} bytes`);
    assert(status < 2, stderr);
    return { status, sent, listed: sections(summaries(notes.map(({ body }) => body))[0]) };
  }

  const first = await review();
  const second = await review(commit("notes.txt", ["Later."]));
  const repeated = await review();
  const third = await review(commit("app.js", app.with(198, "guard(input);")));

  assert.deepEqual(
    [first, second, repeated, third].map(({ status, listed }) => [status, listed]),
    [
      ...Array(3).fill([1, { Blockers: ["eval"] }]),
      [0, { "Closed since the last push": ["eval"] }],
    ],
  );
  assert.match(first.sent, /author\| Add steps\n {4}author\| They are many\./);
  assert.deepEqual([first.sent.length > 20_000, repeated.sent], [true, ""]);
  for (const { sent } of [second, third])
    assert(sent.length < 3000 && sent.includes("{eval}"), sent);
}
