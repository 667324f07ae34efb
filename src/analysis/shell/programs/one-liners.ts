import type { Findings, ShellFinding } from "../findings.ts";
import { loses, reads, RUNS_DOWNLOAD, runsScript, sends, SWEEPS, when, within, writes } from "../findings.ts";
import { parseArguments } from "../flags.ts";
import { isDownload, SECRET, UNKNOWN } from "../holes.ts";
import { isSecretFile } from "../paths.ts";
import { removal } from "./files.ts";
import { statementLosses } from "./sql.ts";
import { transfers } from "./transfers.ts";

const STRING_OR_COMMENT =
  /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`?|(?<=^|\s)(?:#|\/\/ ).*/g;

/** Code in which each string is replaced by its number, as `§3`, so that quoted text cannot pass for a call. */
class Code {
  readonly text: string;
  readonly strings: string[] = [];
  readonly #constants = new Map<string, string | undefined>();

  constructor(source: string) {
    this.text = source.replace(STRING_OR_COMMENT, (token) => {
      if (/^[#/]/.test(token)) return "";
      const quotes = /^("""|''')/.test(token) ? 3 : 1;
      return `§${this.strings.push(token.slice(quotes, -quotes)) - 1}`;
    });
    for (const [, name = "", value = ""] of this.text.matchAll(ASSIGNMENT)) {
      const literal = /^(?:(?:pathlib\.)?Path\()?(§\d+)\)?\s*$/.exec(value)?.[1];
      this.#constants.set(name, this.#constants.has(name) ? undefined : literal);
    }
  }

  /** The value of a string, or of a name that is given a string once. */
  valueOf(expression: string | undefined): string {
    const literal = expression?.startsWith("§") ? expression : this.#constants.get(expression ?? "");
    return (literal && this.strings[Number(literal.slice(1))]) ?? UNKNOWN;
  }

  find(pattern: RegExp, judge: (match: RegExpExecArray) => Findings): Findings {
    const findings: ShellFinding[] = [];
    for (let match = pattern.exec(this.text); match !== null; match = pattern.exec(this.text))
      findings.push(...judge(match));
    return findings;
  }
}

const ASSIGNMENT = /\b(\w{1,64}) ?= ?([^;\n]{0,80})/g;
const TREE_REMOVAL =
  /\b(?:rmtree|remove_tree|rm_rf|rm_r|remove_dir|removeSync|emptyDirSync|rimraf(?:\.sync|Sync)?)\b[( ] ?(?:(§\d+|\w+) ?(?=[,);]|$))?/gm;
const RECURSIVE_REMOVAL = /\b(?:rm|rmdir|remove)(?:Sync)?\( ?(?:(§\d+|\w+) ?,)?[^;\n]{0,120}?recursive ?: ?true/g;
const FILE_REMOVAL = /\b(?:os\.remove|unlink(?:Sync)?|rmSync|File\.delete)\( ?(§\d+|\w+) ?\)/g;
const PATH_REMOVAL = /\bPath\((§\d+)\)\.unlink\(/g;
const TRANSFER =
  /\b(?:(os\.(?:rename|replace)|shutil\.move|renameSync|File\.rename|FileUtils\.mv)|shutil\.copy(?:2|file)?|copyFileSync|cpSync|FileUtils\.cp)\( ?(§\d+|\w+) ?, ?(§\d+|\w+) ?[,)]/g;
const SHELL_OUT =
  /\b(?:system|popen|exec|execSync|execFileSync|spawn|spawnSync|shell_exec|run|call|check_call|check_output|Popen)[( ] ?f?([[§][§\d, [\]]{0,200})/g;
const OPEN = /\bopen\( ?(§\d+|\w+) ?(?:, ?(?:mode ?= ?)?(§\d+))?(?=[,)])/g;
const PATH_METHOD = /(?:\bPath\((§\d+)\)|\b(\w{1,64}))\.(read|write)_(?:text|bytes)\(/g;
const FILE_FUNCTION = /\b(read|write|append)File(?:Sync)?\( ?(§\d+|\w+) ?[,)]/g;
const SEARCH = /\b(r?glob|listdir|iterdir|readdirSync|os\.walk)\b/;
/** In longer code, a search and a deletion need have nothing to do with each other. */
const LONGEST_ONE_LINER = 300;
/** Every pattern in this file has one of these words. Most code has none, and so is not scanned. */
const WORTH_A_LOOK =
  /\brm|remove|emptyDir|rimraf|unlink|delete|rename|os\.replace|shutil|cpSync|system|qx|%x|open|exec|eval|spawn|run|call|check_output|query|_text|_bytes|File|requests|http|fetch|axios|HTTP/;
const FETCH = /\b(urlopen|requests\.\w+|httpx\.\w+|fetch|https?\.(get|request)|axios\b|Net::HTTP)/;
const EVALUATION = /(?<![.\w])(exec|eval)\(/;

/** Files that the code opens by a literal name. A file that it also reads is edited, not replaced. */
function fileAccesses(code: Code): Findings {
  const access = (name: string | undefined, mode: string): Findings => {
    const path = code.valueOf(name);
    if (path === UNKNOWN) return [];
    if (/^[wx]/.test(mode)) return writes([path]);
    if (mode.startsWith("a")) return writes([path], "append");
    return mode.includes("+") ? writes([path], "edit") : reads([path]);
  };
  const accesses = [
    ...code.find(OPEN, ([, name, mode]) => access(name, mode === undefined ? "r" : code.valueOf(mode))),
    ...code.find(PATH_METHOD, ([, literal, name, verb = ""]) => access(literal ?? name, verb)),
    ...code.find(FILE_FUNCTION, ([, verb = "", name]) => access(name, verb)),
  ];
  const read = new Set(accesses.flatMap((found) => (found.kind === "uses" ? [found.path] : [])));
  return accesses.map((found): ShellFinding => {
    const isEdit = found.kind === "writes" && found.how === "replace" && read.has(found.path);
    return isEdit ? { ...found, how: "edit" } : found;
  });
}

/** Moves and copies between files that the code names by literals. */
function fileTransfers(code: Code): Findings {
  return code.find(TRANSFER, ([, move, source, destination]) => {
    const paths = [code.valueOf(source), code.valueOf(destination)];
    return paths.includes(UNKNOWN) ? [] : transfers(parseArguments(["--", ...paths]), move ? "move" : "replace");
  });
}

function shellOuts(code: Code): Findings {
  return code.find(SHELL_OUT, ([, list = ""]) => {
    const words = (list.match(/§\d+/g) ?? []).map((literal) => code.valueOf(literal));
    const quoted = words.length > 1 ? words.map((word) => `'${word.replaceAll("'", "")}'`) : words;
    return [runsScript(quoted.join(" ").replace(/\$?\{\w*\}|%s/g, UNKNOWN), { detached: true })];
  });
}

/** The plain cases in Python, JavaScript, Ruby, Perl and PHP. Code can always do more than this shows. */
export function inlineCodeEffects(source: string, stdin = ""): Findings {
  if (!WORTH_A_LOOK.test(source)) return when(isDownload(source), RUNS_DOWNLOAD);
  const code = new Code(source);
  const cleansUpAfterItself = /\b(mkdtemp|TemporaryDirectory|mktmpdir)/.test(code.text);
  const removeTree = ([, name]: RegExpExecArray): Findings => {
    const path = code.valueOf(name);
    return path === UNKNOWN && cleansUpAfterItself ? [] : removal([path], true);
  };
  const removeFile = ([, name]: RegExpExecArray) => writes([code.valueOf(name)], "delete");
  const isScratchDatabase = code.strings.includes(":memory:");
  const sweeps =
    !cleansUpAfterItself &&
    source.length < LONGEST_ONE_LINER &&
    SEARCH.test(code.text) &&
    /\b(unlink|os\.remove)/.test(code.text);
  const usesNetwork = FETCH.test(code.text);
  const touchesSecrets =
    code.strings.some(isSecretFile) || /\(\s?(os\.environ|process\.env)\s?\)|=os\.environ\b[^.[]/.test(code.text);
  const runsDownload = isDownload(source) || ((usesNetwork || isDownload(stdin)) && EVALUATION.test(code.text));

  const findings: Findings = [
    ...code.find(TREE_REMOVAL, removeTree),
    ...code.find(RECURSIVE_REMOVAL, removeTree),
    ...code.find(FILE_REMOVAL, removeFile),
    ...code.find(/\.(?:execute|executescript|exec|query)\( ?(§\d+)/g, ([, sql]) =>
      isScratchDatabase ? [] : statementLosses(code.valueOf(sql)),
    ),
    ...when(sweeps, loses(SWEEPS)),
    ...shellOuts(code),
    ...code.find(/(?:\bqx|%x)[({]([^)}]{1,200})/g, ([, text = ""]) => [runsScript(text, { detached: true })]),
    ...fileAccesses(code),
    ...fileTransfers(code),
    ...code.find(PATH_REMOVAL, removeFile),
    ...when(runsDownload, RUNS_DOWNLOAD),
    ...when(usesNetwork && touchesSecrets, sends(SECRET)),
  ];
  // After a change of folder, the names above would point at the wrong files.
  return /\bchdir\b/.test(code.text) ? [within(UNKNOWN), ...findings] : findings;
}
