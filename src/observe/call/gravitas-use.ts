import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type { Classification } from "../../domain/classification.ts";
import { Mode, type TaskRequest } from "../../domain/contract.ts";
import { argvDigest } from "../../domain/digest.ts";
import type { GravitasUse } from "../../domain/gravitas-use.ts";
import { commandLine } from "../../domain/text.ts";
import { waiversFor } from "../../policy/contract.ts";
import { maskArgv, maskSecrets } from "../../analysis/secrets/mask.ts";
import type { State } from "../../projections/state.ts";
import { scopeEntries } from "../scope-entries.ts";
import { GravitasFlags } from "../../analysis/shell/gravitas-flags.ts";
import { absolutePath, relativeInside } from "../../domain/paths.ts";
import type { CallSite } from "./site.ts";

type Invoked = Classification["gravitas"][number];

/** A file that the agent could have written earns no exemption by being called `gravitas`. */
const isGenuine = (site: CallSite, { program, cwd }: Invoked): boolean => {
  const inWorkspace = program.includes("/")
    ? relativeInside(site.root, absolutePath(program, cwd, site.home))
    : undefined;
  return inWorkspace === undefined || /^\.gravitas\/|(?:^|\/)node_modules\//.test(inWorkspace);
};

/** These commands change what Gravitas enforces or keeps, whatever the contract says. */
const standingConsent = (flags: GravitasFlags): string | undefined => {
  if (flags.hasUnknownSubcommand) return "run a Gravitas command whose name only a run would show";
  switch (flags.subcommand) {
    case "repair":
      return "start a new chain in place of this session's ledger";
    case "init":
      return flags.isOn("dry-run") || flags.isOn("check") ? undefined : "install Gravitas's hooks and settings";
    case "uninstall":
      return flags.isOn("dry-run") ? undefined : "remove Gravitas's hooks";
    case "gc":
      return "clear out old sessions";
    case "hook":
      return "feed Gravitas a hook payload of its own";
    case "ward init":
      return "write the team's policy";
    case "validators":
      return flags.mayBeOn("record-known-failures") || flags.hasUnknownFlag
        ? "accept the tests that fail now as known failures"
        : undefined;
    case "team push":
    case "panel submit":
    case "panel review":
      // The rules do not see what a `gravitas` command sends, so the person chooses where it goes.
      return flags.mayHave("url") ? "send the project's records to a server that the agent named" : undefined;
    case "seal":
      return flags.mayHave("base") ? "prove and seal the whole branch, with no scope" : undefined;
    default:
      return undefined;
  }
};

/** The contract that `--file` or `--ticket` names. One that cannot be read is the CLI's to refuse. */
const namedRequest = Effect.fnUntraced(
  function* (site: CallSite, flags: GravitasFlags, cwd: string) {
    const [[file], [ticket]] = [flags.values("file"), flags.values("ticket")];
    if (file !== undefined) {
      const { readContractFile } = yield* Effect.promise(() => import("../../project/contract-file.ts"));
      return yield* readContractFile(absolutePath(file, cwd, site.home));
    }
    if (ticket === undefined) return undefined;
    const { ticketRequest } = yield* Effect.promise(() => import("../../project/ward/tickets.ts"));
    return yield* ticketRequest(site.root, ticket);
  },
  Effect.orElseSucceed((): TaskRequest | undefined => undefined),
);

const contractWaivers = Effect.fnUntraced(function* (
  site: CallSite,
  state: State,
  flags: GravitasFlags,
  cwd: string,
  request: TaskRequest | undefined,
) {
  const { subcommand } = flags;
  if (subcommand !== "task start" && subcommand !== "task amend") return [];
  const entries = (typed: ReadonlyArray<string>, from: string) =>
    Effect.orElseSucceed(scopeEntries(typed, site.root, from), () => typed);
  const typedMode = Option.getOrUndefined(Schema.decodeUnknownOption(Mode)(flags.values("mode")[0]));
  const change = {
    scope: [...(yield* entries(request?.scope ?? [], site.root)), ...(yield* entries(flags.values("scope"), cwd))],
    mode: typedMode ?? request?.mode ?? (subcommand === "task start" ? "implement" : undefined),
    drop: flags.values("drop"),
    allowTestChange: yield* entries(flags.values("allow-test-change"), cwd),
    reloadConfig: flags.mayBeOn("reload-config"),
  } as const;
  return waiversFor(state.task, change, "agent");
});

/** What a `gravitas` segment does: the consent that it needs, and the commands that it will run. */
const gravitasUse = Effect.fnUntraced(function* (site: CallSite, state: State, { argv, cwd }: Invoked) {
  const flags = new GravitasFlags(argv);
  if (flags.asksForHelp) return { use: { subcommand: "help", argv: argvDigest(argv) } satisfies GravitasUse, runs: [] };

  const request = flags.subcommand === "task start" ? yield* namedRequest(site, flags, cwd) : undefined;
  const wanted = [standingConsent(flags) ?? [], yield* contractWaivers(site, state, flags, cwd, request)].flat();
  const consent = wanted.length > 0 && {
    consent: wanted.map(maskSecrets),
    command: commandLine(["gravitas", ...maskArgv(argv)]),
  };
  const use: GravitasUse = { subcommand: maskSecrets(flags.subcommand), argv: argvDigest(argv), ...consent };

  const reproducer = flags.subcommand === "repro" ? flags.trailing : [];
  const declared = [...(request?.checks ?? []), ...(request?.reproducers ?? [])].map(({ command }) =>
    commandLine(command),
  );
  const checks = flags.subcommand.startsWith("task ") ? flags.values("check") : [];
  // One word may be a whole command line, as `--check` takes it.
  return {
    use,
    runs: [...checks, ...declared, commandLine(reproducer), ...(reproducer.length === 1 ? reproducer : [])].filter(
      Boolean,
    ),
  };
});

/** The name under which a program that may not be Gravitas is recorded. No event is adopted for it. */
const UNVOUCHED = "unvouched";

/**
 * The `gravitas` segments of a command. One that may be another program still needs consent, since
 * `$(which gravitas) uninstall` is the real one, and it makes the command opaque.
 */
export const gravitasUses = Effect.fnUntraced(function* (
  site: CallSite,
  state: State,
  invoked: ReadonlyArray<Invoked>,
) {
  const uses: Array<{ readonly use: GravitasUse; readonly runs: ReadonlyArray<string> }> = [];
  for (const each of invoked) {
    const { use, runs } = yield* gravitasUse(site, state, each);
    if (isGenuine(site, each)) uses.push({ use, runs });
    else if (use.consent !== undefined) uses.push({ use: { ...use, subcommand: UNVOUCHED }, runs });
  }
  return { uses, allGenuine: invoked.every((each) => isGenuine(site, each)) };
});
