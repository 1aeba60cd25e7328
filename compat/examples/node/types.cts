// The types also serve CommonJS. This is never run.

import reviewproof = require("reviewproof");

reviewproof.explainSync({
  code: "internal",
}) satisfies reviewproof.Report<reviewproof.ExplainResult>;
