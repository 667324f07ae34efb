import gt from "semver/functions/gt.js";
import valid from "semver/functions/valid.js";

/** By the rules of semantic versions. A text that is not one is neither newer nor older than any other. */
export const isNewer = (version: string, than: string): boolean =>
  valid(version) !== null && valid(than) !== null && gt(version, than);
