import type { Access, Target, Zone } from "../../domain/call.ts";
import type { FileOperation, PathRule, TeamPolicy, Ward } from "../../domain/team-policy.ts";
import { isOutside } from "../../domain/globs.ts";
import { baseOf, matches } from "../../analysis/ward/glob.ts";
import { coversPath, isWithin, liesUnder } from "../../analysis/ward/paths.ts";

interface Located {
  readonly path: string;
  readonly zone: Zone;
  readonly alias?: string;
}

const DEVICES = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;

const spellingsOf = ({ path, alias }: Located) => (alias === undefined ? [path] : [path, alias]);

const denial = (ward: Ward, rule: PathRule, path: string) =>
  `${ward.file}:${rule.line} denies \`${rule.op}: ${rule.pattern}\`, which covers ${path}.`;

/** A deny rule counts for the path as written and for the real one. Temp folders are free unless a rule names them. */
const deniedByRule = (ward: Ward | undefined, ops: ReadonlyArray<FileOperation>, place: Located) => {
  const applies = (rule: PathRule) => ops.includes(rule.op) && !(place.zone === "free" && /^\/?\*/.test(rule.pattern));
  for (const path of spellingsOf(place)) {
    const rule = ward?.filesystem?.deny.find((each) => applies(each) && coversPath(each.globs, path));
    if (ward && rule) return denial(ward, rule, path);
  }
  return undefined;
};

/** An allow rule counts only for the real path, so a link cannot lead out of an allowed folder. */
const deniedByDefault = (ward: Ward | undefined, ops: ReadonlyArray<FileOperation>, { path, zone }: Located) => {
  if (ward?.filesystem?.default !== "deny" || zone === "free") return undefined;
  if (ward.filesystem.allow.some((rule) => ops.includes(rule.op) && coversPath(rule.globs, path))) return undefined;
  return `${ward.file}:${ward.filesystem.line} has no rule that allows ${ops[0]} of ${path}, and its default is deny.`;
};

const operationBreach = (ward: Ward | undefined, op: FileOperation, place: Located) =>
  DEVICES.test(place.alias ?? place.path)
    ? undefined
    : (deniedByRule(ward, [op], place) ?? deniedByDefault(ward, [op], place));

export const accessBreach = (ward: Ward | undefined, access: Access, by: "tool" | "search" | "shell") => {
  if (by === "search") return operationBreach(ward, "read", access);
  if (access.op === "execute") {
    // Few policies speak of `execute`. In those that allow none by name, what may be read may be run.
    const speaksOfIt = ward?.filesystem?.allow.some(({ op }) => op === "execute");
    return (
      deniedByRule(ward, ["execute", "read"], access) ??
      deniedByDefault(ward, speaksOfIt ? ["execute"] : ["execute", "read"], access)
    );
  }
  // A command that is given a folder may list it or search it.
  if (by === "shell" && access.op === "list") {
    return deniedByRule(ward, ["list", "read"], access) ?? deniedByDefault(ward, ["list", "read"], access);
  }
  return operationBreach(ward, access.op, access);
};

type Written = Located & Pick<Target, "how"> & Partial<Pick<Target, "found">>;

const removesFolder = ({ how, found }: Written) => how === "delete" && found === "folder";

const sourceBreach = ({ sources = [], ward }: TeamPolicy, target: Written) => {
  // Most of the places where a policy could be hold nothing, so their folders may go.
  const present = sources.filter((glob) => !glob.endsWith("WARD.md") || (ward && coversPath([glob], ward.file)));
  const path = spellingsOf(target).find(
    (each) => coversPath(sources, each) || (removesFolder(target) && liesUnder(present, each)),
  );
  return path && `${path} holds the team's policy, which only a person may change.`;
};

const railBreach = ({ rails }: TeamPolicy, target: Written) => {
  for (const path of spellingsOf(target).filter((each) => !isOutside(each))) {
    const holds = (glob: string) => path === "." || isWithin(baseOf(glob, "rail"), path);
    const rail = rails?.globs.find((glob) => matches(glob, path, "rail") || (removesFolder(target) && holds(glob)));
    if (rail !== undefined) return `${path} is frozen by the rail \`${rail}\` of ticket ${rails?.ticket}.`;
  }
  return undefined;
};

const wardWriteBreach = (ward: Ward | undefined, target: Written) => {
  if (target.how !== "delete") return operationBreach(ward, "write", target);
  const below = (rule: PathRule) => (rule.op === "delete" || rule.op === "write") && liesUnder(rule.globs, target.path);
  const inside = removesFolder(target) ? ward?.filesystem?.deny.find(below) : undefined;
  if (ward && inside) return denial(ward, inside, `what is in ${target.path}`);
  // What may not be overwritten may not be removed either.
  return operationBreach(ward, "delete", target) ?? deniedByRule(ward, ["write"], target);
};

export const targetBreach = (policy: TeamPolicy, target: Written): string | undefined =>
  sourceBreach(policy, target) ?? railBreach(policy, target) ?? wardWriteBreach(policy.ward, target);

/** Why the policy forbids a change that the gate found at a workspace path. */
export const writeBreach = (
  policy: TeamPolicy,
  path: string,
  kind: "added" | "modified" | "deleted",
): string | undefined =>
  policy.broken ?? targetBreach(policy, { path, zone: "workspace", how: kind === "deleted" ? "delete" : "edit" });

/** Whether the file at a workspace path may be shown to a model. */
export const mayRead = (policy: TeamPolicy, path: string): boolean =>
  policy.broken === undefined && !accessBreach(policy.ward, { path, zone: "workspace", op: "read" }, "tool");
