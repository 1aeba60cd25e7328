import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { prepare, publish } from "reviewproof";
import { github } from "./forges/github.mjs";
import { gitlab } from "./forges/gitlab.mjs";
import { finding, labels, many, pushes, sections, summaries } from "./forges/pushes.mjs";
import { isWrite, refuse, serve, TOKEN } from "./forges/server.mjs";

const FIRST_INLINE = ["context", "deleted", "mended", "range", "renamed"];

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const inline = (forge) => labels(forge.shown().inline.map(({ body }) => body));
const resolved = (forge) =>
  labels(forge.shown().inline.flatMap(({ body, resolved }) => (resolved ? [body] : [])));

/** The plain texts that are no summary. */
const bodies = (forge) => forge.shown().plain.filter((it) => summaries([it]).length === 0);

/** All that the bot has written, without the forge's ids. */
function texts(forge) {
  const { inline, plain, approvals } = forge.shown();
  const withoutIds = (text) => text.replace(/#note_\d+/g, "");
  return {
    inline: inline.map(({ id: _, ...it }) => it),
    plain: plain.map(withoutIds).sort(),
    approvals,
  };
}

/** A forge at the first push. `run` publishes the findings of one push, or others in their place. */
async function setUp(t, standIn, { cwd, heads, findings } = pushes(t)) {
  const forge = await standIn(t, cwd);
  forge.push(heads[0]);
  function run(push, { check, ...request } = {}) {
    forge.requests.length = 0;
    const whole = { findings: findings[push], base: "main", head: heads[push], ...check };
    return publish({ check: whole, ...forge.target, token: TOKEN, ...request }, { cwd });
  }
  return { forge, run, heads, findings };
}

/** Each way in which one request can go wrong. `isPast` is true for those after it. */
const FAILURES = {
  fails: (request, answer, isPast) => (isPast ? answer(request) : refuse(502, "Bad Gateway")),
  "is done, and its reply is lost": async (request, answer, isPast) => {
    const reply = await answer(request);
    return isPast ? reply : null;
  },
  "is the last of a run that dies": (request, answer, isPast) =>
    isPast ? refuse(401, "Gone") : answer(request),
};

for (const standIn of [github, gitlab]) {
  describe(standIn.name, () => {
    test("three pushes post each finding once, and keep one summary", async (t) => {
      const { forge, run, heads } = await setUp(t, standIn);
      const expected = [
        [5, 0, FIRST_INLINE],
        [1, 1, [...FIRST_INLINE, "top"]],
        [1, 0, [...FIRST_INLINE, "second", "top"]],
      ];
      for (const [push, head] of heads.entries()) {
        forge.push(head);
        const report = await run(push);
        const { comments, threads_resolved } = report.result;
        assert.deepEqual([comments, threads_resolved, inline(forge)], expected[push]);
        assert.deepEqual(codes(report), []);
        const [summary, ...others] = summaries(forge.shown().plain);
        const open = inline(forge).filter((it) => push === 0 || it !== "mended");
        assert.deepEqual(sections(summary), {
          "Other findings": [...open, "whole"],
          ...(push === 1 && { "Closed since the last push": ["mended"] }),
          dropped: ["invented"],
        });
        assert.deepEqual(others, []);
        assert(summary.includes(head));

        await run(push);
        assert.deepEqual(forge.requests.filter(isWrite), []);
      }
      assert.deepEqual(resolved(forge), ["mended"]);
    });

    test("the summary names what was left out, even with no finding", async (t) => {
      const history = pushes(t);
      const { forge, run, heads } = await setUp(t, standIn, history);
      const change = { base: "main", head: heads[0], exclude: ["many.js"] };
      const prepared = await prepare(change, { cwd: history.cwd });

      await run(0, { check: { findings: [], prepared } });

      assert.match(summaries(forge.shown().plain)[0], /Not reviewed: `src\/many.js` \(excluded\)/);
    });

    test("every page of comments and threads is read", async (t) => {
      const { forge, run, heads, findings } = await setUp(t, standIn);
      const max_comments = 300;
      const first = await run(0, {
        check: { findings: [...many(210), ...findings[0]], max_comments },
      });
      forge.push(heads[1]);
      const second = await run(1, { check: { findings: many(211), max_comments } });

      assert.deepEqual([first.result.comments, second.result.comments], [215, 1]);
      assert.deepEqual(resolved(forge), ["mended"]);
      assert.equal(summaries(forge.shown().plain).length, 1);
    });

    test("a stranger's copies of our texts silence nothing", async (t) => {
      const shared = pushes(t);
      const [original, copy] = [await setUp(t, standIn, shared), await setUp(t, standIn, shared)];
      await original.run(0);
      const shown = original.forge.shown();
      for (const { body } of shown.inline) copy.forge.addStrangersComment(body);
      for (const body of shown.plain) copy.forge.addNote(body, "stranger");

      await copy.run(0);
      assert.deepEqual(texts(copy.forge), texts(original.forge));
    });

    test("reviewers on one account keep their own summaries and threads", async (t) => {
      const { forge, run, heads } = await setUp(t, standIn);
      await run(0, { name: "model" });
      forge.push(heads[1]);
      const check = { findings: many(1) };
      for (const name of ["linter", undefined, "linter", undefined]) await run(1, { name, check });

      assert.deepEqual(inline(forge), [...FIRST_INLINE, "many-1", "many-1"].sort());
      assert.deepEqual([summaries(forge.shown().plain).length, resolved(forge)], [3, []]);
    });

    test("what is refused for its position goes in a body, once", async (t) => {
      const { forge, run } = await setUp(t, standIn);
      forge.hiddenFiles = ["src/tax.js"];
      assert.deepEqual(codes(await run(0)), ["position-refused"]);
      assert.deepEqual(codes(await run(0)), []);

      const plain = labels(bodies(forge));
      assert(plain.includes("renamed"));
      assert.deepEqual([...inline(forge), ...plain].sort(), FIRST_INLINE);
    });

    test("texts longer than the forge takes are cut", async (t) => {
      const { forge, run } = await setUp(t, standIn);
      const tooMuch = "é ".repeat(standIn === github ? 140_000 : 510_000);
      const long = (it) => ({ ...it, evidence: `${it.evidence} ${tooMuch}` });
      const findings = [...many(1), finding("whole", null)].map(long);
      assert.deepEqual(codes(await run(0, { name: "model", check: { findings } })), []);
      const listed = labels(forge.shown().plain);
      assert.deepEqual([inline(forge), listed], [["many-1"], ["many-1", "whole"]]);
    });

    test("nothing is written if the head has moved, or in a dry run", async (t) => {
      const { forge, run } = await setUp(t, standIn);
      await assert.rejects(run(1), { code: "head-moved" });
      const { result } = await run(0, { dry_run: true });
      assert.deepEqual(forge.requests.filter(isWrite), []);

      await run(0);
      // Only a comment that is posted has a link.
      const unlinked = (body) => JSON.stringify(body).replace(/\[(`[^`]+`)\]\(\S+\)/g, "$1");
      const sent = forge.requests.filter(isWrite).map(({ body }) => JSON.parse(unlinked(body)));
      assert.deepEqual(
        [result.state, result.planned.map(({ body }) => JSON.parse(body))],
        ["dry-run", sent],
      );
    });

    test("a token that may do less is told so, and loses no finding", async (t) => {
      const { forge, run, heads } = await setUp(t, standIn);
      forge.mayWrite = false;
      const readOnly = await run(0);
      assert.deepEqual(
        [readOnly.result.state, codes(readOnly)],
        ["read-only", ["no-write-access"]],
      );
      assert.deepEqual(labels([readOnly.result.check.annotations]), [...FIRST_INLINE, "whole"]);
      assert.equal(forge.requests.filter(isWrite).length, 1);

      Object.assign(forge, { mayWrite: true, mayResolve: false, mayApprove: false });
      await run(0);
      forge.push(heads[1]);
      const limited = await run(1, { check: { review_event: "APPROVE" } });
      assert.deepEqual(codes(limited), ["event-not-posted", "threads-left-open"]);
      assert.deepEqual([inline(forge), resolved(forge)], [[...FIRST_INLINE, "top"], []]);
    });

    test("a rate limit on every request only delays it", async (t) => {
      const { forge, run } = await setUp(t, standIn);
      const limited = refuse(429, "Slow down", { "retry-after": "0" });
      forge.intercept = (request, answer) =>
        forge.requests.length % 2 ? limited : answer(request);
      assert.deepEqual([codes(await run(0)), inline(forge)], [[], FIRST_INLINE]);
    });

    for (const [name, fail] of Object.entries(FAILURES)) {
      test(`if any one request ${name}, a second run ends as one clean run does`, async (t) => {
        const shared = pushes(t);
        // It has several batches, a refused one, a summary to change, an approval and a thread.
        const findings = [
          ...many(standIn === github ? 30 : 2),
          ...shared.findings[1].filter(({ path }) => path !== "src/tax.js"),
        ];
        const check = { findings, review_event: "APPROVE", max_comments: 40 };
        async function attempt(failing) {
          const { forge, run, heads } = await setUp(t, standIn, shared);
          await run(0);
          forge.push(heads[1]);
          forge.hiddenFiles = ["src/cart.js"];
          forge.intercept = (request, answer) => {
            const past = forge.requests.length - 1 - failing;
            return past < 0 ? answer(request) : fail(request, answer, past > 0);
          };
          await run(1, { check }).catch(({ code }) => assert.match(code, /^forge-/));
          const count = forge.requests.length;
          forge.intercept = (request, answer) => answer(request);
          await run(1, { check });
          return { count, ...texts(forge) };
        }

        const { count, ...clean } = await attempt(Number.POSITIVE_INFINITY);
        const unlisted = clean.plain.filter((it) => summaries([it]).length === 0);
        assert.deepEqual([labels(unlisted), clean.approvals], [["top"], 1]);
        const failed = await Promise.all(Array.from({ length: count }, (_, it) => attempt(it)));
        for (const [index, { count: _, ...shown }] of failed.entries()) {
          assert.deepEqual(shown, clean, `request ${index}`);
        }
      });
    }
  });
}

test("a summary whose creation was not confirmed is found, not posted again", async (t) => {
  const { forge, run } = await setUp(t, github);
  forge.intercept = async (request, answer) => {
    const reply = await answer(request);
    return reply.status === 201 ? null : reply;
  };
  await assert.rejects(run(0), { code: "forge-failed" });
  await run(0);
  assert.equal(summaries(forge.shown().plain).length, 1);
});

test("on GitLab, a request for changes takes back the approval", async (t) => {
  const { forge, run } = await setUp(t, gitlab);
  await run(0, { check: { review_event: "APPROVE" } });
  assert.equal(forge.shown().approvals, 1);
  const report = await run(0, { check: { review_event: "REQUEST_CHANGES" } });
  assert.deepEqual([forge.shown().approvals, codes(report)], [0, ["event-not-posted"]]);
});

test("a redirect is followed on the same origin only", async (t) => {
  const { forge, run } = await setUp(t, github);
  const other = await serve(t, () => ({ body: {} }));
  const redirectTo = (origin) => (request, answer) => {
    const search = new URLSearchParams(request.query);
    const location = `${origin}${request.path.replace("/store/", "/shop/")}?${search}`;
    return request.path.includes("/store/") ? refuse(307, "Moved", { location }) : answer(request);
  };

  forge.intercept = redirectTo(other.origin);
  await assert.rejects(run(0, { repository: "example/store" }), { code: "forge-failed" });
  assert.deepEqual(other.requests, []);
  forge.intercept = redirectTo(forge.origin);
  await run(0, { repository: "example/store" });
  assert.deepEqual(inline(forge), FIRST_INLINE);
});

test("the token is in no comment and in no error", async (t) => {
  const { forge, run } = await setUp(t, github);
  const findings = [{ ...many(1)[0], evidence: `It logs ${TOKEN}.` }];
  await run(0, { check: { findings } });
  assert.match(forge.shown().inline[0].body, /^It logs \*\*\*\./);

  forge.intercept = ({ headers }) => refuse(401, `No such ${headers.authorization}`);
  for (const [token, message] of [
    [TOKEN, /No such Bearer \*\*\*/],
    [`${TOKEN}\nmore`, /^the token is malformed/],
    [undefined, /^there is no token/],
  ]) {
    const error = await run(0, { token }).catch((it) => it);
    assert.match(error.message, message);
    assert(!JSON.stringify([error.stack, error.diagnostics]).includes(TOKEN));
  }
});

test("a caller's `fetch` sends every request, and its failure is the forge's", async (t) => {
  const { forge, run } = await setUp(t, github);
  let count = 0;
  const { result } = await run(0, { fetch: (url, init) => ++count && fetch(url, init) });
  assert.deepEqual([result.comments, count], [5, forge.requests.length]);

  const failing = () => Promise.reject(`offline, with ${TOKEN}`);
  await assert.rejects(run(0, { fetch: failing }), { message: /offline, with \*\*\*/ });
  await assert.rejects(run(0, { fetch: "yes" }), { code: "invalid-argument" });
  assert.deepEqual(forge.requests, []);
});
