import { isNewer } from "../domain/version.ts";
import type { Build } from "../platform/bundle.ts";

/** What to say when the hooks run an older Gravitas than this CLI. An older CLI must not invite a downgrade. */
export const staleHooksNotice = (cli: Build, hooks: Build | undefined): string | undefined => {
  if (hooks === undefined || hooks.build === cli.build) return undefined;
  const next = "Run `gravitas init` to update them.";
  if (hooks.version === cli.version) return `The hooks run another build of Gravitas ${cli.version}. ${next}`;
  if (!isNewer(cli.version, hooks.version)) return undefined;
  return `This CLI is ${cli.version}, and the hooks still run ${hooks.version}. ${next}`;
};
