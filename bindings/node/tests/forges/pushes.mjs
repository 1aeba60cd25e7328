// A branch that is pushed three times, and what a reviewer finds each time.

import { folder, git, write } from "../scratch.mjs";

const lines = (name, count) => Array.from({ length: count }, (_, it) => `${name}_${it + 1}();`);

/** A finding whose label, in braces, shows where it ends up. */
export const finding = (label, path, quote, more) => ({
  path,
  quote,
  evidence: `{${label}}`,
  ...more,
});

/** The labels in `texts`, sorted. */
export const labels = (texts) =>
  texts.flatMap((text) => [...text.matchAll(/\{([\w-]+)\}/g)].map(([, it]) => it)).sort();

export const summaries = (texts) => texts.filter((it) => it.startsWith("<!-- reviewproof:summary"));

/** The labels under each heading of a summary. Those of its fold are under `dropped`. */
export function sections(summary) {
  const [, ...parts] = summary.replace(/^<details>/gm, "### dropped\n").split(/^### /m);
  return Object.fromEntries(parts.map((part) => [part.split("\n")[0], labels([part])]));
}

/** `count` findings, each on its own line of `src/many.js`. */
export const many = (count) =>
  lines("many", count).map((quote, index) => finding(`many-${index + 1}`, "src/many.js", quote));

export function pushes(t) {
  const cwd = folder(t);
  function commit(files) {
    for (const [path, rows] of Object.entries(files)) write(cwd, path, `${rows.join("\n")}\n`);
    git(cwd, "add", ".");
    git(cwd, "commit", "--quiet", "--message=Change");
    return git(cwd, "rev-parse", "HEAD");
  }
  git(cwd, "init", "--quiet", "--template=", "--initial-branch=main");
  commit({ "src/cart.js": lines("cart", 40), "src/old.js": lines("tax", 20) });
  git(cwd, "branch", "topic");
  commit({ "later.js": ["later();"] });
  git(cwd, "checkout", "--quiet", "topic");
  git(cwd, "mv", "src/old.js", "src/tax.js");

  const cart = lines("cart", 40).with(9, "query(name);").with(29, "total(items);");
  const mended = ["top();", ...cart.with(9, "bound(name);")];
  const heads = [
    commit({
      "src/cart.js": cart,
      "src/tax.js": lines("tax", 20).with(4, "round(rate);"),
      "src/many.js": lines("many", 250),
    }),
    commit({ "src/cart.js": mended }),
    commit({ "src/cart.js": ["first();", "second();", ...mended] }),
  ];

  const lasting = [
    finding("range", "src/cart.js", "cart_29();\ntotal(items);", { replacement: "sum(items);" }),
    finding("deleted", "src/cart.js", "cart_30();"),
    finding("context", "src/cart.js", "cart_12();", { evidence: "{context}\n/merge" }),
    finding("renamed", "src/tax.js", "round(rate);"),
    finding("whole", null),
    finding("invented", "src/cart.js", "eval(input);"),
  ];
  const top = finding("top", "src/cart.js", "top();");
  const findings = [
    [...lasting, finding("mended", "src/cart.js", "query(name);")],
    [...lasting, top],
    [...lasting, top, finding("second", "src/cart.js", "second();")],
  ];
  return { cwd, heads, findings };
}
