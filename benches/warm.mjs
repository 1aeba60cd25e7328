// Prints the median time, in milliseconds, of one request again and again on one handle.

import { Repository } from "../bindings/node/index.js";

const WARM_UP = 20;
const ROUNDS = 200;

const [folder, json = ""] = process.argv.slice(2);
const repository = new Repository(folder);
const request = JSON.parse(json);

const times = Array.from({ length: WARM_UP + ROUNDS }, () => {
  const start = performance.now();
  const report = repository.compareApprovedPayloadSync(request);
  if (!report.ok) throw new Error(JSON.stringify(report.diagnostics));
  return performance.now() - start;
});
console.log(times.slice(WARM_UP).sort((one, other) => one - other)[ROUNDS / 2]);
