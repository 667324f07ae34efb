// Masks secrets in what the ledger keeps of commands, URLs and reasons. A text is read as a shell reads it, and so
// again in each word that quotes another command. The work is linear in the text.
import { type Assignment, type Command, parse, type ParsedScript, type SyntaxNode, type Word } from "unbash";
import { isOneOf } from "../shell/flags.ts";
import { Budget } from "../shell/frame.ts";
import { visit } from "../shell/outline.ts";
import { isPath, isReference } from "./names.ts";
import type { SecretPlace } from "./places.ts";
import { asWritten, merged, type Span, type Spelling, withMasks } from "./spans.ts";
import { mayNameSecret, textSpans } from "./text.ts";
import { tokenSpans } from "./tokens.ts";
import { isSecretFileFlag, mentionsClient, readsSecret, secretPlaces } from "./words.ts";

/** Text that is quoted deeper than this, or that is past the budget, is masked unread. */
const MOST_NESTING = 32;

/** What the searches of a text and of the texts inside it share. */
interface Shared {
  /** The variables that some secret is taken from. */
  readonly carriers: Set<string>;
  /** For text that is read again because it is nested. It keeps the work linear. */
  readonly budget: Budget;
}

type Argument = Spelling & { readonly node?: Word };

function spelling(node: Word): Argument {
  const { pos, text, value } = node;
  // To Bash, the separators of `C:\tools\mysql.exe` are escapes.
  return { pos, text, value: /^[\w.:\\-]+\.exe$/i.test(text) ? text : value, node };
}

function assignmentAsWord({ pos, text, value }: Assignment): Argument[] {
  if (value.type === "ArrayValue") return [];
  return [{ pos, text, value: text.slice(0, text.indexOf("=") + 1) + value.value, node: value }];
}

const wordsOf = ({ prefix, name, suffix }: Command): Argument[] =>
  [...prefix, ...(name ? [name] : []), ...suffix].flatMap((item) => {
    if (item.type === "Assignment") return assignmentAsWord(item);
    return item.type === "Word" ? [spelling(item)] : [];
  });

const valuesOf = (words: ReadonlyArray<Spelling>): string[] => words.map(({ value }) => value);

/** Whether a command, or the one that opens a group, reads a secret from its input. */
function firstReadsSecret(node: SyntaxNode | undefined): boolean {
  if (node?.type === "Subshell" || node?.type === "BraceGroup") return firstReadsSecret(node.body.commands[0]?.command);
  if (node?.type === "AndOr") return node.commands.some(firstReadsSecret);
  return node?.type === "Command" && readsSecret(valuesOf(wordsOf(node)));
}

const PRINTERS = "echo printf yes Write-Output";

/** What `echo` or `printf` prints, less a format that only lays out the rest. */
function printedWords(command: Command): Argument[] {
  const words = wordsOf(command);
  // PowerShell prints a string that stands by itself.
  if (words.length === 1 && /^["']/.test(words[0]?.text ?? "")) return words;
  const printer = words.findIndex(({ value }) => isOneOf(value.replace(/^\/(?:usr\/)?bin\//, ""), PRINTERS));
  if (printer < 0) return [];
  return words.slice(printer + 1).filter(({ value }) => !/^(?:-[neE]+|(?:%[sb]|\\n|[-: \n])*)$/.test(value));
}

/** In single quotes or after a backslash, a dollar sign is part of the secret. */
const expands = ({ node }: Argument): boolean =>
  node === undefined ||
  node.text.startsWith("%") ||
  /[$`]/.test(node.text.replace(/\\.|"[^"$`]*(?=[$`])|\$?'[^']*'/gs, ""));

/** The commands of prose, comments and other languages, where the parser does not get to every word. */
function looseCommands(text: string): Argument[][] {
  const commands: Argument[][] = [[]];
  for (const { 0: token, index } of text.matchAll(/(?<!\w)(?:"[^"\n]*"|'[^'\n]*')|[^\s"'`;|&(),[\]]+|[\n;|&()`]/g)) {
    const value = /^["']/.test(token) ? token.slice(1, -1) : token;
    if (/^[\n;|&()`]$/.test(token)) commands.push([]);
    else commands.at(-1)?.push({ pos: index, text: token, value });
  }
  return commands;
}

/** The parser reads a text once for each level of substitution around it. */
function nestsTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[$<>]\(|\)/g)) {
    depth = Math.max(0, depth + (bracket === ")" ? -1 : 1));
    if (depth > MOST_NESTING) return true;
  }
  return false;
}

function parsed(text: string): ParsedScript | undefined {
  if (nestsTooDeep(text)) return undefined;
  try {
    return parse(text);
  } catch (error) {
    // The stack has run out, on a form of nesting that the parser does not bound.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

class Search {
  readonly #spans: Span[] = [];
  readonly #assignments: Assignment[] = [];
  readonly #text: string;
  readonly #shared: Shared;
  readonly #depth: number;

  constructor(text: string, shared: Shared, depth: number) {
    this.#text = text;
    this.#shared = shared;
    this.#depth = depth;
  }

  spans(): Span[] {
    const text = this.#text;
    if (this.#depth > MOST_NESTING || !this.#shared.budget.spend(text.length)) return [{ start: 0, end: text.length }];
    // Quotes may cut a name in two.
    const unquoted = text.replace(/["']|\\\n/g, "");
    if (mayNameSecret(unquoted) || /identified|cookie|:\/\/.{0,256}["'\\]/i.test(text) || mentionsClient(unquoted)) {
      this.#searchScript(text);
    }
    return [...tokenSpans(text), ...textSpans(text), ...this.#spans];
  }

  #add(word: Spelling, spans: ReadonlyArray<Span>): void {
    for (const span of asWritten(word, spans)) this.#spans.push(span);
  }

  #searchScript(text: string): void {
    const script = parsed(text);
    if (script !== undefined) visit(script, (node) => this.#enter(node));
    if (script === undefined || script.errors?.length || /(?:^|\s)#/.test(text)) {
      for (const words of looseCommands(text)) this.#hidePlaces(words);
    }
    for (const [, name = ""] of text.matchAll(/(?:bearer |:\/\/[\w.-]{0,64}:)\$\{?(\w+)/gi))
      this.#shared.carriers.add(name);
    for (const { name, value } of this.#assignments.toReversed()) {
      if (this.#shared.carriers.has(name) && value.type === "Word" && !isPath(value.value)) this.#hide(spelling(value));
    }
  }

  /** Says whether to go on into the node's children. */
  #enter(node: SyntaxNode): boolean {
    switch (node.type) {
      case "Command":
        this.#searchCommand(node);
        return true;
      case "Pipeline": {
        const reader = node.commands.findLastIndex(firstReadsSecret);
        for (const feeder of node.commands.slice(0, Math.max(0, reader))) this.#hideOutput(feeder);
        return true;
      }
      case "Assignment":
        this.#assignments.push(node);
        return true;
      case "HereDocBody":
        this.#searchInside({ pos: node.pos, text: node.text, value: node.text });
        return false;
      case "Word":
        return this.#searchWord(node);
      case "CommandExpansion": {
        // Positions in a script with a source of its own do not refer to this text.
        const source = node.script?.source;
        if (source !== undefined) this.#searchInside({ pos: node.pos, text: node.text, value: source });
        return source === undefined;
      }
      default:
        return true;
    }
  }

  #searchWord(word: Word): boolean {
    if (word.value !== word.text) this.#searchInside(word);
    else if (!word.text.includes("(") || this.#shared.budget.spend(word.text.length)) return true;
    else this.#spans.push({ start: word.pos, end: word.end });
    return false;
  }

  #searchInside(word: Spelling): void {
    if (word.value.length > 3) this.#add(word, new Search(word.value, this.#shared, this.#depth + 1).spans());
  }

  #searchCommand(command: Command): void {
    const words = wordsOf(command);
    this.#hidePlaces(words);
    for (const [index, { value, node }] of words.entries()) {
      const isSecretFile = isSecretFileFlag(value) || isSecretFileFlag(words[index - 1]?.value ?? "");
      if (isSecretFile && node !== undefined) this.#hideOutput(node);
    }
    if (command.redirects.length > 0 && firstReadsSecret(command)) {
      for (const redirect of command.redirects) this.#hideOutput(redirect);
    }
  }

  #hidePlaces(words: ReadonlyArray<Argument>): void {
    for (const place of secretPlaces(valuesOf(words))) {
      const word = words[place.index];
      // A bracket makes it a call in some other language, as in `password=read()`.
      if (word !== undefined && this.#text[word.pos + word.text.length] !== "(") this.#hide(word, place);
    }
  }

  /** Hides a secret, or else follows the reference that stands for it. */
  #hide(word: Argument, { from = 0, to = word.value.length }: Partial<SecretPlace> = {}): void {
    const secret = word.value.slice(from, to);
    if (!isReference(secret) || !expands(word)) return this.#add(word, [{ start: from, end: to }]);

    const fallback = /^(\$\{\w+:?[-=])([^$}]+)\}/.exec(secret);
    if (fallback !== null) {
      const [, opening = "", literal = ""] = fallback;
      this.#add(word, [{ start: from + opening.length, end: from + opening.length + literal.length }]);
    }
    if (/\$\(|`/.test(secret)) {
      if (word.node !== undefined) this.#hideOutput(word.node);
    } else for (const [, name = ""] of secret.matchAll(/\$\{?(\w+)/g)) this.#shared.carriers.add(name);
  }

  /** Hides the literal text that a command, a substitution or a redirect hands on. */
  #hideOutput(root: SyntaxNode): void {
    visit(root, (node) => {
      if (node.type === "HereDocBody") {
        const text = node.text.trimEnd();
        this.#hide({ pos: node.pos, text, value: text });
      }
      if (node.type === "HereString" && node.target !== undefined) this.#hide(spelling(node.target));
      const printed = node.type === "Command" ? printedWords(node) : [];
      for (const word of printed) this.#hide(word);
      // What has been hidden is not entered again, which keeps the work linear.
      const isDone = printed.length > 0 || node.type === "HereString" || node.type === "HereDocBody";
      return !isDone && !(node.type === "Script" && node.source !== undefined);
    });
  }
}

const secretSpans = (text: string): Span[] =>
  new Search(text, { carriers: new Set(), budget: new Budget(text.length) }, 0).spans();

export { MASK } from "./spans.ts";

export const maskSecrets = (text: string): string => withMasks(text, secretSpans(text));

export function maskArgv(argv: ReadonlyArray<string>): Array<string> {
  const spans: Span[][] = argv.map(secretSpans);
  for (const { index, from, to } of secretPlaces(argv)) {
    const secret = argv[index]?.slice(from, to) ?? "";
    if (secret !== "" && !isReference(secret)) spans[index]?.push({ start: from, end: from + secret.length });
  }
  return argv.map((word, index) => withMasks(word, spans[index] ?? []));
}

/** The secrets in a command, without their quoting, and the command with them masked. */
export function secretsIn(command: string): { readonly secrets: ReadonlyArray<string>; readonly masked: string } {
  const spans = merged(secretSpans(command));
  const secrets: string[] = [];
  for (const { start, end, continues } of spans) {
    const before = continues ? (secrets.pop() ?? "") : "";
    secrets.push(before + command.slice(start, end).replace(/\\(.)/gs, "$1"));
  }
  return { secrets: [...new Set(secrets)], masked: withMasks(command, spans) };
}
