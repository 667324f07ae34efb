import { parse } from "unbash";
import { loses, type RunPlace, RUNS_CODE, RUNS_DOWNLOAD, type ShellFinding, unknown } from "./findings.ts";
import {
  altered,
  deeper,
  type FileLines,
  type Frame,
  inChildShell,
  type ShellFunction,
  ShellScope,
  SILENCE,
  type Stream,
} from "./frame.ts";
import { derivedFrom, displayed, isDownload, isGlob, isKnown, UNKNOWN, withoutWildcardMarks } from "./holes.ts";
import { judge, programName } from "./judge.ts";
import { isStream, resolvePath } from "./paths.ts";
import { contentOf, recordFinding, recordWrite } from "./record.ts";
import { type OpenSegment, WalkReport } from "./report.ts";

type FindingOf<Kind> = ShellFinding & { readonly kind: Kind };

function frameAt({ cwd, remote, detached, inPlace }: RunPlace, frame: Frame): Frame {
  if (inPlace) return deeper(frame);
  const scope = remote ? new ShellScope(UNKNOWN) : frame.scope.child();
  if (cwd !== undefined) scope.cwd = resolvePath(scope.cwd, cwd);
  return deeper(frame, { scope, remote: remote || frame.remote, stdin: detached ? SILENCE : frame.stdin });
}

/** Follows one run of a program: it applies the findings of its table entry in order, and works out its output. */
class Run {
  readonly #argv: ReadonlyArray<string>;
  readonly #segment: OpenSegment;
  #frame: Frame;
  readonly #lines: FileLines[] = [];
  /** Its output, where the findings spell it out. */
  #printed: string | undefined;
  /** Holes for the files that it has taken in. */
  #consumed = "";
  #hasPassedInput = false;
  #written: string | undefined;

  constructor(argv: ReadonlyArray<string>, segment: OpenSegment, frame: Frame) {
    this.#argv = argv;
    this.#segment = segment;
    this.#frame = frame;
  }

  output(): Stream {
    const text = this.#printed ?? derivedFrom(this.#argv.join("") + (this.#frame.stdin?.text ?? "") + this.#consumed);
    return { text, lines: this.#lines };
  }

  apply(finding: ShellFinding): void {
    switch (finding.kind) {
      case "shows":
        return this.#show(finding);
      case "searches":
        return this.#search(finding);
      case "uses":
        return this.#use(finding);
      case "writes":
        return this.#write(finding);
      case "prints":
        return this.#print(finding.text);
      case "enters":
        return this.#enter(finding);
      case "runs":
        return this.#run(finding);
      case "mayRun":
        return this.#guess(finding);
      case "interprets":
        return this.#interpret(finding);
      case "gravitas":
        return this.#noteGravitas(finding);
      default:
        return recordFinding(finding, this.#segment, this.#frame);
    }
  }

  #print(text: string): void {
    this.#printed = (this.#printed ?? "") + text;
  }

  #relay({ text, lines }: Stream, { output }: RunPlace): void {
    this.#print(text);
    if (output === "hidden") return this.#frame.analysis.report.useUnseen(lines);
    for (const line of lines) this.#lines.push(output === "trimmed" ? { ...line, whole: false } : line);
  }

  /** Follows the words on a report of their own, and keeps only its losses. */
  #guess({ argv }: FindingOf<"mayRun">): void {
    const { analysis } = this.#frame;
    const report = new WalkReport();
    const apart: Frame = { ...frameAt({}, this.#frame), analysis: { ...analysis, report } };
    invoke(argv, report.open(""), apart);
    for (const loss of report.losses) analysis.report.lose(this.#segment, loss);
  }

  #run({ argv, place }: FindingOf<"runs">): void {
    if (argv.length > 0) this.#relay(invoke(argv, this.#segment, frameAt(place, this.#frame), place.orElse), place);
  }

  #show({ path, whole }: FindingOf<"shows">): void {
    const { stdin, scope, remote, analysis } = this.#frame;
    if (path === "-") {
      if (this.#hasPassedInput) return;
      this.#hasPassedInput = true;
      for (const line of stdin?.lines ?? []) this.#lines.push({ ...line, whole: whole && line.whole });
    } else if (!remote && !isStream(path)) this.#lines.push({ path: resolvePath(scope.cwd, path), whole });

    const content = contentOf(path, this.#frame);
    // An opaque segment may have changed a file since an earlier one wrote it.
    const mayBeStale = analysis.report.opaque && path !== "-";
    if (whole) this.#print(mayBeStale ? derivedFrom(content) : content);
    else this.#consumed += derivedFrom(content);
  }

  #search({ path: written, inFolder }: FindingOf<"searches">): void {
    const { scope, remote } = this.#frame;
    if (!inFolder) this.#consumed += derivedFrom(contentOf(written, this.#frame));
    if (remote || isStream(written)) return;
    const { cwd } = scope;
    const path = resolvePath(cwd, written);
    // The files that `xargs` or `find` hands over are most likely below the current folder.
    if (!isKnown(path)) this.#lines.push({ path: cwd, whole: false, search: { cwd, inFolder: true } });
    else this.#lines.push({ path, whole: false, search: { cwd, inFolder } });
  }

  #use({ path, op }: FindingOf<"uses">): void {
    const { scope, remote, analysis } = this.#frame;
    if (op !== "list") {
      const content = contentOf(path, this.#frame);
      this.#consumed += derivedFrom(content);
      if (op === "execute" && isDownload(content)) this.apply(RUNS_DOWNLOAD);
    }
    if (!remote && path !== "-" && !isStream(path)) analysis.report.use(resolvePath(scope.cwd, path), op);
  }

  #write(write: FindingOf<"writes">): void {
    this.#written ??= this.output().text;
    const content = write.from === undefined ? this.#written : contentOf(write.from, this.#frame);
    recordWrite(write, content, this.#segment, this.#frame);
  }

  #enter({ path, lasting, stack }: FindingOf<"enters">): void {
    if (!lasting) this.#frame = inChildShell(this.#frame);
    const { scope, analysis } = this.#frame;
    const previous = scope.get("OLDPWD") ?? UNKNOWN;
    scope.set("OLDPWD", scope.cwd);
    if (stack === "push") scope.pushed = { cwd: scope.cwd, below: scope.pushed };
    if (stack === "pop") [scope.cwd, scope.pushed] = [scope.pushed?.cwd ?? UNKNOWN, scope.pushed?.below];
    else if (path === "-") scope.cwd = previous;
    else scope.cwd = path === "~" ? analysis.context.home : resolvePath(scope.cwd, withoutGlob(path));
  }

  #interpret({ script, parameters, place = {} }: FindingOf<"interprets">): void {
    const isFile = "file" in script;
    const source = withoutWildcardMarks(isFile ? contentOf(script.file, this.#frame) : script.text);
    if (isFile) this.apply(RUNS_CODE);
    // A file is followed only if this same command has written it.
    if (isFile && !/\w/.test(source)) return;
    if (!this.#frame.analysis.scriptBudget.spend(source.length)) {
      return this.apply(unknown("it has more nested shell text than can be followed"));
    }
    const inner = frameAt(place, this.#frame);
    if (!place.inPlace) inner.scope.parameters = parameters.length > 0 ? parameters : undefined;
    this.#relay(inner.analysis.walkScript(parse(source), altered(inner, { source })), place);
  }

  #noteGravitas({ program = this.#argv[0] ?? "", argv }: FindingOf<"gravitas">): void {
    const { scope, remote, analysis } = this.#frame;
    const cwd = isKnown(scope.cwd) ? scope.cwd : analysis.context.cwd;
    if (!remote) analysis.report.gravitas.push({ program: displayed(program), argv: argv.map(displayed), cwd });
  }
}

/** `cd pack*` enters one folder, and the text does not say which. */
const withoutGlob = (path: string): string => (isGlob(path) ? UNKNOWN : path);

/** Follows a program, and returns its output. `orElse` is what it does if the tables do not know it. */
export function invoke(argv: ReadonlyArray<string>, segment: OpenSegment, frame: Frame, orElse?: ShellFinding): Stream {
  const { report, context } = frame.analysis;
  const program = argv[0] ?? "";
  const run = new Run(argv, segment, frame);
  if (isDownload(program)) run.apply(RUNS_DOWNLOAD);

  const findings = judge(argv, frame.stdin?.text, context, orElse);
  report.programs.push(findings[0]?.kind === "gravitas" ? "gravitas" : programName(program));
  for (const finding of findings) run.apply(finding);
  return run.output();
}

/** Follows a call of a function that the text has defined. */
export function call(callee: ShellFunction, argv: ReadonlyArray<string>, segment: OpenSegment, frame: Frame): Stream {
  const { node, source, state } = callee;
  const { budget, callFunction } = frame.analysis;
  if (state === "defined" || (state === "called" && budget.spend(node.end - node.pos))) {
    return callFunction(callee, argv, frame);
  }
  const forksItself =
    state === "running" && frame.stdin !== undefined && /&\s?\}$/.test(source.slice(node.pos, node.end));
  const finding = forksItself
    ? loses("it starts processes without end")
    : unknown("it calls a function too often to follow");
  recordFinding(finding, segment, frame);
  return { text: UNKNOWN, lines: [] };
}
