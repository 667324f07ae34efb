import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../domain/config.ts";
import type { Failures } from "../domain/run.ts";
import { plural } from "../domain/text.ts";
import { hasGit } from "../observe/git/repository.ts";
import { Git } from "../platform/git.ts";
import { someTests } from "../policy/failure-gap.ts";
import { recordKnownFailures } from "../task/accept-failures.ts";
import { printJson, printLines, remark } from "./output.ts";
import { showProgress } from "./progress.ts";
import { useSession } from "./session.ts";
import { verdictLines } from "./verdict-text.ts";

const MOST_SHOWN = 20;

const DIRTY =
  "Warning: the tree has uncommitted changes, and no task is open to tell what came before them. Any test that they broke was recorded too.";

const hasUncommittedWork = Effect.fnUntraced(function* (root: string) {
  if (!(yield* hasGit(root))) return false;
  return Boolean(yield* (yield* Git).answer(root, ["status", "--porcelain", "--", ".", ":!.gravitas"]));
});

const recordedLines = (id: string, names: ReadonlyArray<string>, failures: Failures | undefined): Array<string> => {
  const why = failures?.note === undefined ? "the change broke it" : failures.note;
  return [
    `${id}: ${plural(names.length, "known failure")} recorded in ${CONFIG_PATH}`,
    ...names.slice(0, MOST_SHOWN).map((name) => `  ${name}`),
    ...(names.length > MOST_SHOWN ? [`  and ${names.length - MOST_SHOWN} more`] : []),
    ...(failures?.new.length ? [`Not recorded, since ${why}: ${someTests(failures.new, failures.omitted)}`] : []),
  ];
};

export const recordFailures = Effect.fnUntraced(function* (id: string | undefined, json: boolean) {
  const session = yield* useSession({ id, writes: true }, json);
  const isDirty = yield* hasUncommittedWork(session.root);
  const { known, leftOut, verdict } = yield* recordKnownFailures(session, showProgress({ toStderr: json }));
  const isAnyKnown = [...known.values()].some((names) => names.length > 0);
  if (verdict === undefined && isAnyKnown && isDirty) yield* remark([DIRTY]);

  const recorded = Array.from(known, ([id, knownFailures]) => ({ id, knownFailures }));
  if (json) return yield* printJson({ recorded, verdict: verdict?.verdict });
  yield* printLines([
    ...recorded.flatMap(({ id, knownFailures }) => recordedLines(id, knownFailures, leftOut?.get(id))),
    ...(isAnyKnown
      ? [`Commit ${CONFIG_PATH}, and they are known to everyone. CI goes by it once the base branch has it.`]
      : []),
    ...(verdict ? verdictLines(verdict) : []),
  ]);
});
