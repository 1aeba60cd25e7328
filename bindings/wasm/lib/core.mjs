import { Operations } from "../../node/generated/operations.js";
import { checkWithCallbacks } from "../../node/lib/check.js";
import { checkedReport, requestJson } from "../../node/lib/convert.js";
import { callModule } from "./instance.mjs";

/** @import * as api from "../../node/index.js" */

/** What a `Repository` is to the addon. */
class Core extends Operations {
  /**
   * @param {string} operation
   * @param {object} [request]
   */
  async call(operation, request) {
    return this.callSync(operation, request);
  }

  /**
   * @param {string} operation
   * @param {object} [request]
   */
  callSync(operation, request) {
    return checkedReport(callModule(operation, requestJson(request)));
  }

  /**
   * @override
   * @param {api.JudgedCheckRequest} request
   */
  async check(request) {
    return checkWithCallbacks(this, request);
  }
}

export const core = new Core();
