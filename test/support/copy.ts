import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import { takeSnapshot } from "../../src/observe/tree/snapshot.ts";
import { Environment } from "../../src/platform/environment.ts";
import { temporaryCopy } from "../../src/trials/copy/copy.ts";
import { runPromise } from "./platform.ts";
import type { Project } from "./project.ts";

type Work<A> = Parameters<typeof runPromise<A, unknown>>[0];

const openCopy = async ({ root, env }: Pick<Project, "root" | "env">, scope: Scope.Scope) => {
  const run = <A>(work: Work<A>) => runPromise(Effect.provideService(work, Environment, env));
  const snapshot = () => run(takeSnapshot(root));
  const copy = await run(Scope.provide(temporaryCopy(root, await snapshot()), scope));
  return {
    folder: copy.folder,
    put: (path: string, text?: string) => run(copy.put(path, text === undefined ? text : Buffer.from(text))),
    reset: (path: string) => run(copy.reset(path)),
    refresh: async () => run(copy.refresh(await snapshot())),
    /** Gives what the script printed, and throws if it fails. */
    sh: async (script: string) => {
      const { exitCode, tail } = await run(copy.run({ id: "script", command: ["sh", "-ec", script] }));
      if (exitCode !== 0) throw new Error(`\`${script}\` exited ${exitCode}: ${tail}`);
      return tail.trim();
    },
  };
};

/** Holds a copy of a scratch project for as long as `use` runs, as one proof does. */
export const inCopy = async <A>(
  project: Pick<Project, "root" | "env">,
  use: (copy: Awaited<ReturnType<typeof openCopy>>) => Promise<A> | A,
) => {
  const scope = Scope.makeUnsafe();
  try {
    return await use(await openCopy(project, scope));
  } finally {
    await runPromise(Scope.close(scope, Exit.void));
  }
};
