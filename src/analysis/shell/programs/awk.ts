import { type Findings, type ProgramTable, RUNS_CODE, runsScript, shows, when, writes } from "../findings.ts";
import { isKnown, UNKNOWN } from "../holes.ts";
import { isAssignment } from "./builtins.ts";
import { program } from "./shapes.ts";

/** A string, a pattern where one can start, a word, or an operator. */
const TOKEN =
  /"(?:\\.|[^"\\\n])*"?|(?<=(?:^|[(,~!&|{};\n])[ \t]{0,4})\/(?:\\.|[^/\\\n])*\/?|#.*|\w+|\|\||>[>=]?|\n|\S/g;

const stringValue = (token: string | undefined): string | undefined =>
  token?.startsWith('"') ? token.slice(1, -1) : undefined;

/** `>` redirects only at the top of a print statement. Anywhere else it compares. */
function scriptEffects(script: string): Findings {
  const tokens = script.match(TOKEN) ?? [];
  let isPrinting = false;
  let parentheses = 0;
  return tokens.flatMap((token, at): Findings => {
    const [next, afterNext] = [tokens[at + 1], tokens[at + 2]];
    if (token === "print" || token === "printf") [isPrinting, parentheses] = [true, 0];
    else if (token === ";" || token === "}" || (token === "\n" && !/^[,\\]$/.test(tokens[at - 1] ?? "")))
      isPrinting = false;
    else if (token === "(") parentheses++;
    else if (token === ")") parentheses--;
    else if (token === "@") return [RUNS_CODE];
    else if (token === "system") return [RUNS_CODE, runsScript(`${stringValue(afterNext) ?? ""}${UNKNOWN}`)];
    else if (token === "|") return [RUNS_CODE, runsScript(stringValue(next) ?? stringValue(tokens[at - 1]) ?? UNKNOWN)];
    else if (isPrinting && parentheses === 0 && (token === ">" || token === ">>")) {
      const isWholeName = afterNext === undefined || ";}\n".includes(afterNext);
      return writes([(isWholeName && stringValue(next)) || UNKNOWN], token === ">" ? "replace" : "append");
    }
    return [];
  });
}

export const awk: ProgramTable = {
  "awk gawk mawk nawk": program("-F -v -f -i -e -l -E --file --include --source --assign --field-separator", (args) => {
    const hasScriptFlag = args.has("-f -E -e --file --source");
    const script = hasScriptFlag ? args.values("-e --source").join("\n") : (args.operands[0] ?? "");
    const files = args.operands.slice(hasScriptFlag ? 0 : 1).filter((word) => !isAssignment(word));
    const loadsMore = args.has(
      "-f -E -l -i -o -p -d --file --include --load --profile --pretty-print --dump-variables",
    );
    return [
      ...(args.value("-i --include") === "inplace" ? writes(files, "edit") : shows(files)),
      ...when(loadsMore || (script.length < 4 && !isKnown(script)), RUNS_CODE),
      ...scriptEffects(script),
    ];
  }),
};
