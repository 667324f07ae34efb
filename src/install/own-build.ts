import { bundleFolder, thisBuild } from "../platform/bundle.ts";
import { attempt } from "../platform/files.ts";

/** The build of the running CLI. `bundle.ts` cannot hold this, since start-up loads that without Effect. */
export const ownBuild = attempt("read", bundleFolder, thisBuild);
