import { publishWith, reviewWith } from "../../node/lib/live.js";
import { core } from "./core.mjs";

/** @import * as api from "../index.mjs" */

export { ReviewproofError } from "../../node/lib/error.js";
export * from "../generated/functions.mjs";

export const version = PACKAGE_VERSION;

/** @type {typeof api.publish} */
export const publish = (request) => publishWith(core, request);

/** @type {typeof api.review} */
export const review = (request) => reviewWith(core, request);
