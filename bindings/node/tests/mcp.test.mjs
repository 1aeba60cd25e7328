import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  ASSESSMENT,
  allPages,
  assessment,
  connect,
  countTokens,
  handle,
  LINE,
  REVISIONS,
  RISKS,
  shop,
} from "./agent.mjs";
import { BIN, folder, git, spawn, write } from "./scratch.mjs";

const ISSUE = { path: ".ephemeral/issue.json" };
const finding = (quote, severity) => ({
  path: "src/cart.js",
  quote,
  rule: "logic",
  evidence: "It is wrong.",
  replacement: null,
  severity,
});
const pass = (risk_id, path = "src/cart.js") => ({
  risk_id,
  verdict: "pass",
  rationale: "It is counted.",
  evidence: [{ path, snippet: LINE }],
});

/** Every file below `root`, with its content. */
function contents(root) {
  const files = readdirSync(root, { recursive: true }).filter((it) =>
    statSync(join(root, it)).isFile(),
  );
  return Object.fromEntries(files.map((it) => [it, readFileSync(join(root, it), "latin1")]));
}

/** An agent whose every call is held to what its tool says of writing. A refusal writes nothing. */
async function watched(t, cwd, revision) {
  const agent = await connect(t, cwd, { revision });
  async function call(name, args) {
    const before = JSON.stringify(contents(cwd));
    const result = await agent.call(name, args);
    const { readOnlyHint } = agent.tools.find((it) => it.name === name).annotations;
    const isUnchanged = JSON.stringify(contents(cwd)) === before;
    assert.equal(isUnchanged, readOnlyHint || result.isError, `${name}: ${result.text}`);
    return result;
  }
  return { ...agent, call };
}

for (const revision of REVISIONS) {
  describe(revision, () => {
    test("the listing is within every client's limits", async (t) => {
      const { client, tools } = await connect(t, folder(t), { revision });
      const listing = JSON.stringify(await client.listTools());

      assert(tools.length <= 16 && countTokens(listing) < 3500, `${countTokens(listing)} tokens`);
      assert.doesNotMatch(listing, /"(\$ref|\$defs|anyOf|oneOf|allOf|not|format)":/);
      for (const { name, description, inputSchema } of tools) {
        assert.match(name, /^[a-z_]{1,40}$/);
        assert(description.length < 2000 && inputSchema.type === "object");
        for (const field of Object.values(inputSchema.properties)) assert(field.type);
      }
      await assert.rejects(client.callTool({ name: "diff", arguments: {} }), { code: -32602 });
    });

    test("a review blocks the gate until a later one resolves its blocker", async (t) => {
      const cwd = shop(t);
      const { call } = await watched(t, cwd, revision);
      async function review(severity, more) {
        const [row] = /^\+4\|.*/m.exec((await call("prepare", { base: "main" })).text);
        const findings = [finding(row, severity), finding("eval(item)", "critical")];
        const checked = await call("check", { base: "main", findings });
        assert.match(checked.text, /^valid +F1 src\/cart.js:4 .*^invalid F2/ms);
        const record = { findings: handle(checked, "findings"), ...more };
        const recorded = await call("record_review", record);
        return recorded.isError ? recorded : call("gate", { base: "main" });
      }

      assert.deepEqual((await review("critical")).codes, ["gate-blocking", "blocker-open"]);
      git(cwd, "commit", "--quiet", "--allow-empty", "--message=Mend");
      assert((await call("gate", { base: "main" })).isError);
      const silent = await review("suggestion");
      assert.deepEqual(silent.codes, ["blocker-forgotten"]);

      const [, id] = /"id": "(\w+)"/.exec(silent.text);
      const unreasoned = await review("suggestion", { resolved: [{ id, reason: " " }] });
      assert.deepEqual(unreasoned.codes, ["invalid-resolution"]);
      const resolved = [{ id, reason: "The count is always set." }];
      const { isError, text } = await review("suggestion", { resolved });
      assert.deepEqual([isError, text.split(":")[0]], [false, "passing"]);
    });

    test("an issue is validated in three calls, and nothing unread passes", async (t) => {
      const cwd = shop(t);
      git(cwd, "update-ref", "refs/remotes/origin/main", "topic");
      const { call } = await watched(t, cwd, revision);

      assert.match((await call("issue_baseline", { reference: "7" })).text, /^read-issue: gh /m);
      const opened = await call("issue_baseline", { reference: "7", issue: ISSUE, timeline: "[]" });
      write(cwd, ISSUE.path, "{}");
      const evidence = [{ path: "src/cart.js", quote: LINE }];
      const claims = [{ text: "Counts are ignored", status: "refuted", central: true, evidence }];
      const close = {
        reason: "It is done",
        criteria: [{ text: "Totals count each item", status: "verified", evidence }],
      };
      const verdict = (more) =>
        call("issue_verdict", {
          baseline: handle(opened, "baseline"),
          judgement: { claims, close: { ...close, ...more } },
        });

      const done = await verdict({
        dismissed: [{ id: handle(opened, "unread"), reason: "Thanks." }],
      });
      assert.match(done.text, /#7: Close issue\? Yes — Completed/);
      assert.deepEqual([done.isError, (await verdict({})).isError], [false, true]);
    });

    test("conformance takes two calls, and nothing unread passes", async (t) => {
      const cwd = shop(t);
      const { call } = await watched(t, cwd, revision);
      const thanks = `${"Thank you. ".repeat(40)}The end.`;
      const issue = `# Counts\n\n## Acceptance criteria\n- Totals count\n\n## Thanks\n${thanks}`;

      const opened = await call("conform_plan", { issue, base: "main" });
      const items = [
        { id: handle(opened, "criterion"), status: "met", citations: ["src/cart.js:4"] },
      ];
      const verdict = (dismissed) =>
        call("conform_verdict", { plan: handle(opened, "plan"), judgement: { items, dismissed } });
      const done = await verdict([{ id: handle(opened, "unread"), reason: "Thanks." }]);

      assert(opened.text.includes(thanks));
      const schema = JSON.parse(/^\{.*/m.exec(opened.text)[0]);
      assert(schema.properties.items.items.properties.documentation);
      const [, path] = /^### Verdict: PASS\nmet: 1; dismissed: 1\nReport: (.*)\n\nNext/.exec(
        done.text,
      );
      assert.match(readFileSync(join(cwd, path), "utf8"), /^## STV.*\| Totals count \| ✅/s);
      assert.deepEqual([done.isError, (await verdict([])).isError], [false, true]);
    });

    test("five risks take three calls", async (t) => {
      const cwd = shop(t);
      const ids = [1, 2, 3, 4, 5].map((it) => RISKS[0][0].replace("e", it));
      assessment(
        cwd,
        ids.map((id, index) => [id, `Risk ${index}`]),
      );
      const { call } = await watched(t, cwd, revision);

      assert.match((await call("assess_start")).text, /5 of 5 pending.*Why: It costs money/s);
      const recorded = await call("assess_record", { verdict: ids.map((id) => pass(id)) });
      const summary = await call("assess_summary");

      assert.doesNotMatch(recorded.text + summary.text, /"event"/);
      const { text } = await call("next_page", { cursor: handle(recorded, "cursor") });
      const events = text.match(/^\{.*/gm).map((line) => JSON.parse(line).event);
      assert.deepEqual(events, [...Array(5).fill("risk_validated"), "skill_completed"]);
      assert.match(summary.text, /^clear: 5 pass/);
      assert.equal(summary.isError, false);
    });
  });
}

test("an assessment that has no file is made from the server's replies", async (t) => {
  const { call } = await connect(t, folder(t));
  const assessment_id = ASSESSMENT;
  const details = JSON.stringify({ state: "completed", feature: "Cart" });
  const requirements = JSON.stringify(RISKS.map(([id, title]) => ({ id, title })));

  assert.deepEqual((await call("assess_start")).codes, ["no-assessment"]);
  assert.deepEqual((await call("assess_start", { assessment_id })).codes, ["assessment-not-local"]);
  assert.match(
    (await call("assess_start", { assessment_id, details, requirements })).text,
    /2 of 2/,
  );
});

test("a long result comes in pages that lose nothing", async (t) => {
  const cwd = shop(t);
  // It starts as an image does, and so is not masked.
  const noise = (it) => `R0lGOD${Buffer.from(String(Math.sin(it))).toString("base64")}`;
  const lines = Array.from({ length: 1500 }, (_, it) => `row("${noise(it)}", "日本語 🧪");`);
  write(cwd, "rows.js", `${lines.join("\n")}\n`);
  const { call } = await connect(t, cwd);

  const pages = await allPages(call, await call("prepare", { worktree: true }));

  const rows = pages.flatMap(({ text }) => [...text.matchAll(/^\+ *\d+\| (.*)/gm)]);
  assert.deepEqual(
    rows.map(([, text]) => text),
    lines,
  );
  assert.match(pages[1].text, new RegExp(`page 2 of ${pages.length}\\b`));
  assert.match(pages.at(-1).text, /call `check`/);
});

test("a plan is for the change that it was made of, and its report is no part of that", async (t) => {
  const cwd = shop(t);
  write(cwd, ".gitignore", "");
  rmSync(join(cwd, ".ephemeral"), { recursive: true });
  const { call } = await connect(t, cwd);
  async function planned(change) {
    const plan = await call("conform_plan", { issue: "# A\n- [ ] Count", base: "main", ...change });
    const items = [{ id: handle(plan, "task"), status: "met", citations: ["src/cart.js:4"] }];
    return () => call("conform_verdict", { plan: handle(plan, "plan"), judgement: { items } });
  }
  const [committed, onDisk] = [await planned(), await planned({ worktree: true })];
  const codes = async () => [(await committed()).codes, (await onDisk()).codes];

  assert.deepEqual(await codes(), [[], []]);
  write(cwd, "late.js", "wipe();\n");
  assert.deepEqual(await codes(), [[], ["plan-outdated"]]);
  git(cwd, "commit", "--quiet", "--all", "--message=Late");
  assert.deepEqual(await codes(), [["plan-outdated"], ["plan-outdated"]]);

  rmSync(join(cwd, ".ephemeral"), { recursive: true });
  write(cwd, ".ephemeral", "It is a file.");
  const { text, isError } = await (await planned())();
  assert.match(text, /^## STV Verify Report.*in no file: cannot write/s);
  assert.equal(isError, false);
});

test("advice names tools", async (t) => {
  const cwd = shop(t);
  assessment(cwd);
  const { call } = await connect(t, cwd);
  const verdict = { risk_id: RISKS[0][0], verdict: "unclear", gap: "Ask." };
  const advice = async (name, args) => /help: (.*)/.exec((await call(name, args)).text)[1];

  assert.match(await advice("gate"), /`record_review`/);
  assert.match(await advice("assess_record", { verdict: [verdict] }), /`assess_start`/);
  await call("assess_start");
  const late = { ...verdict, run_id: ASSESSMENT };
  assert.match(await advice("assess_record", { verdict: [late] }), /`assess_start` and `resume`/);
  await call("assess_record", { verdict: [verdict] });
  assert.match(await advice("assess_summary"), /`accept`/);
  write(cwd, ".seezo/config.json", "{}");
  write(cwd, ".seezo/other.md", "# Other");
  assert.match(await advice("assess_start"), /`assessment_id`/);
  assert.match(
    await advice("check", {
      base: "main",
      findings: [],
      more_findings: ["src/cart.js:4:1: warning: Unused."],
    }),
    /`from`/,
  );
  git(cwd, "symbolic-ref", "--delete", "refs/remotes/origin/HEAD");
  assert.match(await advice("gate"), /`base`/);
  write(cwd, "reviewproof.toml", "unknown = 1\n");
  git(cwd, "add", ".");
  git(cwd, "commit", "--quiet", "--message=Settings");
  assert.match(await advice("prepare", { base: "HEAD" }), /mend it on the base branch$/);
});

test("a wrong call gets all its faults at once", async (t) => {
  const { call, send } = await connect(t, shop(t));

  const wrong = await send("conform_verdict", { strict: false, pr: 7, plan: "plan-0" });
  assert.deepEqual(wrong.text.match(/^error.*/gm), [
    "error[unknown-argument]: the field `strict` is unknown",
    "error[invalid-argument]: the field `pr` is wrong: invalid type: integer `7`, expected a string",
    "error[missing-argument]: the field `judgement` is missing",
    "error[invalid-argument]: `plan-0` is no handle that the server holds for `plan`",
  ]);
  const opened = await call("conform_plan", { issue: ISSUE, base: "main" });
  const judgement = { items: [{ id: handle(opened, "criterion"), status: "done" }] };
  const faulty = await send("conform_verdict", { plan: handle(opened, "plan"), judgement });
  assert.match(faulty.text, /--> judgement\/items\/0\/status\n/);
  const named = await call("conform_plan", { issue: ISSUE.path, base: "main" });
  assert.match(named.text, /a file's name in place of its content.*\{"path":".ephemeral/s);
  assert.deepEqual([wrong.isError, named.isError], [true, true]);
});

test("no path and no link leads out of the served folder", async (t) => {
  const [cwd, outside] = [shop(t), folder(t)];
  const secret = write(outside, "secret.md", `# Hidden\n\n- [ ] Hidden ${LINE}\n`);
  symlinkSync(secret, join(cwd, "link.md"));
  symlinkSync(outside, join(cwd, "linked"));
  symlinkSync(ISSUE.path, join(cwd, "inner.json"));
  assessment(cwd);
  const { call } = await connect(t, cwd);
  const plan = (issue) => call("conform_plan", { issue, worktree: true });

  const upward = join("..", outside.split("/").at(-1), "secret.md");
  for (const path of [secret, upward, `${cwd}/${upward}`, "link.md", "linked/secret.md"]) {
    assert.deepEqual((await plan({ path })).codes, ["unreadable-file"], path);
    assert.doesNotMatch((await plan(`# Work\n\nSpec: ${path}\n\n- [ ] Do it`)).text, /Hidden/);
    await call("assess_start");
    assert((await call("assess_record", { verdict: [pass(RISKS[0][0], path)] })).isError, path);
  }
  assert.doesNotMatch((await call("prepare", { worktree: true })).text, /Hidden/);
  for (const path of ["inner.json", join(cwd, ISSUE.path)]) {
    assert.deepEqual((await plan({ path })).codes, [], path);
  }
});

test("nothing above the served folder is read, whatever Git's variables say", async (t) => {
  const cwd = shop(t);
  assessment(cwd);
  const env = { PATH: process.env.PATH, GIT_DIR: join(cwd, ".git"), GIT_WORK_TREE: cwd };

  for (const served of [join(cwd, "src"), folder(t)]) {
    const { call } = await connect(t, served, { env });
    assert.deepEqual((await call("prepare", { base: "main" })).codes, ["not-a-repository"]);
    assert.deepEqual((await call("assess_start")).codes, ["no-assessment"]);
  }
});

test("it answers all that it was sent, in protocol alone, and ends with its input", (t) => {
  const clientInfo = { name: "test", version: "1" };
  const call = (name, args) => ({ method: "tools/call", params: { name, arguments: args } });
  const messages = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: REVISIONS[0], capabilities: {}, clientInfo },
    },
    { method: "notifications/initialized" },
    { id: 2, ...call("conform_plan", { issue: "x".repeat(17 << 20) }) },
    { id: 3, ...call("conform_plan", { issue: { path: "-" } }) },
    { id: 4, ...call("prepare", { base: "main" }) },
    { id: 5, ...call("conform_plan", { issue: "It is cut \ud83d", base: "main" }) },
    { id: 6, method: "tools/call", params: { name: 7 } },
  ];
  const lines = messages.map((it) => JSON.stringify({ jsonrpc: "2.0", ...it }));
  const input = [...lines, '{"jsonrpc": "2.0", "id": 7, "method": "pi'].join("\n");
  // Node leaves the streams that it has opened non-blocking.
  const serve = (input) =>
    spawn(
      process.execPath,
      ["--import=data:text/javascript,process.stdin;process.stdout", BIN, "-C", shop(t), "mcp"],
      { input },
    );

  const { status, stdout, stderr } = serve(input);
  const replies = stdout
    .trimEnd()
    .split("\n")
    .map(JSON.parse)
    .sort((a, b) => a.id - b.id);
  assert.deepEqual(
    [status, stderr, replies.map(({ id, error, result }) => [id, error?.code ?? result.isError])],
    [
      0,
      "",
      [
        [1, undefined],
        [2, -32600],
        [3, true],
        [4, false],
        [5, false],
        [6, -32602],
        [7, -32700],
      ],
    ],
  );
  assert.deepEqual(serve(""), { status: 0, stdout: "", stderr: "" });
});
