import type { Findings, Program, ProgramTable } from "../findings.ts";
import { changes, keeping, loses, outputs, reads, RUNS_CODE, when, within, writes } from "../findings.ts";
import { isOneOf, parseArguments } from "../flags.ts";
import { UNKNOWN } from "../holes.ts";
import { program } from "./shapes.ts";

const EXTRACTS = changes("it extracts files that the text does not name");

/** Members that are asked for by name arrive under that name. */
const extraction = (members: ReadonlyArray<string>, folder: string | undefined, keeps: boolean): Findings => [
  EXTRACTS,
  within(folder ?? "."),
  ...keeping(keeps, writes(members.filter((member) => !/[*?[]/.test(member)))),
];

const TAR_PROGRAMS = `-I -F --to-command --use-compress-program --checkpoint-action --rsh-command --info-script
  --new-volume-script --index-file --listed-incremental -g`;

const tar: Program = ({ args: [first = "", ...rest] }) => {
  // In the old style, `tar cfz out.tgz`, the letters need no dash and the archive follows them all.
  const bundle = first.startsWith("-") ? first : `-${first.replace(/f(.*)/, "$1f")}`;
  const valued = `-f -C -T -X --file --directory --exclude --files-from --strip-components ${TAR_PROGRAMS}`;
  const args = parseArguments([bundle, ...rest], { valued });
  const archives = args.values("-f --file");
  const extras: Findings = [
    ...when(args.has(TAR_PROGRAMS), RUNS_CODE),
    ...when(args.has("--remove-files"), changes("it removes the files that it packs")),
    ...when(args.has("--recursive-unlink"), loses("it empties folders before it extracts")),
  ];
  if (args.has("-c --create")) return [...reads(args.operands), ...outputs(archives), ...extras];
  if (args.has("-r -u -A --append --update --delete")) return [...writes(archives, "append"), ...extras];
  const onlyPrints = args.has("-t -d -O --list --diff --compare --to-stdout");
  if (onlyPrints) return [...reads(archives), ...extras];
  const keeps = args.has("-k --keep-old-files --skip-old-files --backup");
  const members = args.has("--strip-components --transform --wildcards") ? [] : args.operands;
  return [...reads(archives), ...extras, ...extraction(members, args.value("-C --directory"), keeps)];
};

function compressor(extension: string, { unpacks = false, keeps = false } = {}): Program {
  return program("-S -T -o --suffix", (args) => {
    const { operands } = args;
    if (args.has("-o")) return [...reads(operands), ...writes(args.values("-o"))];
    if (args.has("-c -l -t --stdout --to-stdout --list --test")) return reads(operands);
    if (args.has("-r -S --recursive --suffix")) return [changes("it replaces files with packed or unpacked ones")];
    const unpacked = (file: string) => (file.endsWith(extension) ? file.slice(0, -extension.length) : UNKNOWN);
    const resultOf = (file: string) => (unpacks || args.has("-d --decompress") ? unpacked(file) : file + extension);
    const isKept = (keeps && !args.has("--rm")) || args.has("-k --keep");
    // The content lives on in the result, so this is a move.
    const moves = operands.flatMap((from): Findings => [
      { kind: "writes", path: resultOf(from), how: "move", from },
      ...writes([from], "delete"),
    ]);
    return [...reads(operands), ...keeping(!args.has("-f --force"), isKept ? writes(operands.map(resultOf)) : moves)];
  });
}

export const archives: ProgramTable = {
  "tar gtar bsdtar": tar,
  "gzip pigz": compressor(".gz"),
  gunzip: compressor(".gz", { unpacks: true }),
  bzip2: compressor(".bz2"),
  bunzip2: compressor(".bz2", { unpacks: true }),
  xz: compressor(".xz"),
  unxz: compressor(".xz", { unpacks: true }),
  zstd: compressor(".zst", { keeps: true }),
  unzstd: compressor(".zst", { unpacks: true, keeps: true }),
  zip: program("-x -i -P", (args) => {
    const [archive = "-", ...members] = args.operands;
    const path = archive.includes(".") ? archive : `${archive}.zip`;
    return [
      ...reads(members),
      ...(archive === "-" ? [] : writes([path], "append")),
      ...when(args.has("-m -T -O --move --out"), changes("it changes files besides the archive")),
    ];
  }),
  unzip: program("-d -P", (args) => {
    const archive = reads(args.operands.slice(0, 1));
    if (args.has("-l -t -p -v -Z -c")) return archive;
    const members = args.has("-x -j") ? [] : args.operands.slice(1);
    return [...archive, ...extraction(members, args.value("-d"), !args.has("-o"))];
  }),
  "7z 7za unrar": ({ args }) => when(!isOneOf(args[0], "l t"), EXTRACTS),
  "jar ar cpio": () => [EXTRACTS],
};
