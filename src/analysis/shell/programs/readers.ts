import { Buffer } from "node:buffer";
import type { Findings, Program, ProgramTable } from "../findings.ts";
import {
  ANSWERS,
  changes,
  lists,
  outputs,
  prints,
  reads,
  RUNS_CODE,
  searches,
  shows,
  when,
  writes,
} from "../findings.ts";
import { type Arguments, hasWord, isOneOf, isSoleArgument, withDefault } from "../flags.ts";
import { isKnown, SECRET, UNKNOWN } from "../holes.ts";
import { isFolderPath, isSecretVariable } from "../paths.ts";
import { always, ifFlag, program, readOnly } from "./shapes.ts";

/** Prints some of its files' lines, or all of them in an altered form. */
export const excerpts = (valued = ""): Program => program(valued, ({ operands }) => shows(operands));
export const digests = (valued = ""): Program => program(valued, ({ operands }) => reads(operands));
export const listsFolders = (valued = ""): Program =>
  program(valued, ({ operands }) => lists(withDefault(operands, ".")));

const SEARCH_FLAGS = `-e -f -m -A -B -C --regexp --file --max-count --after-context --before-context --context
  --include --exclude --exclude-dir --exclude-from`;

/** With one of these, no line of a file is shown. */
export const QUIET_FLAGS = "-l -c -q --count --quiet --files-with-matches --files-without-match";

function search(args: Arguments, isRecursive: boolean, ownQuietFlags: string): Findings {
  const paths = args.has("-e -f --regexp --file --files") ? args.operands : args.operands.slice(1);
  if (args.has("--files")) return lists(withDefault(paths, "."));
  // Without I/O, only a dot in its name tells a file from a folder.
  const isFolder = (path: string) => isRecursive && (isFolderPath(path) || !/\.[^/]*$/.test(path));
  const files = paths.filter((path) => !isFolder(path));
  const folders = isRecursive && paths.length === 0 ? ["."] : paths.filter(isFolder);
  const used = [ANSWERS, ...reads(args.values("-f --file")), ...lists(folders)];
  if (args.has(QUIET_FLAGS) || args.has(ownQuietFlags)) return [...used, ...reads(files)];
  const named = files.filter((path) => path !== "-");
  const filtersInput = paths.length === 0 || paths.includes("-");
  return [...used, ...when(filtersInput, ...shows([])), ...searches(named, false), ...searches(folders, true)];
}

const grep = program(`${SEARCH_FLAGS} -d -D`, (args) => search(args, args.has("-r -R --recursive"), "-L --silent"));

const ripgrep = program(
  `${SEARCH_FLAGS} -g -t -T -j -M -r -E -d -G --glob --iglob --type --type-not --type-add --threads --max-columns
   --replace --encoding --max-depth --max-filesize --sort --sortr --color --colors --pre --pre-glob --ignore --pager`,
  (args, { stdin }) => [
    ...when(args.has("--pre --hostname-bin --pager"), RUNS_CODE),
    ...search(args, stdin === undefined || args.operands.length > 1, "--count-matches"),
  ],
);

const sort = program(
  {
    valued: "-o -k -t -S -T --output --key --field-separator --buffer-size --temporary-directory --compress-program",
    abbreviated: "--output --compress-program",
  },
  (args) => {
    const targets = args.values("-o --output");
    const input = targets.length > 0 ? reads(args.operands) : shows(args.operands);
    return [...input, ...writes(targets), ...when(args.has("--compress-program"), RUNS_CODE)];
  },
);

/** A second operand is the output file. */
const filterInto = (valued: string): Program =>
  program(valued, ({ operands: [input = "-", output] }) =>
    output === undefined ? shows([input]) : [...reads([input]), ...outputs([output])],
  );

const filterWithOutputFlag = (valued: string): Program =>
  program(`${valued} -o --output`, (args) => [...reads(args.operands), ...outputs(args.values("-o --output"))]);

/** Decodes literal text, so that a shell further down the pipe is judged by what it would get. */
const base64: Program = (invocation) => {
  const { args, stdin = UNKNOWN } = invocation;
  const decodes = isSoleArgument(args, "-d -D --decode") && isKnown(stdin);
  return decodes ? [prints(Buffer.from(stdin, "base64").toString())] : filterWithOutputFlag("-w -b")(invocation);
};

/** Drops `--arg name value` and its kin, which take two words. */
const withoutBindings = (words: ReadonlyArray<string>) =>
  words.filter(
    (_, at) => ![0, 1, 2].some((back) => isOneOf(words[at - back], "--arg --argjson --slurpfile --rawfile")),
  );

const query = program("-f --from-file --indent -L -o -p -I --output-format --input-format", (args, { name }) => {
  const operands = isOneOf(args.operands[0], "e eval ea eval-all") ? args.operands.slice(1) : args.operands;
  const files = args.has("-f --from-file") ? operands : operands.slice(1);
  if (args.has("-i --inplace --in-place")) return writes(withDefault(files, UNKNOWN), "edit");
  const splits = name === "yq" && args.has("-s --split-exp");
  return [...shows(files), ...when(splits, changes("it writes a file for each document"))];
});

export const readers: ProgramTable = {
  "cat more": program("", ({ operands }) => shows(operands, true)),
  nl: program("-b -d -f -h -i -l -n -s -v -w", ({ operands }) => shows(operands, true)),
  less: program("-o -O -p -x --log-file", (args) => [
    ...shows(
      args.operands.filter((word) => !word.startsWith("+")),
      true,
    ),
    ...when(hasWord(args.operands, /^\+.*[!|sv]/), RUNS_CODE),
    ...outputs(args.values("-o -O --log-file --LOG-FILE")),
  ]),
  "bat batcat": program("-r -l -H --line-range --language --style --theme --pager", (args) => [
    ...shows(args.operands, !args.has("-r --line-range")),
    ...when(args.has("--pager") || args.operands[0] === "cache", RUNS_CODE),
  ]),
  "head tail": excerpts("-n -c -s --lines --bytes --pid"),
  cut: excerpts("-b -c -d -f --delimiter --fields --characters"),
  "tac rev tsort strings paste comm colordiff": excerpts("-d -n"),
  "column fold fmt expand unexpand pr": excerpts("-s -w -c -o"),
  join: excerpts("-t -1 -2 -j -o -a -v -e"),
  "tr envsubst": always(...shows([])),
  "od hexdump": digests("-A -j -N -t -w -n -s -e"),
  "wc cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum": digests(),
  "shasum zcat gzcat bzcat xzcat zstdcat zipinfo nm objdump readelf otool size": digests("-a"),
  "grep egrep fgrep zgrep ggrep": grep,
  "rg ag ack": ripgrep,
  "diff diff3 cmp": program("-U -C -I -x -X -W -L --label --exclude", (args) => [
    ANSWERS,
    ...(args.has("-q -r -s --brief --recursive") ? reads(args.operands) : shows(args.operands)),
  ]),
  sort,
  uniq: filterInto("-f -s -w"),
  xxd: filterInto("-c -g -l -s -o -n"),
  base64,
  base32: filterWithOutputFlag("-w"),
  cloc: program("", (args) => [
    ...lists(args.operands),
    ...when(
      args.flags.some(({ name }) => /out|report|sql|strip|counted|ignored|found|categorized|write|extract/.test(name)),
      RUNS_CODE,
    ),
  ]),
  shuf: filterWithOutputFlag("-n -i"),
  iconv: filterWithOutputFlag("-f -t"),
  xmllint: filterWithOutputFlag("--xpath --schema"),
  "jq yq gojq": (invocation) => query({ ...invocation, args: withoutBindings(invocation.args) }),
  "ls dir vdir exa eza lsd": listsFolders("-I -w --ignore"),
  du: listsFolders("-d -t -B --max-depth --exclude"),
  tree: program("-L -I -P -o -H --filelimit", (args) => [
    ...lists(withDefault(args.operands, ".")),
    ...writes(args.values("-o")),
  ]),
  "stat readlink realpath df lsattr getfacl tokei": program("-c --format --printf", ({ operands }) => lists(operands)),
  file: program("-m -f", (args) => [...lists(args.operands), ...when(args.has("-C --compile"), RUNS_CODE)]),
  [`basename dirname pwd seq sleep yes expr bc cal factor numfmt whoami id groups uname nproc uptime free ps pstree top
    lsof netstat who w last tty locale getconf getent lscpu lsblk lsusb lspci lsb_release sw_vers vm_stat vmstat iostat
    clear tput uuidgen whatis apropos logname pbpaste findmnt`]: readOnly,
  which: ({ args }) => [ANSWERS, prints(`${UNKNOWN}/${args.at(-1)}`)],
  "whereis where pgrep pidof locate": always(ANSWERS),
  printenv: ({ args }) => when(args.length === 0 || args.some(isSecretVariable), prints(SECRET)),
  man: ifFlag("-P --pager -H --html", changes("it runs a pager of the caller's choice")),
  ss: ifFlag("-K --kill -D", changes("it closes sockets or writes a dump")),
  dmesg: ifFlag("-c -C --clear --read-clear", changes("it clears the kernel's log")),
  date: program({ valued: "-d -r -f -v --date", attached: "-I" }, (args) =>
    when(args.has("-s --set") || (!args.has("-j") && hasWord(args.operands, /^\d/)), changes("it sets the clock")),
  ),
  hostname: program("", (args) => when(args.operands.length > 0 || args.has("-F"), changes("it renames the machine"))),
};
