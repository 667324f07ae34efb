import type { Findings, ProgramTable, ShellFinding } from "../findings.ts";
import { reads, RUNS_CODE, shows, unknown, writes } from "../findings.ts";
import { parseArguments, withDefault } from "../flags.ts";
import { isKnown, UNKNOWN, withoutWildcardMarks } from "../holes.ts";

/** Finds the commands of a sed script that write or execute, skipping the patterns and text that only look like them. */
function scriptEffects(script: string): Findings {
  const findings: ShellFinding[] = [];
  let at = 0;

  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(script)?.[0] ?? "";
    at += text.length;
    return text;
  };
  const restOfLine = () => take(/[^\n]*/y).trim();
  const skipTo = (delimiter: string | undefined, isPattern: boolean) => {
    while (at < script.length && script[at] !== delimiter) {
      const skippedClass = isPattern && take(/\[\^?\]?(\[:\w{1,8}:\]|[^\]\n]){0,200}\]/y) !== "";
      if (!skippedClass) at += script[at] === "\\" ? 2 : 1;
    }
    at++;
  };

  while (at < script.length) {
    // Addresses, separators and commands without arguments. A hole here is most likely a line number.
    take(/[\s\d;,$!~+{}=IMdDgGhHlnNpPqQxzF\ufdd0-\ufdd2]*/y);
    const command = script[at++];
    if (command === undefined) break;
    if (command === "/") skipTo("/", true);
    else if (command === "\\") skipTo(script[at++], true);
    else if (command === "s" || command === "y") {
      const delimiter = script[at++];
      skipTo(delimiter, command === "s");
      skipTo(delimiter, false);
      if (take(/[gpiImMe\d]*/y).includes("e")) findings.push(RUNS_CODE);
    } else if (command === "w" || command === "W") findings.push(...writes([restOfLine()]));
    else if (command === "r" || command === "R") findings.push(...reads([restOfLine()]));
    else if ("aic#".includes(command)) while (take(/[^\n]*\n?/y).endsWith("\\\n"));
    else if (":btTv".includes(command)) take(/[^\n;]*/y);
    else return [...findings, command === "e" ? RUNS_CODE : unknown("it has a sed script that could not be followed")];
  }
  return findings;
}

const SED_SYNTAX = {
  valued: "-e -f -l --expression --file --line-length",
  attached: "-i -I",
  abbreviated: "--in-place --expression --file",
};

export const streamEditors: ProgramTable = {
  "sed gsed": ({ args: words }) => {
    // BSD sed takes its backup suffix as the next word.
    const isSuffix = (word: string, at: number) => /^-[a-zA-Z]*i$/.test(words[at - 1] ?? "") && /^(\.\w+)?$/.test(word);
    const args = parseArguments(
      words.filter((word, at) => !isSuffix(word, at)),
      SED_SYNTAX,
    );
    const hasScriptFlag = args.has("-e -f --expression --file");
    const script = withoutWildcardMarks(
      hasScriptFlag ? args.values("-e --expression").join("\n") : (args.operands[0] ?? ""),
    );
    const files = hasScriptFlag ? args.operands : args.operands.slice(1);
    const isUnseen = args.has("-f --file") || (!isKnown(script) && !/[^\ufdd0-\ufdd2]/.test(script));
    const effects = isUnseen ? [RUNS_CODE] : scriptEffects(script);

    if (!args.has("-i -I --in-place")) return [...shows(files), ...effects];
    const suffix = args.value("-i -I --in-place") || words.find(isSuffix);
    const backups = suffix ? files.map((file) => file + suffix) : [];
    return [...writes(withDefault(files, UNKNOWN), "edit"), ...writes(backups), ...effects];
  },
};
