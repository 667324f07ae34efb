import { type Findings, generates, reads, type ShellFinding } from "./findings.ts";
import { isOneOf } from "./flags.ts";
import { baseName } from "./paths.ts";

/** `--key=secrets/a` mentions `secrets/a`. Text with spaces is more likely a message. */
const valuesIn = (args: ReadonlyArray<string>): string[] =>
  args.map((word) => word.replace(/^-[^=]*(=|$)/, "")).filter((value) => value !== "" && !/\s/.test(value));

const isUrl = (value: string): boolean => /^(git\+)?https?:\/\//.test(value);

/** A URL among the arguments, which the program presumably fetches. */
export const mentionedUrls = (args: ReadonlyArray<string>): Findings =>
  valuesIn(args)
    .filter(isUrl)
    .map((url): ShellFinding => ({ kind: "requests", url: url.replace(/^git\+/, ""), method: "GET" }));

/** For code that the tables cannot see into: it presumably reads the paths and fetches the URLs that it is given. */
export function mentions(args: ReadonlyArray<string>): Findings {
  const paths = valuesIn(args).filter((value) => !value.includes("://") && /\/|\.[A-Za-z]\w*$/.test(value));
  return [...reads(paths), ...mentionedUrls(args)];
}

const OUTPUT_FLAG = /^(?:-o|--?out(?:put)?(?:-?(?:dir|file|path))?|--(?:dest|destination|site-dir|target-dir))$/i;

/** Most tools spell the flag that names their output in one of a few ways. */
export const mentionedDestinations = (args: ReadonlyArray<string>): Findings =>
  args.flatMap((word, at) => {
    if (!word.startsWith("-")) return [];
    const [flag = "", value = args[at + 1]] = word.split("=", 2);
    return OUTPUT_FLAG.test(flag) && value && !value.startsWith("-") ? generates([value]) : [];
  });

/** Names that mean a program wherever they stand, unlike `truncate` or `format`, which may be anyone's subcommand. */
const UNMISTAKABLE = `git rm rimraf shred dd find xargs rsync sudo sh bash zsh npx terraform tofu pulumi kubectl helm docker
  docker-compose podman aws gcloud az gh psql mysql sqlite3 redis-cli mongosh dropdb prisma`;
/** With one of these, a command line is the subject and is not run. */
const DISCUSSES = "tldr cheat howdoi how help explain explainshell classify search ask note say notify-send";

/** A program that no table knows may be a wrapper, as in `with-env prod git push --force`. */
export function possibleCommand(argv: ReadonlyArray<string>): Findings {
  const start = argv.findIndex(
    (word, at) => at > 0 && isOneOf(word.replace(/^\/(usr\/)?(local\/)?bin\//, ""), UNMISTAKABLE),
  );
  if (start < 0 || argv.slice(0, start).some((word) => isOneOf(baseName(word), DISCUSSES))) return [];
  return [{ kind: "mayRun", argv: argv.slice(start) }];
}
