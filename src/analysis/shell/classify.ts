import { Buffer } from "node:buffer";
import { parse, type ParsedScript } from "unbash";
import type { Classification, ShellContext } from "../../domain/classification.ts";
import { limits } from "../../domain/limits.ts";
import { type Analysis, Budget, type Frame, type Stream, TooDeep } from "./frame.ts";

import { invoke } from "./invoke.ts";
import { Report } from "./report.ts";
import { Scope } from "./scope.ts";
import { Summary } from "./summary.ts";
import { callFunction, walkScript } from "./walk.ts";

const CMDLET = /\b(Get|Set|New|Remove|Invoke|Test|Clear|ForEach)-[A-Z]\w|\biex\b/;

function refusal(command: string, refused: string): Classification {
  return {
    level: "unknown",
    reason: refused,
    refused,
    segments: [],
    programs: [],
    reads: [],
    uses: [],
    writes: [],
    requests: [],
    losses: [],
    opaque: true,
    gravitas: [],
    canonical: command,
    bodies: [],
    exitOneIsAnswer: false,
    interactive: false,
  };
}

function follow(script: ParsedScript, source: string, context: ShellContext, report: Report): Stream {
  const analysis: Analysis = {
    context,
    report,
    budget: new Budget(source.length),
    scriptBudget: new Budget(source.length),
    functions: new Map(),
    folders: new Set(),
    contents: new Map(),
    walkScript,
    callFunction,
  };
  const frame: Frame = { analysis, source, scope: new Scope(context.cwd), stdin: undefined, depth: 0, remote: false };
  const output = walkScript(script, frame);
  // On Windows a host's shell may be PowerShell, whose blocks and brackets are not Bash.
  if (script.errors?.length && CMDLET.test(source) && !source.includes("<<")) {
    invoke(["pwsh", "-c", source], report.open(source), frame);
  }
  // A host's shell may outlive this text, so a function counts even if nothing here calls it.
  for (const callee of analysis.functions.values()) if (callee.state === "defined") callFunction(callee, [], frame);
  return output;
}

/** A byte order mark or a carriage return would become part of a name. The stand-ins keep every position. */
function withPlainLineEnds(command: string): string {
  const text = command.startsWith("\ufeff") ? ` ${command.slice(1)}` : command;
  return text.includes("\r\n") ? text.replaceAll("\\\r\n", " \\\n").replaceAll("\r\n", "\n\n") : text;
}

/** Says what a command evidently reads, writes and risks, from its text alone. It does no I/O and never throws. */
export function classify(command: string, context: ShellContext): Classification {
  if (Buffer.byteLength(command) > limits.commandBytes) return refusal(command, "it is longer than 1 MiB");
  const source = withPlainLineEnds(command);
  const report = new Report();
  try {
    const script = parse(source);
    return new Summary(command, script, report, follow(script, source, context, report));
  } catch (error) {
    // A RangeError is the stack running out, on a form of nesting that the parser itself does not bound.
    if (!(error instanceof TooDeep || error instanceof RangeError)) throw error;
    return refusal(command, `it nests more than ${limits.shellNesting} levels deep`);
  }
}
