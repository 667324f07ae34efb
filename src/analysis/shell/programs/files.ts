import type { Findings, Program, ProgramTable, ShellFinding } from "../findings.ts";
import { changes, discards, keeping, loses, prints, reads, shows, when, writes } from "../findings.ts";
import { type Arguments, hasWord, withDefault } from "../flags.ts";
import { isKnown, UNKNOWN, WILDCARD } from "../holes.ts";
import { patchWrites } from "../patch.ts";
import { FRESH_TEMPORARY } from "../paths.ts";
import { always, program } from "./shapes.ts";

const DATA_FILE = /\.(db|sqlite3?|rdb|tfstate)$|(^|\/)\.git\//;

export function removal(paths: ReadonlyArray<string>, isRecursive: boolean): Findings {
  if (isRecursive) {
    const deletions = paths.map((path): ShellFinding => ({
      kind: "writes",
      path,
      how: "delete",
      folder: !/[^/]\.\w+$/.test(path),
    }));
    return [discards("it deletes whole folders", paths, "all"), ...deletions];
  }
  const sweeps = paths.some((path) => path.includes(WILDCARD));
  const isHidden = (path: string) => !isKnown(path) && !path.startsWith("/tmp/");
  return [
    ...when(paths.some(isHidden), loses("it deletes a file that only a run would show")),
    ...when(sweeps, discards("it deletes every file that matches a pattern", paths, "all")),
    ...writes(paths, "delete"),
  ];
}

const rm = program({ abbreviated: "--recursive" }, (args) => removal(args.operands, args.has("-r -R --recursive")));

export const folders = (paths: ReadonlyArray<string>, how: "touch" | "delete"): Findings =>
  paths.map((path) => ({ kind: "writes", path, how, folder: true }));

const SYSTEM_FOLDER = /^\/(\ufdd3\*|(etc|usr|var|bin|lib|home|boot|root|Users)(\/[^/]*)?\/?)?$/;

/** `chmod -x f` has a mode that looks like a flag. */
const permissions: Program = ({ args }) => {
  const isFlag = (word: string) => /^(-[RfvchHLP]+|--.*)$/.test(word);
  const operands = args.filter((word) => !isFlag(word));
  const paths = hasWord(args, /^--reference/) ? operands : operands.slice(1);
  const isRecursive = args.some((word) => isFlag(word) && /^-\w*R|^--recursive/.test(word));
  const wrecks = isRecursive && (hasWord(paths, SYSTEM_FOLDER) || /^0+$/.test(operands[0] ?? ""));
  return [
    ...when(wrecks, loses("it overwrites the permissions of a whole tree")),
    ...writes(withDefault(paths, UNKNOWN), "touch"),
  ];
};

const dd: Program = ({ args }) => {
  const operand = (key: string) => args.filter((word) => word.startsWith(key)).map((word) => word.slice(key.length));
  const [inputs, targets] = [operand("if="), operand("of=")];
  if (targets.length === 0) return shows(inputs);
  // With a count, it is the usual way to make a file of some size.
  const fills = hasWord(inputs, /^\/dev\/(zero|u?random|null)$/);
  const wipes = fills && (operand("count=").length === 0 || hasWord(targets, DATA_FILE));
  const options = [...operand("conv="), ...operand("oflag=")].flatMap((list) => list.split(","));
  const inPlace = options.includes("append") ? "append" : "edit";
  const how = options.includes("notrunc") ? inPlace : "replace";
  const isHarmful = wipes && !targets.includes("/dev/null");
  return [
    ...when(isHarmful, discards("it overwrites a file with filler", targets, "all")),
    ...reads(inputs),
    ...keeping(options.includes("excl"), writes(targets, how)),
  ];
};

const truncate = program("-s -r --size --reference", (args) => {
  const size = args.value("-s --size") ?? "";
  const grows = /^[+>%]/.test(size);
  // A large size is the usual way to make a file, though it cuts off one that is larger still.
  const cuts = !grows && !/^[1-9]\d*[KMG]/i.test(size);
  const loss = discards("it cuts off a file's content", args.operands, "all");
  return [...when(cuts, loss), ...writes(args.operands, grows ? "append" : "replace")];
});

const applyPatch: Program = ({ args, stdin }) => {
  const text = args[0] ?? stdin ?? UNKNOWN;
  const found = patchWrites(text).map((write): ShellFinding => ({ kind: "writes", ...write }));
  return [...found, ...when(found.length === 0 || !isKnown(text), changes("it applies a patch that is not all there"))];
};

/** The files that a unified diff changes. */
export const patchedFiles = (diff = ""): Findings =>
  writes(
    [...diff.matchAll(/^--- .*\n\n?\+\+\+ (?:b\/)?([^\t\n]+)/gm)].map(([, path = UNKNOWN]) => path),
    "edit",
  );

/** `git diff | patch -R` leaves the patch nowhere. */
export const revertsPipedDiff = (args: Arguments, stdin: string | undefined): Findings => {
  const isPiped = args.operands.length === 0 && !args.has("-i --input") && !isKnown(stdin ?? "");
  return when(isPiped && args.has("-R --reverse") && !args.has("--cached"), loses("it discards uncommitted changes"));
};

const patch = program("-p -i -d -o -r -F -B -z --input --output --directory --strip", (args, { stdin }) => {
  const hasOutput = args.has("-o --output");
  if (args.has("--dry-run") && !hasOutput) return [];
  const [target] = hasOutput ? args.values("-o --output") : args.operands;
  const edits = target === undefined ? patchedFiles(stdin) : writes([target], hasOutput ? "replace" : "edit");
  return [
    changes("it applies a patch"),
    ...revertsPipedDiff(args, stdin),
    ...(args.has("-d --directory") ? [] : edits),
  ];
});

const editor = program("-c -u -S --cmd --eval", ({ operands }) => [
  changes("it edits files"),
  ...writes(operands, "edit"),
]);

export const files: ProgramTable = {
  "rm grm": rm,
  "dd gdd": dd,
  "truncate gtruncate": truncate,
  patch,
  "apply_patch applypatch": applyPatch,
  "chmod chown chgrp": permissions,
  "unlink trash trash-put": program("", ({ operands }) => writes(operands, "delete")),
  "rimraf del-cli": program("", ({ operands }) => removal(operands, true)),
  "shred gshred srm wipe": program("-n -s --iterations --size --random-source", (args, { name }) => [
    discards("it destroys files beyond recovery", args.operands, "all"),
    ...writes(args.operands, name.endsWith("shred") && !args.has("-u --remove") ? "replace" : "delete"),
  ]),
  mkdir: program("-m --mode", ({ operands }) => folders(operands, "touch")),
  "touch mkfifo": program("-d -r -t --date --reference", ({ operands }) => writes(operands, "touch")),
  "tee gtee sponge": program("", (args) => [
    ...shows([], true),
    ...writes(args.operands, args.has("-a --append") ? "append" : "replace"),
  ]),
  mktemp: program("--suffix", (args) => {
    const picksPlace = args.has("-p --tmpdir") || (args.operands.length > 0 && !args.has("-t"));
    const path = picksPlace ? UNKNOWN : FRESH_TEMPORARY;
    return [prints(path), ...writes([path], "touch")];
  }),
  "split csplit rename fallocate mknod chattr setfacl xattr": always(changes("it writes files that it names itself")),
  "dos2unix unix2dos": program("", ({ operands }) => writes(operands, "edit")),
  "ed ex vi vim nvim nano emacs": editor,
  sd: program("-f -n", ({ operands }) => writes(operands.slice(2), "edit")),
};
