import { forEachChild, type ParameterExpansionPart, type SyntaxNode, type Word, type WordPart } from "unbash";
import { altered, deeper, type Frame, SHIFTED, type Stream } from "./frame.ts";
import { derivedFrom, isKnown, SECRET, UNKNOWN, WILDCARD } from "./holes.ts";
import { hasDrive, isSecretVariable } from "./paths.ts";

const LONGEST_RANGE = 64;

/** The words that `{a,b}` or `{1..3}` stands for. Nothing for nested, quoted or long ones, which stay unknown. */
function expandBraces(text: string): string[] | undefined {
  const inside = text.slice(1, -1);
  const range = /^(0|[1-9]\d{0,5})\.\.([1-9]\d{0,5})$/.exec(inside);
  if (range === null) return /^[^{}$`"'\\*?[]*$/.test(inside) && inside.includes(",") ? inside.split(",") : undefined;

  const first = Number(range[1]);
  const length = Number(range[2]) - first + 1;
  if (length < 1 || length > LONGEST_RANGE) return undefined;
  return Array.from({ length }, (_, offset) => String(first + offset));
}

/** Marks where one word splits into several. It never leaves this file. */
const BREAK = "\ufdd4";
const WINDOWS_PATH = /^(\.{1,2}|[A-Za-z]:)(\\[\w.*-]+)+\\?$/;
const RELATIVE_WINDOWS_PATH = /^[\w.-]+(\\[\w.*-]+)+\\?$/;

function lookUp(name: string, { scope, analysis, remote }: Frame): string | undefined {
  if (scope.get(SHIFTED) !== undefined && /^[@*\d]/.test(name)) return undefined;
  if (name === "@" || name === "*") return scope.parameters?.slice(1).join(BREAK);
  if (/^\d+$/.test(name)) return scope.parameters?.[Number(name)];
  const assigned = scope.get(name);
  if (assigned !== undefined || remote) return assigned;
  if (name === "PWD") return scope.cwd;
  if (name === "HOME") return analysis.context.home;
  const { variables = {} } = analysis.context;
  return Object.hasOwn(variables, name) ? variables[name] : undefined;
}

function variable(name: string, frame: Frame): string {
  const value = lookUp(name, frame);
  if (value === undefined) return isSecretVariable(name) ? SECRET : UNKNOWN;
  return frame.analysis.budget.spend(value.length) ? value : UNKNOWN;
}

/** `${file%.js}` and `${path#src/}`, where the pattern is plain text. */
function trimmed(value: string, operator: string, affix: string): string {
  if (/[*?[]/.test(affix) || !isKnown(affix) || value.includes(WILDCARD)) return derivedFrom(value);
  if (operator.startsWith("#")) return value.startsWith(affix) ? value.slice(affix.length) : value;
  return value.endsWith(affix) ? value.slice(0, value.length - affix.length) : value;
}

function parameter(part: ParameterExpansionPart, frame: Frame): string {
  const { operation, prefix, index } = part;
  const value = variable(part.parameter, frame);
  const isPlain = prefix === undefined && index === undefined;
  if (isPlain && operation === undefined) return value;
  if (isPlain && operation?.type === "Remove") {
    return trimmed(value, operation.operator, expandText(operation.operand, deeper(frame)));
  }
  const inner = followSubstitutions(part, deeper(frame));
  const keepsValue = isPlain && operation?.type === "Default" && !operation.operator.endsWith("+") && value !== "";
  return keepsValue && isKnown(value) ? value : derivedFrom(value + inner);
}

function substitute(node: SyntaxNode, frame: Frame): Stream | undefined {
  const isSubstitution =
    node.type === "CommandExpansion" ||
    node.type === "ProcessSubstitution" ||
    node.type === "ArithmeticCommandExpansion";
  if (!isSubstitution) return undefined;
  const { analysis, scope, source } = frame;
  const inner = deeper(frame, { scope: scope.child(), source: node.script?.source ?? source });
  if (node.script === undefined) {
    analysis.report.giveUp(analysis.report.open(node.text), "it has a substitution that could not be parsed");
    return { text: UNKNOWN, lines: [] };
  }
  const output = analysis.walkScript(node.script, inner);
  analysis.report.useUnseen(output.lines);
  return output;
}

/** The variable that `i++`, `i += 2` or `${name:=x}` changes. */
function assignedName(node: SyntaxNode): string | undefined {
  if (node.type === "ParameterExpansion") return node.operation?.operator.endsWith("=") ? node.parameter : undefined;
  if (node.type !== "ArithmeticUnary" && node.type !== "ArithmeticBinary") return undefined;
  const target = node.type === "ArithmeticUnary" ? node.operand : node.left;
  const assigns = /^(\+\+|--|([-+*/%&|^]|<<|>>)?=)$/.test(node.operator);
  return assigns && target.type === "ArithmeticWord" ? target.value : undefined;
}

/** Follows every command that hides in a piece of syntax whose own value does not matter, and returns their output. */
export function followSubstitutions(root: SyntaxNode, frame: Frame): string {
  let printed = "";
  // Arithmetic makes trees as deep as they are long, so this does not recurse.
  const pending = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node !== root && node.type === "ParameterExpansion") {
      printed += followSubstitutions(node, deeper(frame));
      continue;
    }
    const changed = assignedName(node);
    if (changed !== undefined) frame.scope.set(changed, UNKNOWN);
    const output = substitute(node, frame);
    if (output === undefined) forEachChild(node, (child) => void pending.push(child));
    else printed += output.text;
  }
  return printed;
}

const splitAndGlob = (text: string): string =>
  text.replace(/[ \t\n]+/g, BREAK).replace(/(?<!\ufdd3)[*?]/g, `${WILDCARD}$&`);

function expandPart(part: WordPart, frame: Frame, quoted: boolean): string {
  const settle = (text: string) => (quoted ? text : splitAndGlob(text));
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, frame, true);
    case "Glob":
    case "ExtendedGlob":
      if (part.parts !== undefined) followSubstitutions(part, frame);
      if (/[$`]/.test(part.text)) return UNKNOWN;
      return quoted ? part.text : WILDCARD + part.text;
    case "SimpleExpansion":
      return settle(variable(part.text.slice(1), frame));
    case "ParameterExpansion":
      return settle(parameter(part, frame));
    case "CommandExpansion":
      return settle((substitute(part, frame)?.text ?? UNKNOWN).trimEnd());
    case "ProcessSubstitution": {
      const { contents } = frame.analysis;
      const fed =
        part.operator === ">" ? altered(frame, { stdin: frame.stdin ?? { text: UNKNOWN, lines: [] } }) : frame;
      const text = substitute(part, fed)?.text ?? UNKNOWN;
      // The pipe behind `<(…)` gets a name, so that its text is kept as a file's would be.
      const pipe = `/dev/fd/pipe${contents.size}`;
      contents.set(pipe, text);
      return pipe;
    }
    case "ArithmeticExpansion":
    case "BraceExpansion":
      return derivedFrom(followSubstitutions(part, frame));
  }
}

export function expandParts(parts: ReadonlyArray<WordPart>, frame: Frame, quoted: boolean): string {
  let text = "";
  for (const part of parts) text += expandPart(part, frame, quoted);
  return text;
}

function withHome(text: string, word: Word, frame: Frame): string {
  if (!word.text.startsWith("~")) return text;
  return /^~(\/|$)/.test(word.text) ? variable("HOME", frame) + text.slice(1) : UNKNOWN + text.slice(1);
}

/** PowerShell's `.\src` would lose its separator to Bash's escapes. */
const isWindowsPath = (text: string, isLikely: boolean): boolean =>
  WINDOWS_PATH.test(text) || (isLikely && RELATIVE_WINDOWS_PATH.test(text));

/** A word where the shell neither splits nor globs: an assignment's value, or a here-string. */
export function expandText(word: Word, frame: Frame): string {
  const text = word.parts === undefined ? word.value : expandParts(word.parts, frame, true);
  return withHome(text, word, frame).replaceAll(BREAK, " ");
}

function alternatives(parts: ReadonlyArray<WordPart>, frame: Frame): string[] {
  let texts = [""];
  for (const part of parts) {
    const options = part.type === "BraceExpansion" ? expandBraces(part.text) : undefined;
    const cost = (options?.length ?? 0) * texts.length * ((texts[0]?.length ?? 0) + part.text.length);
    const endings = options && frame.analysis.budget.spend(cost) ? options : [expandPart(part, frame, false)];
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
  }
  return texts;
}

/** The arguments that a word becomes. Commands inside it are followed on the way. */
export function expandWord(word: Word, frame: Frame, isForWindows = false): string[] {
  if (word.text.includes("\\") && isWindowsPath(word.text, isForWindows || hasDrive(frame.scope.cwd))) {
    return [word.text.replaceAll("\\", "/").replaceAll("*", `${WILDCARD}*`)];
  }
  const { parts } = word;
  if (parts === undefined) return [withHome(word.value, word, frame)];

  const hasBraces = parts.some((part) => part.type === "BraceExpansion");
  const texts = hasBraces ? alternatives(parts, frame) : [expandParts(parts, frame, false)];
  const words: string[] = [];
  for (const text of texts) {
    const expanded = withHome(text, word, frame);
    if (expanded.includes(BREAK)) for (const field of expanded.split(BREAK).filter(Boolean)) words.push(field);
    else if (expanded !== "" || /["']/.test(word.text)) words.push(expanded);
  }
  return words;
}
