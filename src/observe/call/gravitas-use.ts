import * as Effect from "effect/Effect";
import { maskArgv } from "../../analysis/secrets/mask.ts";
import { certainToggles, flagsInRole, isGiven, possibleFlags } from "../../analysis/shell/programs/gravitas.ts";
import { type ParsedArgv, parseArgv, textsOf } from "../../domain/argv.ts";
import type { Classification } from "../../domain/classification.ts";
import { Mode, type TaskRequest } from "../../domain/contract.ts";
import { argvDigest } from "../../domain/digest.ts";
import type { GravitasRequest, GravitasUse, Loosening } from "../../domain/gravitas-use.ts";
import { absolutePath, relativeInside } from "../../domain/paths.ts";
import { commandLine } from "../../domain/text.ts";
import { unlessEmpty } from "../../domain/primitives.ts";
import { scopeEntries } from "../scope-entries.ts";
import type { Masker } from "./masking.ts";
import type { CallSite } from "./site.ts";

type Invoked = Classification["gravitas"][number];

/** A file that the agent could have written earns no exemption by being called `gravitas`. */
const isGenuine = (site: CallSite, { program, cwd }: Invoked): boolean => {
  const inWorkspace = program.includes("/")
    ? relativeInside(site.root, absolutePath(program, cwd, site.home))
    : undefined;
  return inWorkspace === undefined || /^\.gravitas\/|(?:^|\/)node_modules\//.test(inWorkspace);
};

/** The task that `--file` or `--ticket` names. One that cannot be read is the CLI's to refuse. */
const namedTask = Effect.fnUntraced(
  function* (site: CallSite, parsed: ParsedArgv, cwd: string) {
    const [[file], [ticket]] = [textsOf(parsed, "file"), textsOf(parsed, "ticket")];
    if (file !== undefined) {
      const { readContractFile } = yield* Effect.promise(() => import("../../project/contract-file.ts"));
      return yield* readContractFile(absolutePath(file, cwd, site.home));
    }
    if (ticket === undefined) return undefined;
    const { ticketRequest } = yield* Effect.promise(() => import("../../project/ward/tickets.ts"));
    return yield* ticketRequest(site.root, ticket);
  },
  Effect.catchTag(["FileError", "InvalidInput"], () => Effect.undefined),
);

const looseningOf = Effect.fnUntraced(function* (
  { root }: CallSite,
  parsed: ParsedArgv,
  cwd: string,
  task: TaskRequest | undefined,
  mask: Masker,
) {
  const entries = (typed: ReadonlyArray<string>, from: string) =>
    scopeEntries(typed, root, from).pipe(
      Effect.catchTag(["FileError", "InvalidInput"], () => Effect.succeed(typed)),
      Effect.map((resolved) => resolved.map(mask)),
    );
  const typedMode = Mode.literals.find((mode) => mode === textsOf(parsed, "mode")[0]);
  const loosening: Loosening = {
    scope: [...(yield* entries(task?.scope ?? [], root)), ...(yield* entries(textsOf(parsed, "scope"), cwd))],
    mode: typedMode ?? task?.mode ?? (parsed.spec?.contract === "starts" ? "implement" : undefined),
    drop: textsOf(parsed, "drop").map(mask),
    allowTestChange: yield* entries(textsOf(parsed, "allow-test-change"), cwd),
    allowUntested: unlessEmpty(yield* entries(textsOf(parsed, "allow-untested"), cwd)),
    reloadConfig: isGiven(parsed, "reload-config") || undefined,
  };
  return loosening;
});

/** How the classifier shows what only a run would reveal, and a wildcard, which may match a file of any name. */
const HOLE = /[…*?]/;

const requestOf = (parsed: ParsedArgv, loosening: Loosening | undefined): GravitasRequest | undefined => {
  if (HOLE.test(parsed.name)) return { mayHave: [], hasOn: [] };
  if (parsed.spec?.consent === undefined && loosening === undefined) return undefined;
  return { name: parsed.name, mayHave: possibleFlags(parsed), hasOn: certainToggles(parsed), loosening };
};

/** The commands that Gravitas is asked to run, now or at each `prove`. */
const runsOf = (parsed: ParsedArgv, task: TaskRequest | undefined): Array<string> => {
  const takesCommand = Object.values(parsed.spec?.arguments ?? {}).some(({ role }) => role === "command");
  const words = takesCommand ? parsed.trailing : [];
  const declared = [...(task?.checks ?? []), ...(task?.reproducers ?? [])];
  return [
    ...flagsInRole(parsed, "command").flatMap((name) => textsOf(parsed, name)),
    ...declared.map(({ command }) => commandLine(command)),
    commandLine(words),
    // One word may be a whole command line, as `--check` takes it.
    ...(words.length === 1 ? words : []),
  ].filter(Boolean);
};

const gravitasUse = Effect.fnUntraced(function* (site: CallSite, { argv, cwd }: Invoked, mask: Masker) {
  const parsed = parseArgv(argv);
  if (parsed.asksFor) return { use: { subcommand: "help", argv: argvDigest(argv) } satisfies GravitasUse, runs: [] };

  const contract = parsed.spec?.contract;
  const task = contract === "starts" ? yield* namedTask(site, parsed, cwd) : undefined;
  const request = requestOf(parsed, contract && (yield* looseningOf(site, parsed, cwd, task, mask)));
  const command = request && commandLine(["gravitas", ...maskArgv(argv).map(mask)]);
  const use: GravitasUse = { subcommand: mask(parsed.name), argv: argvDigest(argv), request, command };
  return { use, runs: runsOf(parsed, task) };
});

/** The name under which a program that may not be Gravitas is recorded. No event is adopted for it. */
const UNVOUCHED = "unvouched";

/**
 * The `gravitas` segments of a command, and the commands that they will run. One that may be another program still
 * needs consent, since `$(which gravitas) uninstall` is the real one, and it makes the command opaque.
 */
export const gravitasUses = Effect.fnUntraced(function* (
  site: CallSite,
  invoked: ReadonlyArray<Invoked>,
  mask: Masker,
) {
  const uses: Array<{ readonly use: GravitasUse; readonly runs: ReadonlyArray<string> }> = [];
  for (const each of invoked) {
    const { use, runs } = yield* gravitasUse(site, each, mask);
    if (isGenuine(site, each)) uses.push({ use, runs });
    else if (use.request !== undefined) uses.push({ use: { ...use, subcommand: UNVOUCHED }, runs });
  }
  return { uses, allGenuine: invoked.every((each) => isGenuine(site, each)) };
});
