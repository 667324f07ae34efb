// What an MCP tool, or one that is newer than its adapter, evidently touches, going by its name and its arguments.
import type { Read, Request, Write } from "../domain/call.ts";
import type { ToolArguments } from "./payload.ts";

const WRITING_VERBS: ReadonlyArray<readonly [Write["how"], ReadonlyArray<string>]> = [
  ["move", ["move", "rename"]],
  ["delete", ["delete", "remove"]],
  ["append", ["append"]],
  ["edit", ["edit", "replace", "patch", "insert", "sed"]],
  ["touch", ["mkdir"]],
  ["replace", ["write", "create", "save"]],
];

const PATH_KEY = /^(?:(?:absolute|relative|file|notebook|target)?path|(?:target)?file|filename)$/;
const SOURCE_KEY = /^(?:source|src|from|old)(?:path|file)?$/;
const DESTINATION_KEY = /^(?:destination|dest|to|new)(?:path|file)?$/;
// A path beside one of these is in a hosted repository, a bucket or another machine, not on this disk.
const REMOTE_KEY = /^(?:owner|repo|repository|projectid|bucket|host|url|uri|vault)$/;

export const looksLikeFile = (path: string) => /[^\\/]\.\w+$/.test(path);

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);

const cluesOf = (name: string, args: ToolArguments) => {
  const words = wordsOf(name);
  return {
    /** The tool's name has one of these words. */
    says: (...wanted: ReadonlyArray<string>) => wanted.some((word) => words.includes(word)),
    /** The text of the first argument with such a key, in any letter case and with any separators. */
    argument: (key: RegExp) => {
      const value = Object.entries(args).find(([found]) => key.test(wordsOf(found).join("")))?.[1];
      return typeof value === "string" && value !== "" ? value : undefined;
    },
    isOnlyArgument: (value: string) =>
      Object.entries(args).every(([key, each]) => each === value || key === "toolSummary"),
  };
};
type Clues = ReturnType<typeof cluesOf>;

const writesOf = ({ says, argument }: Clues): Array<Write> => {
  const how = WRITING_VERBS.find(([, verbs]) => says(...verbs))?.[0];
  const namesFolder = says("directory", "folder");
  const namesFile = namesFolder || says("file", "notebook");
  if (how === "move") {
    const [from, path] = [argument(SOURCE_KEY), argument(DESTINATION_KEY)];
    if (!namesFile || from === undefined || path === undefined) return [];
    return [
      { path: from, how: "delete" },
      { path, how, from },
    ];
  }
  const path = argument(PATH_KEY);
  // A bare `path` may as well be a page's or a secret's, unless the tool is about files or the path looks like one.
  if (how === undefined || path === undefined || !(namesFile || looksLikeFile(path))) return [];
  return [{ path, how: namesFolder && how === "replace" ? "touch" : how }];
};

/** Any other argument may be a range. */
const readsOf = ({ says, argument, isOnlyArgument }: Clues): Array<Read> => {
  const path = argument(PATH_KEY);
  const showsContent = says("file") && says("read", "view", "cat", "content", "contents", "text");
  return path !== undefined && showsContent ? [{ path, whole: isOnlyArgument(path) }] : [];
};

const requestsOf = ({ argument }: Clues): Array<Request> => {
  const url = argument(/^ur[il]$/);
  if (url === undefined || !/^https?:/i.test(url)) return [];
  return [{ url, method: argument(/^method$/)?.toUpperCase() ?? "GET" }];
};

export const unknownTool = (name: string, args: ToolArguments) => {
  const clues = cluesOf(name, args);
  const isLocal = clues.argument(REMOTE_KEY) === undefined;
  const writes = isLocal ? writesOf(clues) : [];
  const reads = isLocal && writes.length === 0 ? readsOf(clues) : [];
  return { kind: "unknown", writes, reads, requests: requestsOf(clues) } as const;
};
