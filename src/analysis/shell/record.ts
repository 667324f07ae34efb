import type { Write } from "../../domain/call.ts";
import type { Discard, GitFolder, ShellWrite } from "../../domain/classification.ts";
import type { ShellFinding } from "./findings.ts";
import { isOneOf } from "./flags.ts";
import type { Frame } from "./frame.ts";
import { derivedFrom, displayed, isGlob, isKnown, SECRET, UNKNOWN, withoutWildcardMarks } from "./holes.ts";
import { baseName, FRESH_TEMPORARY, isDisk, isFolderPath, isSecretFile, isStream, resolvePath } from "./paths.ts";
import type { OpenSegment } from "./report.ts";

/** Where the folder is not known, as on another machine, the same spelling stands for the same file. */
function contentKey(written: string, cwd: string, remote: boolean): string {
  const path = resolvePath(cwd, written);
  return isKnown(path) && (!remote || isStream(written)) ? path : UNKNOWN + written;
}

/** What a file holds, as far as its name and the earlier segments tell. */
export function contentOf(written: string, { analysis, scope, stdin, remote }: Frame): string {
  if (written === "-" || written === "/dev/stdin") return stdin?.text ?? UNKNOWN;
  const content =
    analysis.contents.size > 0 ? analysis.contents.get(contentKey(written, scope.cwd, remote)) : undefined;
  if (isSecretFile(written)) return SECRET;
  return content !== undefined && analysis.budget.spend(content.length) ? content : UNKNOWN;
}

const VERBS: Readonly<Record<Write["how"], string>> = {
  edit: "edits",
  replace: "writes",
  append: "appends to",
  delete: "removes",
  move: "moves a file to",
  restore: "restores",
  touch: "creates or touches",
};

export function recordWrite(
  { path: written, how, from, folder, keepsExisting }: ShellWrite,
  content: string,
  segment: OpenSegment,
  { analysis, scope, remote }: Frame,
): void {
  const { report, contents, folders } = analysis;
  if (isStream(written)) return;
  if (isDisk(written) && how !== "touch") return report.lose(segment, { reason: "it overwrites a disk" });

  const path = resolvePath(scope.cwd, written);
  if (remote || !isKnown(path)) {
    segment.raise("mutation", remote ? "it changes files elsewhere" : "it writes to a path that only a run would show");
    report.opaque = true;
    if (how === "replace") contents.set(contentKey(written, scope.cwd, remote), content);
    return;
  }

  const source = from === undefined ? UNKNOWN : resolvePath(scope.cwd, from);
  const arrivesInside = isKnown(source) && !folder && folders.has(path);
  const target = arrivesInside ? `${path}/${baseName(source)}` : path;
  segment.raise("write", `it ${VERBS[how]} ${written}`);
  if (!target.startsWith(FRESH_TEMPORARY)) {
    report.writes.push({
      path: withoutWildcardMarks(target),
      how,
      from: isKnown(source) ? withoutWildcardMarks(source) : undefined,
      glob: isGlob(target),
      folder: folder || isFolderPath(written) || undefined,
      keepsExisting,
    });
  }

  if (folder && how === "touch") folders.add(target);
  else if (how === "append") contents.set(target, (contents.get(target) ?? `${UNKNOWN}\n`) + content);
  else if (how === "replace" || how === "move") contents.set(target, content);
  else if (how !== "touch") contents.delete(target);
}

/** Nothing unless every target is known, since the hook may skip its prompt on the strength of this list. */
function resolveDiscards(discards: ReadonlyArray<Discard>, { scope, remote }: Frame): Discard[] | undefined {
  const resolved: Discard[] = [];
  for (const { path: written, what, wholeTree } of discards) {
    const here = resolvePath(scope.cwd, written);
    const ifFailed = scope.cwdIfFailed === undefined ? here : resolvePath(scope.cwdIfFailed, written);
    for (const path of here === ifFailed ? [here] : [here, ifFailed]) {
      if (remote || !isKnown(path)) return undefined;
      resolved.push({ path: withoutWildcardMarks(path), what, wholeTree, glob: isGlob(path) });
    }
  }
  return resolved;
}

const REDIRECTING_VARIABLES = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];

function gitFolderOf({ scope, remote }: Frame): GitFolder | undefined {
  const isRedirected = REDIRECTING_VARIABLES.some((name) => scope.get(name) !== undefined);
  if (remote || isRedirected || !isKnown(scope.cwd)) return undefined;
  return { path: scope.cwd, isUnchecked: scope.cwdIfFailed !== undefined };
}

/** Records a finding that needs no further following. */
export function recordFinding(finding: ShellFinding, segment: OpenSegment, frame: Frame): void {
  const { report } = frame.analysis;
  switch (finding.kind) {
    case "assigns":
      return assign(finding.name, finding.value, segment, frame);
    case "changes":
      segment.raise("mutation", finding.reason);
      report.opaque ||= finding.opaque;
      return;
    case "generates": {
      const path = resolvePath(frame.scope.cwd, finding.path);
      if (!frame.remote && isKnown(path) && !isGlob(path)) report.destinations.push(path);
      return;
    }
    case "unknown":
      return report.giveUp(segment, finding.reason);
    case "loses": {
      const discards = finding.discards && resolveDiscards(finding.discards, frame);
      const leasedBranches = frame.remote ? undefined : finding.leasedBranches;
      const reason = displayed(finding.reason);
      const repository = finding.staysInRepository ? gitFolderOf(frame) : undefined;
      return report.lose(segment, { reason, discards, leasedBranches, repository });
    }
    case "sends": {
      const sent = finding.text + finding.files.map((file) => derivedFrom(contentOf(file, frame))).join("");
      if (sent.includes(SECRET)) report.lose(segment, { reason: "it sends local secrets to another machine" });
      return;
    }
    case "requests":
      report.requests.push({ url: displayed(finding.url), method: displayed(finding.method) });
      return;
    case "answers":
      report.exitOneIsAnswer = true;
      return;
    case "inlineCode":
      report.hasInlineCode = true;
      return;
    case "interactive":
      report.interactive = true;
      return;
  }
}

/** These make a program that only reads load or start other code, or write a trace. */
const HOOK_VARIABLES = `PATH BASH_ENV ENV PS4 PROMPT_COMMAND NODE_OPTIONS PYTHONPATH LESSOPEN LESSCLOSE TAR_OPTIONS
  RIPGREP_CONFIG_PATH GIT_EXTERNAL_DIFF GIT_ASKPASS GIT_EXEC_PATH GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS
  KUBECTL_EXTERNAL_DIFF`;
const HOOK_VARIABLE_FAMILY = /^(LD_|DYLD_|GIT_SSH|GIT_TRACE)|PAGER$/;
const HARMLESS_VALUE = /^(|cat|less|more|[012]|true|false)$/;

export function assign(name: string, value: string, segment: OpenSegment, { scope, analysis }: Frame): void {
  scope.set(name, value);
  if ((isOneOf(name, HOOK_VARIABLES) || HOOK_VARIABLE_FAMILY.test(name)) && !HARMLESS_VALUE.test(value)) {
    segment.raise("mutation", `it sets ${name}, which can make any program run other code`);
    analysis.report.opaque = true;
  }
}
