// A pull request over several pushes, reviewers and people.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { check, prepare, publish } from "reviewproof";
import { branch, onFault, onWholeChange, sarif } from "./forges/branch.mjs";
import { github } from "./forges/github.mjs";
import { gitlab } from "./forges/gitlab.mjs";
import { labels, sections, summaries } from "./forges/pushes.mjs";
import { isWrite, MAINTAINER, TOKEN } from "./forges/server.mjs";
import { git, write } from "./scratch.mjs";

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

async function setUp(t, standIn, faults = [0]) {
  const code = branch(t);
  const { cwd } = code;
  const forge = await standIn(t, cwd);
  const push = (faults) => forge.push(code.commit(faults));
  push(faults);
  function run(findings, { name, ...more } = {}) {
    forge.requests.length = 0;
    const check = { findings, base: "main", fail_on: "critical", ...more };
    return publish({ check, ...forge.target, token: TOKEN, name }, { cwd });
  }
  const thread = (label) =>
    forge.shown().inline.findLast((it) => labels([it.body]).includes(`${label}`));
  const summary = () => summaries(forge.shown().plain).join("\n");
  const inline = () => labels(forge.shown().inline.map(({ body }) => body));
  return { ...code, forge, push, run, thread, summary, inline };
}

for (const standIn of [github, gitlab]) {
  describe(standIn.name, () => {
    test("a blocker outlives silence, is closed with a reason, and comes back with its code", async (t) => {
      const { push, run, thread, summary, inline } = await setUp(t, standIn);
      await run([onFault(0)]);
      push([0]);
      assert.deepEqual(codes(await run([])), ["blocker-forgotten"]);
      assert.match(summary(), /## Blocked by 1 finding\n.*\n- {3}\[`app.js:4`\]\(https:\S+\) · /s);

      push([]);
      assert.deepEqual([codes(await run([])), thread(0).resolved], [[], true]);
      assert.match(thread(0).replies.join(), /^Closed at \w+\. The code that it flagged is gone\./);
      assert.match(summary(), /Since the last push: 1 fixed\./);

      push([0]);
      assert.deepEqual([(await run([])).ok, thread(0).resolved, inline()], [false, false, ["0"]]);
      assert.match(thread(0).replies[1], /^This is open again/);
      assert.match(summary(), /Since the last push: 1 back\./);
    });

    test("a reviewer resolves findings by their ids, for good", async (t) => {
      const { push, run, thread, summary } = await setUp(t, standIn);
      await run([onFault(0), onWholeChange("whole")]);
      push([0]);
      const { earlier_findings } = (await run([])).result.check;
      const resolved = earlier_findings.map(({ id }) => ({ id, reason: "A guard is above." }));

      assert.deepEqual([resolved.length, codes(await run({ findings: [], resolved }))], [2, []]);
      assert.match(thread(0).replies[0], /calls it resolved: A guard is above\./);
      assert.deepEqual(sections(summary()), { "Closed since the last push": ["0", "whole"] });
      push([0]);
      assert.deepEqual([codes(await run([])), sections(summary())], [[], {}]);
      assert.deepEqual([(await run([onFault(0)])).ok, thread(0).resolved], [false, false]);
    });

    test("only a maintainer dismisses, and can take that back", async (t) => {
      const { forge, run, thread, summary, inline } = await setUp(t, standIn, [0, 1]);
      const findings = [onFault(0), onFault(1), onWholeChange("whole")];
      await run(findings);
      const whole = /The whole change.*?`(r\w+)`/.exec(summary())[1];
      function dismissAll(login) {
        forge.resolve(thread(0).id, login);
        forge.reply(thread(1).id, "reviewproof dismiss: the input is ours.", login);
        forge.addNote(`reviewproof dismiss ${whole}`, login);
      }

      for (const login of ["author", "stranger"]) {
        dismissAll(login);
        await run([]);
        assert.deepEqual(sections(summary()), { Blockers: ["0", "1", "whole"] });
      }
      dismissAll(MAINTAINER);
      const reworded = onFault(0, { evidence: "{other} A caller could run code." });
      assert.deepEqual([codes(await run([reworded, ...findings])), inline()], [[], ["0", "1"]]);
      assert.deepEqual(sections(summary()), {
        "Closed since the last push": ["0", "1", "whole"],
        dropped: ["other"],
      });
      assert.match(thread(1).replies[0], /Dismissed by `maintainer`/);

      forge.resolve(thread(0).id, null);
      await run([]);
      assert.deepEqual(sections(summary()).Blockers, ["0"]);
    });

    test("a dismissed nit that becomes critical is shown", async (t) => {
      const { forge, run, thread, inline } = await setUp(t, standIn);
      await run([onFault(0, { severity: "nit" })]);
      forge.resolve(thread(0).id, MAINTAINER);

      assert.deepEqual(
        [(await run([onFault(0, { severity: "warning" })])).ok, inline()],
        [true, ["0"]],
      );
      assert.deepEqual([(await run([onFault(0)])).ok, thread(0).resolved], [false, false]);
      assert.deepEqual([(await run([onFault(0)])).result.comments, inline()], [0, ["0", "0"]]);
    });

    test("a thread that a person opened again is left alone", async (t) => {
      const { forge, push, run, thread } = await setUp(t, standIn);
      await run([onFault(0)]);
      push([]);
      await run([]);
      forge.resolve(thread(0).id, null);
      for (const faults of [[], [0], []]) {
        push(faults);
        await run([]);
        assert.deepEqual([thread(0).resolved, thread(0).replies.length], [false, 1]);
      }
    });

    test("reviewers with no name keep each other's findings and words", async (t) => {
      const { push, run, summary, lineOf } = await setUp(t, standIn, [0, 1]);
      await run({ summary: "{words}", findings: [onWholeChange("whole")] });
      await run(sarif([[lineOf(1), "lint"]]));
      assert.deepEqual(sections(summary()), {
        Blockers: ["lint", "whole"],
        "From the reviewer": ["words"],
      });

      // The same tool may have read other files, until the next push.
      await run(sarif([]));
      assert.deepEqual(sections(summary()).Blockers, ["lint", "whole"]);
      push([0, 1]);
      await run(sarif([[lineOf(1), "lint"]]));
      await run(sarif([]));
      assert.deepEqual(sections(summary()), { Blockers: ["lint", "whole"] });
      push([0, 1]);
      await run(sarif([]));
      assert.deepEqual(sections(summary()), {
        Blockers: ["whole"],
        "Closed since the last push": ["lint"],
      });
    });

    test("no reviewer approves over another's blocker, and an approval goes when it is untrue", async (t) => {
      const { forge, push, run } = await setUp(t, standIn);
      const approve = () => run([], { name: "linter", review_event: "APPROVE" });
      await approve();
      assert.equal(forge.shown().verdict, "approves");

      const { result } = await run([onFault(0)], { name: "model" });
      assert.deepEqual([result.withdrawn, forge.shown().verdict], ["APPROVE", undefined]);
      assert.deepEqual(
        [codes(await approve()), forge.shown().verdict],
        [["event-not-posted"], undefined],
      );

      const [{ id }] = (await run([], { name: "model" })).result.check.earlier_findings;
      await run({ findings: [], resolved: [{ id, reason: "Wrong." }] }, { name: "model" });
      assert.deepEqual([codes(await approve()), forge.shown().verdict], [[], "approves"]);
      push([0]);
      await run([], { name: "model" });
      assert.deepEqual(forge.requests.filter(isWrite).length, 1);
    });

    test("a reviewer with no name passes nothing that another blocks, nor does one that crashes", async (t) => {
      const { forge, push, run, summary } = await setUp(t, standIn);
      await run([], { review_event: "APPROVE" });
      push([0]);
      assert.deepEqual([(await run('[{"path": ')).ok, forge.shown().verdict], [false, undefined]);

      await run([onFault(0, { severity: "warning" })], { fail_on: "warning" });
      const linted = await run(sarif([]), { review_event: "APPROVE" });
      assert.deepEqual([codes(linted), forge.shown().verdict], [["event-not-posted"], undefined]);
      assert.match(summary(), /## Blocked by 1 finding/);
    });

    test("the worst findings have the comments, and the rest still count", async (t) => {
      const { push, run, summary, inline } = await setUp(t, standIn, [0, 1, 2, 3]);
      const nits = [0, 1, 2].map((slot) =>
        onFault(slot, {
          severity: "nit",
          rule: "style",
          evidence: `${"Long. ".repeat(40)}{${slot}}`,
        }),
      );
      const limited = (findings, more) => run(findings, { max_comments: 2, ...more });
      await limited(nits);
      assert.deepEqual(
        [inline(), sections(summary())["More findings, by rule and file"]],
        [["0", "1"], ["2"]],
      );

      push([0, 1, 2, 3]);
      await limited([onFault(3)]);
      assert.deepEqual(
        [inline(), sections(summary())["More findings, by rule and file"]],
        [
          ["0", "3"],
          ["1", "2"],
        ],
      );
      push([1, 2]);
      assert.deepEqual(codes(await limited([], { fail_on: "suggestion" })), [
        "blocker-forgotten",
        "blocker-forgotten",
      ]);
      await limited(nits.slice(1));
      assert.deepEqual(inline(), ["0", "1", "2", "3"]);
    });

    test("a flood fits one summary, counts for the next reviewer, and ends with its tool's silence", async (t) => {
      const { cwd, forge, push, run, summary, inline } = await setUp(t, standIn);
      const lines = Array.from({ length: 600 }, (_, it) => it + 1);
      write(cwd, "app.js", lines.map((it) => `flood_${it}();\n`).join(""));
      git(cwd, "commit", "--quiet", "--all", "--message=Flood");
      forge.push(git(cwd, "rev-parse", "HEAD"));
      const flood = sarif(lines.map((line) => [line, line, line > 200 ? "error" : "note"]));

      await run(flood);
      assert.deepEqual([inline().length, inline().every((it) => it > 200)], [30, true]);
      assert.match(
        summary(),
        /Blocked by 400 findings.*\(critical, lint\) in `app.js`: 370 findings/s,
      );
      await run(flood);
      assert.deepEqual(forge.requests.filter(isWrite), []);
      await run([]);
      assert.match(summary(), /Blocked by 400 findings\n\n.*: 600 open findings/);
      assert(summary().length <= 65_536);

      push([]);
      assert.deepEqual(codes(await run(sarif([]))), []);
      assert.match(summary(), /Nothing blocks\n\n.*: no open findings/);
    });

    test("what the forge lists lets `prepare` ask, and `check` gate", async (t) => {
      const { cwd, forge, push, run, thread } = await setUp(t, standIn, [0, 1, 2]);
      const { account } = (await run([0, 1, 2].map((slot) => onFault(slot)))).result;
      forge.reply(thread(0).id, "It is checked\nabove.", "author");
      forge.resolve(thread(1).id, MAINTAINER);
      push([0, 1]);
      await run([]);
      const request = { base: "main", posted: forge.listed(), posted_by: account };

      const { prompt } = (await prepare(request, { cwd })).result;
      const { result } = await check({ ...request, findings: [] }, { cwd });

      assert.deepEqual(prompt.match(/^ {4}\w+(?=\|.*\{\d\})/gm), ["    finding", "    dismissed"]);
      assert.match(
        prompt,
        /\n {4}code\| fault_0\(input\);\n {4}answer\| author: It is checked above\.\n/,
      );
      assert.deepEqual(
        result.earlier_findings.map(({ status }) => status),
        ["open", "dismissed", "code-gone"],
      );
    });
  });
}

test("a request for changes is posted once, and is lifted with its finding", async (t) => {
  const { forge, push, run, summary } = await setUp(t, github, [0, 1]);
  const nit = onFault(1, { severity: "nit" });
  await run([onFault(0), nit], { review_event: "REQUEST_CHANGES" });
  push([0, 1]);
  const again = await run([], { review_event: "REQUEST_CHANGES" });
  assert.deepEqual([again.result.event, forge.shown().verdict], [null, "objects"]);

  push([1]);
  forge.mayDismiss = false;
  assert.deepEqual([codes(await run([nit])), forge.shown().verdict], [["verdict-left"], "objects"]);
  assert.match(summary(), /request for changes is no longer true.*restricted/);
  forge.mayDismiss = true;
  assert.deepEqual([codes(await run([nit])), forge.shown().verdict], [[], undefined]);
  assert.doesNotMatch(summary(), /no longer true/);
});

test("an empty draft is cleared, and a person's is left and told of", async (t) => {
  const [empty, written] = [await setUp(t, github), await setUp(t, github)];
  empty.forge.addDraft();
  written.forge.addDraft("Not ready.");

  assert.deepEqual(
    [codes(await empty.run([onFault(0)])), empty.inline()],
    [["severity-reached"], ["0"]],
  );
  assert.deepEqual(codes(await written.run([onFault(0)])), ["severity-reached", "draft-review"]);
  assert.deepEqual(
    [written.forge.requests.filter(isWrite).length, labels([written.summary()])],
    [1, ["0"]],
  );
});
