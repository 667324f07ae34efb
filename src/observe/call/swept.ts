import * as Effect from "effect/Effect";
import type { Target } from "../../domain/call.ts";
import type { Discard, Loss } from "../../domain/classification.ts";
import { CONFIG_PATH } from "../../domain/config.ts";
import { HOOK_SETTINGS } from "../../domain/hook-settings.ts";
import { Git } from "../../platform/git.ts";
import { isOutside } from "../../domain/globs.ts";
import { hasGit } from "../git/repository.ts";
import { isInside } from "../../domain/paths.ts";
import { locate, type Site } from "./site.ts";

const SETTINGS = [CONFIG_PATH, ...HOOK_SETTINGS.filter((path) => !isOutside(path))];

const sweptBy = Effect.fnUntraced(function* (site: Site, { path: sent, what }: Discard) {
  const { path, zone } = yield* locate(site, sent, { writes: true, removes: true });
  if (zone !== "protected" || !(yield* hasGit(site.root))) return [];
  if (what === "ignored") return [".gravitas"];
  const untracked = yield* (yield* Git).records(site.root, [
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
    "--",
    ...SETTINGS,
  ]);
  return untracked.filter((file) => path === "." || isInside(path, file));
});

/** `git clean` names no file, and takes settings that are not committed yet. With `-x` it takes the ledger too. */
export const sweptAway = Effect.fnUntraced(function* (site: Site, losses: ReadonlyArray<Loss>) {
  const cleans = losses
    .flatMap(({ discards = [] }) => discards)
    .filter(({ what }) => what === "ignored" || what === "untracked");
  const paths = yield* Effect.forEach(cleans, (discard) => sweptBy(site, discard));
  return paths.flat().map((path): Target => ({ path, how: "delete", zone: "protected", found: "file" }));
});
