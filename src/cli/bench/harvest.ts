import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import { harvest as harvestTasks, type HarvestNote } from "../../bench/harvest/harvest.ts";
import { plural } from "../../domain/text.ts";
import { exitWith, jsonFlag, printJson, printLines, textFlag } from "../output.ts";
import { argvOf } from "../task-request.ts";
import { countFlag, printProgress } from "./flags.ts";

const commandFlag = (name: string, description: string) =>
  textFlag(name, description).pipe(Flag.map((command) => (command ? argvOf(command) : undefined)));

const flags = {
  repo: Flag.String("repo").pipe(Flag.withDescription("The repository to read. It is never changed")),
  out: Flag.String("out").pipe(Flag.withDescription("The folder to write the tasks to")),
  limit: countFlag("limit", "Stop at this many tasks").pipe(Flag.withDefault(undefined)),
  range: Flag.String("range").pipe(
    Flag.withDescription("A revision or range (default: HEAD)"),
    Flag.withDefault("HEAD"),
  ),
  test: commandFlag("test", "The test command (default: discovered). With the word %file, it runs once a test file"),
  setup: commandFlag("setup", "A command that prepares a fresh checkout, such as `npm ci`"),
  timeoutSeconds: countFlag("timeout", "Seconds for each command (default: 600)").pipe(Flag.withDefault(undefined)),
  json: jsonFlag,
};

const show = ({ commit, subject, file, note }: HarvestNote) =>
  printProgress(`${file === undefined ? "skipped" : "kept   "} ${commit.slice(0, 10)} ${subject}: ${note}`);

export const harvest = Command.make(
  "harvest",
  flags,
  Effect.fnUntraced(function* ({ json, ...request }) {
    const { commits, findings } = yield* harvestTasks(request, show);
    const kept = findings.filter(({ file }) => file !== undefined).length;
    yield* exitWith(kept > 0 ? 0 : 1);
    if (json) return yield* printJson({ tasks: kept, commits, findings });
    if (findings.length === 0) {
      return yield* printLines([`No tasks: of ${plural(commits, "commit")}, none changes both tests and source.`]);
    }
    yield* printLines([
      `${plural(kept, "task")} in ${request.out}, from ${plural(findings.length, "commit")} tried.`,
      ...(kept === 0 ? ["If the tests need dependencies or a build, give --setup."] : []),
    ]);
  }),
).pipe(Command.withDescription("Make tasks from a git history. It runs that project's tests, in scratch copies."));
