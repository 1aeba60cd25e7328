import workerd from "workerd";

/** The path of the runtime's program. */
export const WORKERD = workerd.default;
