import type { AndOr, Case, CompoundList, For, If, ParsedScript, Pipeline, Select, Statement } from "unbash";
import { followCommand, withRedirects } from "./command.ts";
import {
  altered,
  deeper,
  type Frame,
  inChildShell,
  joined,
  type ShellFunction,
  SILENCE,
  type Stream,
  TooDeep,
} from "./frame.ts";
import { derivedFrom } from "./holes.ts";
import { expandWord, followSubstitutions } from "./words.ts";

type Node = Statement["command"] | CompoundList;

export function walkScript(script: ParsedScript, frame: Frame): Stream {
  if (script.errors?.some(({ message }) => /nesting/i.test(message))) throw new TooDeep();
  const output = walkStatements(script.commands, frame);
  const [error] = script.errors ?? [];
  if (error !== undefined) {
    const { report } = frame.analysis;
    report.giveUp(report.open(frame.source.slice(script.pos, script.end)), `it is not valid Bash (${error.message})`);
  }
  return output;
}

export function callFunction(callee: ShellFunction, args: ReadonlyArray<string>, frame: Frame): Stream {
  const { scope } = frame;
  const callers = scope.parameters;
  callee.state = "running";
  scope.parameters = args.length > 0 ? args : undefined;
  const output = walk(callee.node.body, deeper(frame, { source: callee.source }));
  scope.parameters = callers;
  callee.state = "called";
  return output;
}

function walkStatements(statements: ReadonlyArray<Statement>, frame: Frame): Stream {
  const { scope } = frame;
  const outputs = statements.map(({ command, background }) => {
    if (background) return walk(command, inChildShell(frame));
    const before = scope.cwd;
    const output = walk(command, frame);
    const isChecked = command.type === "AndOr" && command.operators.includes("||");
    if (scope.cwd !== before && !isChecked) scope.cwdIfFailed ??= before;
    return output;
  });
  return joined(outputs);
}

/** For code that may not run. */
function perhaps(frame: Frame, follow: (branch: Frame) => Stream): Stream {
  const branch = inChildShell(frame);
  const output = follow(branch);
  frame.scope.merge(branch.scope);
  return output;
}

const walkBranch = (node: Node, frame: Frame): Stream => perhaps(frame, (branch) => walk(node, branch));

function walkAndOr({ commands, operators }: AndOr, frame: Frame): Stream {
  const { report } = frame.analysis;
  let later = frame;
  let anyAnswers = false;
  const outputs = commands.map((command, index) => {
    const isFallback = operators[index - 1] === "||";
    if (index === 1) later = inChildShell(frame);
    const output = isFallback ? walkBranch(command, later) : walk(command, later);
    // After `&&`, the exit code may be an earlier command's, as in `grep -q x f && echo found`.
    anyAnswers = report.exitOneIsAnswer || (anyAnswers && !isFallback && report.segments.at(-1)?.level === "none");
    return output;
  });
  if (later !== frame) frame.scope.adopt(later.scope);
  report.exitOneIsAnswer = anyAnswers;
  return joined(outputs);
}

function walkPipeline({ commands }: Pipeline, frame: Frame): Stream {
  const [only] = commands;
  if (only !== undefined && commands.length === 1) return walk(only, frame);

  let stream = frame.stdin;
  for (const command of commands) {
    if (stream !== frame.stdin) frame.analysis.report.useUnseen(stream?.lines ?? []);
    stream = walk(command, altered(frame, { scope: frame.scope.child(), stdin: stream }));
    const size = stream.text.length + stream.lines.length;
    if (!frame.analysis.budget.spend(size)) stream = { text: derivedFrom(stream.text), lines: [] };
  }
  return stream ?? SILENCE;
}

function walkIf(node: If, frame: Frame): Stream {
  const outputs = [walk(node.clause, frame), walkBranch(node.then, frame)];
  for (const elif of node.elif) outputs.push(walkBranch(elif.clause, frame), walkBranch(elif.then, frame));
  if (node.else !== undefined) outputs.push(walkBranch(node.else, frame));
  return joined(outputs);
}

function walkCase(node: Case, frame: Frame): Stream {
  followSubstitutions(node.word, frame);
  const outputs = node.items.map(({ pattern, body }) => {
    for (const word of pattern) followSubstitutions(word, frame);
    return walkBranch(body, frame);
  });
  return joined(outputs);
}

/** Follows the body once for each word, so that `$f` names real files. */
function walkFor({ name, wordlist = [], body }: For | Select, frame: Frame): Stream {
  const words = wordlist.flatMap((word) => expandWord(word, frame));
  const isAffordable = words.length > 0 && frame.analysis.budget.spend(words.length * (body.end - body.pos));
  const values = isAffordable ? words : [derivedFrom(words.join(""))];
  return perhaps(frame, (loop) => {
    const outputs = values.map((value) => {
      loop.scope.set(name.value, value);
      return walk(body, loop);
    });
    return joined(outputs);
  });
}

/** A second round sees what the first one changed as unknown, which covers all later rounds. */
function walkLoop(nodes: ReadonlyArray<CompoundList>, size: number, frame: Frame): Stream {
  const round = () => perhaps(frame, (loop) => joined(nodes.map((node) => walk(node, loop))));
  const output = round();
  return frame.analysis.budget.spend(size) ? joined([output, round()]) : output;
}

function walk(node: Node, frame: Frame): Stream {
  const { report, functions } = frame.analysis;
  switch (node.type) {
    case "Command":
      return followCommand(node, frame);
    case "Pipeline":
      return walkPipeline(node, frame);
    case "AndOr":
      return walkAndOr(node, frame);
    case "CompoundList":
      return walkStatements(node.commands, frame);
    case "BraceGroup":
      return walk(node.body, deeper(frame));
    case "Subshell":
    case "Coproc":
      return walk(node.body, deeper(frame, { scope: frame.scope.child() }));
    case "If":
      return walkIf(node, deeper(frame));
    case "Case":
      return walkCase(node, deeper(frame));
    case "For":
    case "Select":
      return walkFor(node, deeper(frame));
    case "While":
      return walkLoop([node.clause, node.body], node.end - node.pos, deeper(frame));
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) followSubstitutions(part, frame);
      return walkLoop([node.body], node.end - node.pos, deeper(frame));
    case "Redirected": {
      const segment = report.open(frame.source.slice(node.command.end, node.end).trim());
      return withRedirects(node.redirects, segment, frame, (inner) => walk(node.command, inner));
    }
    case "Function": {
      const replaced = functions.get(node.name.value);
      if (replaced?.state === "defined") callFunction(replaced, [], inChildShell(frame));
      functions.set(node.name.value, { node, source: frame.source, scope: frame.scope, state: "defined" });
      return SILENCE;
    }
    case "TestCommand":
    case "ArithmeticCommand":
      followSubstitutions(node, frame);
      report.open(frame.source.slice(node.pos, node.end));
      report.exitOneIsAnswer = true;
      return SILENCE;
  }
}
