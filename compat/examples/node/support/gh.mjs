// A stand-in for `gh` that keeps one issue in the JSON file named by GH_STATE, and uses no network.
// Each entry of `failures` in that file makes one call fail: `close` before it takes effect,
// `comment` before, and `comment-late` after.

import { readFileSync, writeFileSync } from "node:fs";

const file = process.env.GH_STATE ?? "";
const { issue, failures } = JSON.parse(readFileSync(file, "utf8"));
process.on("exit", () => writeFileSync(file, JSON.stringify({ issue, failures })));

const args = process.argv.slice(2);
/** @param {string} name */
const flag = (name) => args[args.indexOf(name) + 1] ?? "";
/** @param {string} name */
function mayFail(name) {
  if (failures[0] !== name) return;
  console.error(`HTTP 502 (${failures.shift()})`);
  process.exit(1);
}
/** @param {object} changes */
function update(changes) {
  const updatedAt = new Date(Date.parse(issue.updatedAt) + 1000).toISOString();
  Object.assign(issue, changes, { updatedAt });
}

switch (args.slice(0, 2).join(" ")) {
  case "repo view":
    console.log(JSON.stringify({ defaultBranchRef: { name: "main" } }));
    break;
  case "api --paginate":
    console.log(JSON.stringify([{ event: "labeled" }]));
    break;
  case "issue view": {
    const fields = flag("--json").split(",");
    console.log(JSON.stringify(Object.fromEntries(fields.map((name) => [name, issue[name]]))));
    break;
  }
  case "issue edit": {
    const title = args.find((arg) => arg.startsWith("--title="))?.slice("--title=".length);
    update({ title, body: readFileSync(0, "utf8") });
    break;
  }
  case "issue close":
    mayFail("close");
    update({ state: "CLOSED", stateReason: flag("--reason").toUpperCase().replace(" ", "_") });
    break;
  case "issue comment": {
    const body = readFileSync(0, "utf8");
    mayFail("comment");
    const url = `https://github.com/example/shop/issues/7#issuecomment-${issue.comments.length + 1}`;
    update({ comments: [...issue.comments, { body, url }] });
    mayFail("comment-late");
    console.log(url);
    break;
  }
  default:
    console.error(`unknown command: ${args.join(" ")}`);
    process.exit(2);
}
