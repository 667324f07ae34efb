import * as Effect from "effect/Effect";
import { join, resolve } from "node:path";
import { InvalidInput, Refusal } from "../domain/problem.ts";
import { acquireLock } from "../ledger/lock.ts";
import { exists, Files, textAt } from "../platform/files.ts";
import { decodeFile } from "../platform/json.ts";
import { Episode } from "./episode.ts";

const EPISODES_FILE = "episodes.jsonl";
const MOST_BYTES = 256 * 1024 * 1024;

const decodeLine = (line: string, place: string) =>
  Effect.try({
    try: (): unknown => JSON.parse(line),
    catch: () => new InvalidInput({ message: `${place} is not valid JSON.`, next: "Fix or remove that line." }),
  }).pipe(Effect.flatMap((value) => decodeFile(Episode, value, place)));

const readFile = Effect.fnUntraced(function* (file: string) {
  const lines = (yield* textAt(file, MOST_BYTES)).split("\n");
  const episodes: Array<Episode> = [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() !== "") episodes.push(yield* decodeLine(line, `${file}:${index + 1}`));
  }
  return episodes;
});

/** The episodes of a run, given its folder or its file. */
export const readResults = Effect.fnUntraced(function* (path: string) {
  const isFile = (yield* (yield* Files).stat(path))?.isFile();
  const file = isFile ? resolve(path) : resolve(path, EPISODES_FILE);
  const episodes = yield* readFile(file);
  if (episodes.length > 0) return { file, episodes };
  return yield* new Refusal({
    message: `There are no episodes in ${file}.`,
    next: "Play some with `gravitas bench run`.",
  });
});

/** A run's results, which one process at a time may add to. The file is replaced whole, so no interruption tears it. */
export const openResults = Effect.fnUntraced(function* (folder: string) {
  const files = yield* Files;
  const file = join(resolve(folder), EPISODES_FILE);
  if (!(yield* exists(file))) yield* files.write(file, "");
  yield* Effect.acquireRelease(acquireLock(file), (lock) => lock.release, { interruptible: true });
  const episodes = yield* readFile(file);
  return {
    file,
    episodes: episodes as ReadonlyArray<Episode>,
    add: (episode: Episode) =>
      Effect.suspend(() => {
        episodes.push(episode);
        return files.write(file, episodes.map((each) => `${JSON.stringify(each)}\n`).join(""));
      }),
  };
});
