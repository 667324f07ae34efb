import * as Effect from "effect/Effect";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { Environment, type Variables } from "../../platform/environment.ts";
import { attempt, Files } from "../../platform/files.ts";
import { stopServices } from "../../daemon/control.ts";
import { runtimeLayout } from "../../daemon/layout.ts";
import { scratchFolder } from "../../platform/scratch.ts";

/** These would lead a host, git or Gravitas back to the person's own settings, or to their session. */
const LEADS_OUT =
  /^(?:XDG_\w+_HOME|GRAVITAS_(?!SERVICE$)\w+|GIT_(?:DIR|WORK_TREE|INDEX_FILE)|CODEX_HOME|\w+_CONFIG_DIR)$/;

const GIT_IDENTITY = "[user]\n\tname = GravitasBench\n\temail = bench@example.com\n";

/**
 * The environment of one episode: a new home folder, so that no episode learns from another and no arm sees hooks or
 * skills of the person's. It starts as a copy of `template`. A service that was started in it ends with the scope.
 */
export const scratchHome = Effect.fnUntraced(function* (template: string | undefined) {
  const [home, temp] = [yield* scratchFolder("bench"), yield* scratchFolder("bench")];
  yield* (yield* Files).write(join(home, ".gitconfig"), GIT_IDENTITY, { fsync: false });
  if (template !== undefined) {
    // Links are followed, so that nothing is written back through one.
    yield* attempt("copy", template, () => cpSync(template, home, { recursive: true, dereference: true }));
  }
  const inherited = Object.entries(yield* Environment).filter(([name]) => !LEADS_OUT.test(name));
  const variables: Variables = { ...Object.fromEntries(inherited), HOME: home, USERPROFILE: home, TMPDIR: temp };
  yield* Effect.addFinalizer(() => Effect.ignore(stopServices(runtimeLayout(variables))));
  return variables;
});
