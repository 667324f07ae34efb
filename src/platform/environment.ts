import * as Context from "effect/Context";
import type { Variables } from "./folders.ts";

export { userFolders, type Variables } from "./folders.ts";

/** The caller's environment variables. The resident service provides each hook's own, so nothing reads `process.env`. */
export class Environment extends Context.Service<Environment, Variables>()("gravitas/Environment") {}
