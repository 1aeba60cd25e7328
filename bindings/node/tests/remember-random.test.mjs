// Random pushes, runs, kills and people, beside a model of what must then block.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { publish } from "reviewproof";
import { branch, onFault, onWholeChange, sarif } from "./forges/branch.mjs";
import { github } from "./forges/github.mjs";
import { gitlab } from "./forges/gitlab.mjs";
import { labels, sections, summaries } from "./forges/pushes.mjs";
import { MAINTAINER, refuse, TOKEN } from "./forges/server.mjs";

const SEEDS = Number(process.env.REVIEWPROOF_TEST_SEEDS ?? 3);
const STEPS = 40;
const MOST_COMMENTS = 3;
/** The model finds the first four, of which the last is a nit, and the linter the others. */
const [MODELS, LINTERS, NIT] = [[0, 1, 2, 3], [4, 5], 3];
const WHOLE = "whole";

/** Numbers from 0 up to 1, by Lehmer's generator. */
function generator(seed) {
  let state = (seed + 1) * 7919;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

class World {
  faults = [0, 1, 4];
  /** The labels that a finished run has reported, and that nothing can have closed since. */
  open = new Set();
  /** Those that any run has reported. */
  reported = new Set();
  /** Those that a maintainer has ever dismissed. */
  dismissed = new Set();
  /** The id of each label, where a result has shown it. */
  ids = new Map();
  log = [];

  constructor(code, forge, random) {
    Object.assign(this, { code, forge, random });
    forge.push(code.commit(this.faults));
  }

  pick = (items) => items[Math.floor(this.random() * items.length)];
  some = (items, share) => items.filter(() => this.random() < share);
  stands = (label) => label === WHOLE || this.faults.includes(Number(label));

  push() {
    const slot = this.pick([...MODELS, ...LINTERS]);
    this.faults = this.stands(slot)
      ? this.faults.filter((it) => it !== slot)
      : [...this.faults, slot];
    const how = this.pick(["commit", "commit", "rewrite"]);
    this.forge.push(this.code[how](this.faults));
    return `${how} ${this.faults}`;
  }

  person() {
    const thread = this.pick(this.forge.shown().inline);
    if (thread === undefined) return "nobody";
    const [login, act] = [
      this.pick([MAINTAINER, "author", "stranger"]),
      this.pick(["resolves", "replies", "reopens"]),
    ];
    if (act === "replies") this.forge.reply(thread.id, "reviewproof dismiss", login);
    else this.forge.resolve(thread.id, act === "resolves" ? login : null);
    const [label] = labels([thread.body]);
    if (login === MAINTAINER && act !== "reopens") this.dismissed.add(label);
    return `${login} ${act} ${label}`;
  }

  /** What a reviewer says: its findings, their labels, and the labels that it may close. */
  review(isLinter = this.random() < 0.4) {
    const slots = this.some(
      (isLinter ? LINTERS : MODELS).filter(this.stands),
      isLinter ? 0.9 : 0.5,
    );
    if (isLinter) {
      const findings = sarif(slots.map((it) => [this.code.lineOf(it), it]));
      return { findings, has: slots.map(String), closes: LINTERS.map(String) };
    }
    const whole = this.some([WHOLE], 0.3);
    const closes = this.some([...this.ids.keys()], 0.15);
    const findings = {
      findings: [
        ...slots.map((it) => onFault(it, it === NIT && { severity: "nit" })),
        ...whole.map((it) => onWholeChange(it)),
      ],
      resolved: closes.map((label) => ({ id: this.ids.get(label), reason: "It is guarded." })),
    };
    return { findings, has: [...slots.map(String), ...whole], closes };
  }

  async publish({ findings }) {
    const check = {
      findings,
      base: "main",
      fail_on: "critical",
      review_event: "APPROVE",
      max_comments: MOST_COMMENTS,
    };
    const report = await publish(
      { check, ...this.forge.target, token: TOKEN },
      { cwd: this.code.cwd },
    );
    for (const { id, text } of report.result.check.earlier_findings ?? [])
      this.ids.set(labels([text])[0], id);
    return report;
  }

  /** Of runs at once, either may have the last word. */
  note(reviews, areFinished) {
    const has = reviews.flatMap((it) => it.has);
    for (const label of has) {
      this.reported.add(label);
      if (areFinished) this.open.add(label);
    }
    for (const review of reviews) {
      for (const label of review.closes.filter((it) => !review.has.includes(it)))
        this.open.delete(label);
    }
    return reviews.map(({ has, closes }) => `has ${has}, closes ${closes}`).join("; ");
  }

  async run() {
    const review = this.review();
    const line = this.note([review], true);
    this.log.push(line);
    this.verify(await this.publish(review));
    return "ran";
  }

  async kill() {
    const [review, isDone] = [this.review(), this.random() < 0.5];
    let left = 8 + Math.floor(this.random() * 24);
    this.forge.intercept = async (request, answer) => {
      left -= 1;
      if (left > 0) return answer(request);
      if (left === 0 && isDone) await answer(request);
      return refuse(401, "Killed");
    };
    const isFinished = await this.publish(review).then(
      () => left > 0,
      ({ code }) => assert.equal(code, "forge-refused") ?? false,
    );
    this.forge.intercept = (request, answer) => answer(request);
    return `killed: ${this.note([review], isFinished)}`;
  }

  async race() {
    const first = this.review();
    const reviews = [first, this.pick([first, this.review()])];
    const delays = generator(Math.floor(this.random() * 1000));
    this.forge.intercept = (request, answer) => sleep(delays() * 8).then(() => answer(request));
    await Promise.all(reviews.map((it) => this.publish(it)));
    this.forge.intercept = (request, answer) => answer(request);
    this.log.push(this.note(reviews, true));
    this.verifyOnce();
    return "raced";
  }

  verifyOnce() {
    const { inline, plain } = this.forge.shown();
    const posted = labels(inline.map(({ body }) => body));
    assert.deepEqual(posted, [...new Set(posted)], "a comment is doubled");
    assert(summaries(plain).length <= 1, "the summary is doubled");
    for (const { replies } of inline) {
      assert(
        replies.every((it, index) => it !== replies[index - 1]),
        "a reply is doubled",
      );
    }
  }

  verify({ ok }) {
    this.verifyOnce();
    const { plain, verdict } = this.forge.shown();
    const blocks = (label) => this.stands(label) && label !== `${NIT}`;
    const must = [...this.open].filter((it) => blocks(it) && !this.dismissed.has(it));
    const listed = sections(summaries(plain)[0] ?? "");
    const shown = [
      ...(listed.Blockers ?? []),
      ...(listed["More blockers, by rule and file"] ?? []),
    ];

    assert.deepEqual(
      must.filter((it) => !shown.includes(it)),
      [],
      "a blocker is lost",
    );
    assert.deepEqual(
      shown.filter((it) => !this.reported.has(it) || !blocks(it)),
      [],
      "a blocker is invented",
    );
    assert.deepEqual([ok, verdict === "approves"], [shown.length === 0, shown.length === 0]);
  }
}

for (const standIn of [github, gitlab]) {
  for (let seed = 0; seed < SEEDS; seed += 1) {
    test(`${standIn.name}, seed ${seed}: no blocker is lost, and no comment doubled`, async (t) => {
      const code = branch(t);
      const world = new World(
        code,
        await standIn(t, code.cwd),
        generator(seed * 2 + Number(standIn === gitlab)),
      );
      const steps = ["push", "push", "push", "run", "run", "run", "person", "kill", "race"];
      try {
        for (let step = 0; step < STEPS; step += 1)
          world.log.push(await world[world.pick(steps)]());
        await world.run();
      } catch (error) {
        t.diagnostic(world.log.join("\n"));
        throw error;
      }
    });
  }
}
