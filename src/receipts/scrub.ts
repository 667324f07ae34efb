import { maskSecrets } from "../analysis/secrets/mask.ts";

export interface MachinePaths {
  readonly root: string;
  readonly homes: ReadonlyArray<string>;
  /** The names in `/`. They tell `/opt/sdk/bin/tool`, a path of this machine, from `/api/users`. */
  readonly topFolders: ReadonlyArray<string>;
}

const ROOTED_PATH =
  /(?<![\w.*~/\\})\]-])(?:file:\/\/|-[A-Za-z])?(?:~|[A-Za-z]:(?!\/\/)|\\)?(?:[\\/][^\s\\/"'`:,;()<>|]+)+/g;

const spellingsOf = (folder: string) => (folder.length > 1 ? [folder, folder.replaceAll("/", "\\")] : []);

/** Replaces a folder where it is a whole path or the start of one, so that `/app` leaves `src/app` alone. */
const replaceFolder = (text: string, folder: string, mark: string) =>
  text.replace(new RegExp(`(?<![\\w.*-])${folder.replace(/[^\w/]/g, "\\$&")}(?![\\w-])`, "g"), mark);

/** The workspace becomes `.`, any other path of the machine keeps only its last name, and secrets are masked. */
const scrubText = (text: string, { root, homes, topFolders }: MachinePaths): string => {
  let result = maskSecrets(text);
  for (const folder of spellingsOf(root)) result = replaceFolder(result, folder, ".");
  for (const folder of homes.flatMap(spellingsOf)) result = replaceFolder(result, folder, "~");
  return result.replace(ROOTED_PATH, (path) => {
    const [start, top = "", ...rest] = path.split(/[\\/]/);
    const isOfMachine = start !== "" || (topFolders.includes(top) && top !== "dev");
    // The name below `/home` or `/Users` is a person's.
    const name = start === "~" || rest.length > 1 ? (rest.at(-1) ?? top) : "";
    return isOfMachine ? `…/${name}` : path;
  });
};

/** Scrubs every string in a value that JSON can hold. */
export const scrubbed = <Value>(value: Value, machine: MachinePaths): Value =>
  JSON.parse(JSON.stringify(value, (_, each: unknown) => (typeof each === "string" ? scrubText(each, machine) : each)));
