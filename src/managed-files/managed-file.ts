import * as Effect from "effect/Effect";
import { readdirSync } from "node:fs";
import { InvalidInput, type Refusal } from "../domain/problem.ts";
import { attempt, statOf, textAt } from "../platform/files.ts";

export type Part = "hooks" | "plugin" | "permissions" | "skills" | "agents" | "instructions" | "config" | "CI";

export const isEnforcing = ({ part }: { readonly part: Part }): boolean => part === "hooks" || part === "plugin";

/** From a file's text to the text that it should have. The empty text stands for no file, on both sides. */
export type Rewrite = (text: string) => Effect.Effect<string, InvalidInput | Refusal>;

/** A file that Gravitas writes, or shares with the person. Both rewrites change nothing the second time. */
export interface ManagedFile {
  readonly path: string;
  readonly part: Part;
  /** Its "text" has one character for each byte. */
  readonly binary?: boolean;
  /** The limit for a settings file, unless given. */
  readonly mostBytes?: number;
  /** For a new file. One that exists keeps its own. */
  readonly lineEnd?: string;
  readonly withOurs: Rewrite;
  readonly withoutOurs: Rewrite;
  /** The person has a file of their own under this name, which stays as it is. */
  readonly isTheirs?: (text: string) => boolean;
}

/** Whether the file has anything of ours in it. Only a file that mentions Gravitas can fail to parse here. */
export const holdsOurs = Effect.fnUntraced(function* (file: ManagedFile) {
  const text = yield* textAt(file.path, file.mostBytes);
  return (yield* file.withoutOurs(text)) !== text;
});

/** Blank, or an empty JSON object. */
export const holdsNothing = (text: string): boolean => /^\s*(?:\{\s*\})?\s*$/.test(text);

/** A file that should no longer hold anything of ours. */
export const retired = (file: ManagedFile): ManagedFile => ({ ...file, withOurs: file.withoutOurs });

/** A file in a folder that is wholly ours. */
export const wholeFile = (path: string, part: Part, content: string): ManagedFile => ({
  path,
  part,
  mostBytes: Infinity,
  withOurs: () => Effect.succeed(content),
  withoutOurs: () => Effect.succeed(""),
});

export const binaryFile = (path: string, part: Part, content: Buffer): ManagedFile => ({
  ...wholeFile(path, part, content.toString("latin1")),
  binary: true,
});

const filesIn = (folder: string): Array<string> =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return filesIn(`${folder}/${entry.name}`).map((name) => `${entry.name}/${name}`);
    return entry.isFile() ? [entry.name] : [];
  });

/** A folder that is wholly ours: these files, by their path in it, and no others. */
export const wholeFolder = Effect.fnUntraced(function* (
  folder: string,
  part: Part,
  contents: Record<string, string | Buffer>,
) {
  const present = yield* attempt("list", folder, () => (statOf(folder) ? filesIn(folder) : []));
  const names = new Set([...Object.keys(contents), ...present]);
  return [...names].map((name) => binaryFile(`${folder}/${name}`, part, Buffer.from(contents[name] ?? "")));
});

const OWNER = "Written by `gravitas init`";

/** Goes in a comment in each file that we put in one of the person's folders. */
export const OWNER_NOTE = `${OWNER}, which will replace it. Delete this line to make the file yours.`;

export const isMarked = (text: string): boolean => text.includes(OWNER);

/** A file that is ours for as long as it carries `OWNER_NOTE`. */
export const markedFile = (path: string, part: Part, content: string): ManagedFile => ({
  ...wholeFile(path, part, content),
  withoutOurs: (text) => Effect.succeed(isMarked(text) ? "" : text),
  isTheirs: (text) => text !== "" && !isMarked(text),
});

const BEGIN = "<!-- gravitas:begin (managed by `gravitas init`) -->";
const END = "<!-- gravitas:end -->";
const MARKER = /(?<=^\uFEFF?)<!-- gravitas:(begin|end)\b.*-->/gm;
const BLOCK = /(\n{0,2})(?<=^\uFEFF?)<!-- gravitas:begin\b[^]*?^<!-- gravitas:end\b.*?-->/gm;

/** With a marker missing, there is no telling where our text ends and the person's begins. */
const checkMarkers = (path: string, text: string) => {
  const markers = [...text.matchAll(MARKER)].map(([, kind]) => kind).join("");
  if (/^(beginend)*$/.test(markers)) return Effect.void;
  const message = `${path} has a gravitas:begin or gravitas:end marker without its partner.`;
  return Effect.fail(new InvalidInput({ message, next: "Delete what is left of that block, then try again." }));
};

const withBlock = (text: string, block: string): string => {
  const first = text.search(BLOCK);
  if (first >= 0) return text.replace(BLOCK, (_, gap: string, offset) => (offset === first ? gap + block : ""));
  if (text === "") return `${block}\n`;
  // The file keeps its last line end, or its lack of one, so removing the block restores every byte.
  return text.endsWith("\n") ? `${text}\n${block}\n` : `${text}\n\n${block}`;
};

/** A block of ours in a Markdown file of the person's. It is replaced where it stands, or else appended. */
export const markdownBlock = (path: string, body: string): ManagedFile => ({
  path,
  part: "instructions",
  withOurs: (text) => Effect.as(checkMarkers(path, text), withBlock(text, `${BEGIN}\n\n${body.trim()}\n\n${END}`)),
  withoutOurs: (text) => Effect.as(checkMarkers(path, text), text.replace(BLOCK, "")),
});
