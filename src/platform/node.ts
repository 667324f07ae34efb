import * as Context from "effect/Context";
import { Caches } from "./caches.ts";
import { Environment, type Variables } from "./environment.ts";
import { Files, nodeFiles } from "./files.ts";
import { Git, nodeGit } from "./git.ts";

/** What it takes to look at a workspace. Running its code takes `Processes` too, which only `hook/prove-at-stop.ts` takes in a hook. */
export type Platform = Caches | Environment | Files | Git;

/** The real services. They are plain values, since building a layer would cost a hook more than its work. */
export const nodePlatform = (variables: Variables): Context.Context<Platform> =>
  Context.make(Environment, variables).pipe(
    Context.add(Files, nodeFiles),
    Context.add(Git, nodeGit),
    Context.add(Caches, new Map()),
  );
