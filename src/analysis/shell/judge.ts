import type { ShellContext } from "../../domain/classification.ts";
import { executes, type Findings, loses, RUNS_CODE, type ShellFinding, unknown } from "./findings.ts";
import { isOneOf, isSoleArgument } from "./flags.ts";
import { displayed, isKnown, UNKNOWN } from "./holes.ts";
import { mentionedDestinations, mentions, possibleCommand } from "./mentions.ts";
import { isGravitas } from "./programs/gravitas.ts";
import { programNamed } from "./programs/index.ts";

/** A program in one of these is what its name says. `./ls` is anybody's script. */
const INSTALLED =
  /^(\/(usr|bin|sbin|opt|snap|nix)\/|[A-Za-z]:\/(windows|program files))|(node_modules\/\.bin|env\w*\/(bin|scripts))\/[^/]+$/i;

const startsWithAny = (argv: ReadonlyArray<string>, prefixes: ReadonlyArray<string> = []): boolean =>
  prefixes.some((prefix) => prefix.match(/\S+/g)?.every((word, at) => withoutDot(word) === withoutDot(argv[at] ?? "")));

const withoutDot = (word: string): string => word.replace(/^\.\//, "");

const PLAIN_NAME = /^[a-z\d_-]+$/;

/** Windows and macOS find `Git.exe` and `RM` too. */
export function programName(path: string): string {
  if (PLAIN_NAME.test(path)) return path;
  const file = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return displayed(file.toLowerCase().replace(/\.(exe|cmd)$/, ""));
}

/** The name may be empty or `sudo`, as in `$SUDO rm -rf data`. */
function lossesIfWrapper(args: ReadonlyArray<string>): Findings {
  const argv = args.slice(Math.max(0, args.findIndex(isKnown)));
  if (!isKnown(argv[0] ?? UNKNOWN)) return [];
  return fromTables(argv, undefined).flatMap((finding): Findings => {
    if (finding.kind === "mayRun") return [finding];
    return finding.kind === "loses" ? [loses(finding.reason)] : [];
  });
}

function fromTables(argv: ReadonlyArray<string>, stdin: string | undefined, orElse?: ShellFinding): Findings {
  const path = argv[0] ?? "";
  const args = argv.slice(1);
  const name = programName(path);
  const program = programNamed(name);
  const asksForHelp = isSoleArgument(args, "--help --version") && !isGravitas(name);
  const findings = program && (asksForHelp ? [] : program({ name, args, stdin }));
  const isBare = name === path || !/[\\/]/.test(path);
  if (findings && (isBare || INSTALLED.test(path.replaceAll("\\", "/")) || isGravitas(name))) return findings;

  const guesses = findings ?? [...mentions(args), ...possibleCommand(argv)];
  if (!isBare) {
    const script: ShellFinding = { kind: "interprets", script: { file: path }, parameters: argv };
    return [...executes([path]), /\.(ba)?sh$/.test(name) ? script : RUNS_CODE, ...guesses];
  }
  if (isKnown(path)) return [orElse ?? unknown(`it runs ${path}, which is not a known program`), ...guesses];
  return [unknown("it runs a program whose name only a run would show"), ...lossesIfWrapper(args)];
}

const isOpaque = (finding: ShellFinding): boolean =>
  finding.kind === "unknown" || (finding.kind === "changes" && finding.opaque);

/** What one program does, by the project's own lists and the built-in tables. */
export function judge(
  argv: ReadonlyArray<string>,
  stdin: string | undefined,
  context: ShellContext,
  orElse?: ShellFinding,
): Findings {
  const listed = fromTables(argv, stdin, orElse);
  const findings = listed.some(isOpaque) ? [...listed, ...mentionedDestinations(argv)] : listed;
  if (startsWithAny(argv, context.destructive)) {
    return [loses("it is listed as destructive in the project's config"), ...findings];
  }
  if (!startsWithAny(argv, context.readOnly)) return findings;
  // The list vouches for what the tables cannot see into. It does not hide an evident write or loss.
  return findings.filter(
    (finding) =>
      !isOneOf(finding.kind, "changes unknown mayRun") &&
      !(finding.kind === "interprets" && "file" in finding.script) &&
      !(finding.kind === "runs" && isHarmlessLauncher(finding.argv, context)),
  );
}

/** `npx tsc --noEmit` is vouched for as a whole, unless its inner command evidently writes or loses something. */
const isHarmlessLauncher = (argv: ReadonlyArray<string>, context: ShellContext): boolean =>
  judge(argv, undefined, { cwd: context.cwd, home: context.home }).every(
    ({ kind }) => !isOneOf(kind, "writes loses runs mayRun interprets"),
  );
