import type { Assignment, Command, Redirect, Redirection } from "unbash";
import { sends } from "./findings.ts";
import { altered, type Frame, inChildShell, SILENCE, type Stream } from "./frame.ts";
import { derivedFrom, DOWNLOADED } from "./holes.ts";
import { call, invoke } from "./invoke.ts";
import { isSocket, isStream, resolvePath } from "./paths.ts";
import { assign, contentOf, recordFinding, recordWrite } from "./record.ts";
import type { OpenSegment } from "./report.ts";
import { expandParts, expandText, expandWord, followSubstitutions } from "./words.ts";

/** PowerShell's `Verb-Noun`, and cmd's own verbs. */
const WINDOWS_COMMAND = /^([A-Z][a-z]+-[A-Z]\w+|remove-item|rd|del|erase|ri|copy|move|robocopy)$/;

interface Sink {
  readonly path: string;
  readonly how: "replace" | "append";
  readonly takesOutput: boolean;
}

function sinkOf({ operator, descriptor }: Redirect, path: string): Sink | undefined {
  const isCopiedDescriptor = operator === ">&" && /^(\d+-?|-)$/.test(path);
  if (operator === "<" || operator === "<&" || isCopiedDescriptor) return undefined;
  const isOutput = descriptor === undefined || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
  const takesOutput = isOutput && operator !== "<>" && !/^\/dev\/(stdout|stderr|tty)$/.test(path);
  return { path, how: operator.endsWith(">>") || operator === "<>" ? "append" : "replace", takesOutput };
}

function openFile(written: string, frame: Frame): Stream {
  if (isSocket(written)) return { text: DOWNLOADED, lines: [] };
  const path = resolvePath(frame.scope.cwd, written);
  const isLocalFile = !frame.remote && !isStream(written);
  if (isLocalFile) frame.analysis.report.use(path, "read");
  return { text: contentOf(written, frame), lines: isLocalFile ? [{ path, whole: true }] : [] };
}

/** Connects a command's input and output, and returns what is left for the next in the pipe. */
export function withRedirects(
  redirects: ReadonlyArray<Redirection>,
  segment: OpenSegment,
  frame: Frame,
  follow: (frame: Frame) => Stream,
): Stream {
  if (redirects.length === 0) return follow(frame);

  let { stdin } = frame;
  const sinks: Sink[] = [];
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      const { parts, text } = redirect.body;
      const body = parts === undefined ? text : expandParts(parts, frame, true);
      stdin = { text: redirect.operator === "<<-" ? body.replace(/^\t+/gm, "") : body, lines: [] };
    } else if (redirect.target === undefined) continue;
    else if (redirect.type === "HereString") stdin = { text: `${expandText(redirect.target, frame)}\n`, lines: [] };
    else {
      // PowerShell's `2>$null` discards.
      const path = redirect.target.text === "$null" ? "/dev/null" : expandWord(redirect.target, frame).join(" ");
      const sink = sinkOf(redirect, path);
      if (sink !== undefined) sinks.push(sink);
      else if (redirect.operator === "<") stdin = openFile(path, frame);
    }
  }

  // The shell opens the files first, so a `cd` in the command does not move them.
  const opened = inChildShell(frame);
  const output = follow(altered(frame, { stdin }));
  for (const { path, how, takesOutput } of sinks) {
    if (isSocket(path)) recordFinding(sends(output.text), segment, opened);
    recordWrite({ path, how }, takesOutput ? output.text : "", segment, opened);
  }
  if (!sinks.some((sink) => sink.takesOutput)) return output;
  frame.analysis.report.useUnseen(output.lines);
  return SILENCE;
}

function valueOf({ name, value, append, index }: Assignment, frame: Frame): string {
  const subscript = index === undefined ? "" : derivedFrom(followSubstitutions(index, frame));
  if (value.type === "ArrayValue") return derivedFrom(followSubstitutions(value, frame));
  const start = append ? derivedFrom(frame.scope.get(name) ?? "") : "";
  return start + subscript + expandText(value, frame);
}

/** Follows one simple command: its expansions, assignments and redirects, and the program that it names. */
export function followCommand(command: Command, frame: Frame): Stream {
  const argv = command.name === undefined ? [] : expandWord(command.name, frame);
  const isWindows = WINDOWS_COMMAND.test(argv[0] ?? "");
  const redirects: Redirection[] = [];
  const assignments: Assignment[] = [];
  for (const item of command.prefix) {
    if (item.type === "Assignment") assignments.push(item);
    else redirects.push(item);
  }
  for (const item of command.suffix) {
    if (item.type === "Word") for (const word of expandWord(item, frame, isWindows)) argv.push(word);
    else if (item.type === "Assignment") argv.push(`${item.name}=${valueOf(item, frame)}`);
    else redirects.push(item);
  }

  // Before a program, an assignment holds for that program alone.
  const isTemporary = assignments.length > 0 && argv.length > 0 && argv[0] !== "cd";
  const own = isTemporary ? inChildShell(frame) : frame;
  const { report, functions } = frame.analysis;
  const segment = report.open(frame.source.slice(command.pos, command.end));
  for (const assignment of assignments) assign(assignment.name, valueOf(assignment, own), segment, own);

  return withRedirects(redirects, segment, own, (inner) => {
    report.exitOneIsAnswer = false;
    if (argv.length === 0) return inner.stdin ?? SILENCE;
    const callee = functions.get(argv[0] ?? "");
    return callee && inner.scope.isWithin(callee.scope)
      ? call(callee, argv, segment, inner)
      : invoke(argv, segment, inner);
  });
}
