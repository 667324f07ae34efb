// A data file's name seldom says whom it serves. Who names it does.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { isCode } from "../analysis/file-names.ts";
import { type Side, sideOf } from "../analysis/sides.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { filesNaming } from "../related/tests.ts";

const IN_PRODUCT = /(?:^|\/)(?:src|lib|app|pkg|internal)\//;
const LIKE_A_FIXTURE = /expected|fixture|golden|snapshot|cases|sample|baseline|vector|test/i;
/** Code that may be nothing but what the tests expect. */
const NAMED_AS_FIXTURE = /(?:^|\/)(?:(?:test[-_]?)?cases|expect(?:ed|ations)|fixtures?|golden)\.\w+$/i;
/** A sweep over more than this is no edit of one test's data. */
const MOST_FILES = 20;

const sideByUsers = (path: string, users: ReadonlyArray<string>): Side => {
  const [byTests, byProduct] = [
    users.some((user) => sideOf(user) === "test"),
    users.some((user) => sideOf(user) !== "test"),
  ];
  if (byProduct) return "source";
  // The product may find its own data by a path that it computes.
  if (byTests) return !IN_PRODUCT.test(path) || LIKE_A_FIXTURE.test(path) ? "test" : "source";
  return path.includes("/") && !path.endsWith(".txt") ? "source" : "project";
};

/** The side of each changed file of data that its name alone would put on the source side. */
export const sidesOfData = Effect.fnUntraced(function* (
  root: string,
  snapshot: Snapshot,
  paths: ReadonlyArray<string>,
) {
  const data = paths.filter((path) => sideOf(path) === "source" && (!isCode(path) || NAMED_AS_FIXTURE.test(path)));
  const sides = new Map<string, Side>();
  if (data.length === 0 || data.length > MOST_FILES) return sides;
  const mayUseData = (path: string) => isCode(path) || posix.basename(path) === "package.json";
  const naming = yield* filesNaming(root, snapshot, mayUseData);
  for (const path of data)
    sides.set(
      path,
      sideByUsers(
        path,
        naming(posix.basename(path)).filter((user) => user !== path),
      ),
    );
  return sides;
});
