import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import * as SchemaGetter from "effect/SchemaGetter";
import type { Profile } from "../domain/config.ts";
import { type Contract, isReadOnly, type Plan } from "../domain/contract.ts";
import { isTestFile } from "../analysis/weakening/test-files.ts";

/** A field that takes any value, or none, and makes of it what `read` does. */
const lenient = <A>(schema: Schema.Codec<A>, read: (value: unknown) => A) =>
  Schema.Unknown.pipe(
    Schema.decodeTo(schema, {
      decode: SchemaGetter.transform(read),
      encode: SchemaGetter.passthrough({ strict: false }),
    }),
    Schema.withDecodingDefaultKey(Effect.succeed(null)),
  );

const flag = lenient(Schema.Boolean, (value) => Boolean(value) && value !== "false");
const word = lenient(Schema.String, (value) => (typeof value === "string" ? value.trim().toLowerCase() : ""));
const count = (least: number) =>
  lenient(Schema.Finite, (value) => {
    const number = typeof value === "number" || typeof value === "string" ? Math.trunc(Number(value)) : least;
    return Number.isFinite(number) ? Math.max(least, number) : least;
  });

/** What is known of the work. Every signal is optional, and one that makes no sense takes its default. */
export const Signals = Schema.Struct({
  read_only: flag,
  trivial: flag,
  destructive: flag,
  security: flag,
  auth: flag,
  migration: flag,
  broad_fanout: flag,
  dependent_files: flag,
  shared_module: flag,
  assumptions_invalidated: flag,
  scope_expanded: flag,
  localization_uncertain: flag,
  strict: flag,
  files: count(1),
  repeated_failures: count(0),
  independent_workstreams: count(1),
  uncertainty: word,
  validator_failure: word,
});
export type Signals = typeof Signals.Type;

const thatHold = (codes: Readonly<Record<string, boolean>>): Array<string> =>
  Object.keys(codes).filter((code) => codes[code]);

const stakesOf = ({ destructive, security, auth, migration, broad_fanout }: Signals) =>
  thatHold({ destructive, security, auth, migration, "broad-fanout": broad_fanout });

const DIRECT = { planning: "direct", context_depth: "target", verification_depth: "targeted" } as const;
const WITH_DEPENDENCIES = { context_depth: "dependency", verification_depth: "impact" } as const;

const depthFor = (signals: Signals): Omit<Plan, "delegation"> => {
  const stakes = stakesOf(signals);
  if ((signals.read_only || signals.trivial) && stakes.length === 0) {
    return { ...DIRECT, reason_codes: [signals.read_only ? "read-only-or-trivial" : "trivial-localized"] };
  }

  const setbacks = thatHold({
    "assumptions-invalidated": signals.assumptions_invalidated,
    "scope-expanded": signals.scope_expanded,
    "repeated-failure": signals.repeated_failures >= 2,
    "validator-changed-diagnosis": signals.validator_failure === "diagnosis-changed",
  });
  if (setbacks.length > 0) return { planning: "replan", ...WITH_DEPENDENCIES, reason_codes: setbacks };

  const risks = [...stakes, ...thatHold({ "high-uncertainty": signals.uncertainty === "high" })];
  if (risks.length > 0) {
    const verification_depth = stakes.length > 0 ? "full" : "impact";
    return { planning: "deep", context_depth: "subsystem", verification_depth, reason_codes: risks };
  }

  const spread = thatHold({
    "dependent-files": signals.dependent_files,
    "shared-module": signals.shared_module,
    "multiple-files": signals.files > 1,
    "medium-uncertainty": signals.uncertainty === "medium",
  });
  if (spread.length > 0) return { planning: "compact", ...WITH_DEPENDENCIES, reason_codes: spread };

  return { ...DIRECT, reason_codes: ["single-file-low-uncertainty"] };
};

const delegationFor = (signals: Signals): [Plan["delegation"], ...reasonCodes: Array<string>] => {
  const highStakes = stakesOf(signals).length > 0;
  if (signals.localization_uncertain) return ["investigator", "localization-uncertain"];
  if (signals.strict && signals.security) return ["test-adversary", "strict-security"];
  if (highStakes && (signals.broad_fanout || signals.files > 3)) return ["impact-auditor", "blast-radius-uncertain"];
  if (highStakes) return ["reviewer", "risky-implementation"];
  if (signals.independent_workstreams > 1) return ["none", "parallel-workstreams-require-explicit-split"];
  return ["none"];
};

/** How much planning, reading, checking and help the work calls for. It is advice: the gate never reads it. */
export const plan = (signals: Signals): Plan => {
  const { reason_codes, ...depth } = depthFor(signals);
  const [delegation, ...delegationCodes] = delegationFor(signals);
  return { ...depth, delegation, reason_codes: [...reason_codes, ...delegationCodes].sort() };
};

/** Each subject shows either in the task's words or in the paths that it may write. */
const SUBJECTS = {
  security: {
    words: /\b(?:security|vulnerab\w+|cve-\d+|xss|csrf|ssrf|(?:sql|command|shell) injection|encrypt\w*|secrets?)\b/i,
    paths: /(?:^|\/)(?:security|crypto|secrets?)(?:[/._-]|$)/i,
  },
  auth: {
    words: /\b(?:o?auth[nz]?|authenticat\w+|authori[sz]\w+|login|passwords?|jwt|sso|access control)\b/i,
    paths: /(?:^|\/)(?:o?auth[nz]?|authentication|authorization|login|permissions?)(?:[/._-]|$)/i,
  },
  migration: {
    words: /\b(?:(?:schema|database|data|db) migrations?|backfill\w*|alter table)\b/i,
    paths: /(?:^|\/)(?:migrations?|migrate|alembic)(?:\/|$)/i,
  },
};
const DESTRUCTIVE_WORDS =
  /\b(?:drop (?:the )?(?:\w+ )?(?:table|column|database)|purge|wipe|irreversibl[ey]|force[- ]push)\b/i;
const SHARED_PATH = /(?:^|\/)(?:shared|common|core|utils?)(?:[/.]|$)/i;
const PROSE = /\.(?:mdx?|rst|txt|adoc)$/i;

/** A scope of more source files than this is a search area, and says little about what will change. */
const SEARCH_AREA = 25;

interface Circumstances {
  readonly contract: Pick<Contract, "objective" | "mode" | "scope" | "criteria" | "risk">;
  /** The existing files in scope. */
  readonly files: ReadonlyArray<string>;
  readonly profile: Profile | undefined;
  readonly repeatedFailures: number;
  readonly scopeExpanded: boolean;
}

const UNCERTAINTY_BY_RISK: Readonly<Record<string, string>> = { high: "high", critical: "high" };

export const deriveSignals = ({
  contract,
  files,
  profile,
  repeatedFailures,
  scopeExpanded,
}: Circumstances): Signals => {
  const sources = files.filter((path) => !isTestFile(path) && !PROSE.test(path));
  const isSearchArea = sources.length > SEARCH_AREA;
  const targets = [...contract.scope, ...(isSearchArea ? [] : sources)];
  const words = [contract.objective, ...contract.criteria.map(({ statement }) => statement)].join("\n");
  const readOnly = isReadOnly(contract.mode);
  const onlyProse = contract.scope.length > 0 && contract.scope.every((entry) => PROSE.test(entry));
  const concerns = (subject: { words: RegExp; paths: RegExp }) =>
    !readOnly && !onlyProse && (subject.words.test(words) || targets.some((path) => subject.paths.test(path)));

  return {
    read_only: readOnly,
    // Work that went wrong or outgrew its scope has shown that it is not trivial.
    trivial: onlyProse && !scopeExpanded && repeatedFailures < 2,
    destructive: !readOnly && !onlyProse && DESTRUCTIVE_WORDS.test(words),
    security: contract.mode === "security-review" || concerns(SUBJECTS.security),
    auth: concerns(SUBJECTS.auth),
    migration: contract.mode === "migration" || concerns(SUBJECTS.migration),
    broad_fanout:
      !readOnly && isSearchArea && /\b(?:everywhere|across|throughout|all (?:callers|usages))\b/i.test(words),
    dependent_files: false,
    shared_module: targets.some((path) => SHARED_PATH.test(path)),
    assumptions_invalidated: false,
    scope_expanded: scopeExpanded,
    localization_uncertain: contract.mode === "debug" && isSearchArea,
    strict: profile === "deep",
    files: Math.max(1, sources.length),
    repeated_failures: repeatedFailures,
    independent_workstreams: 1,
    uncertainty: UNCERTAINTY_BY_RISK[contract.risk ?? ""] ?? "low",
    validator_failure: "",
  };
};

const PLANNING_ADVICE: Record<Plan["planning"], string> = {
  direct: "Read the target, then go ahead.",
  compact: "Read the targets, their tests and callers (`gravitas context FILE`), and list the steps before editing.",
  deep: "Read the whole subsystem, and write down the steps, the risks and the way back before editing.",
  replan: "The first plan no longer holds. Say what you have learned and what you will do differently before editing.",
};

/** One more file is no setback. */
const WIDER_SCOPE_ADVICE = "The scope has grown. If your plan still holds, go ahead.";

const PROFILE_ADVICE: Record<Profile, string | undefined> = {
  eco: "Read narrowly, and use a subagent only if you are stuck.",
  balanced: undefined,
  deep: "Once it passes, run `gravitas probe` to see whether the tests would notice the change being undone.",
  team: "Split independent parts among subagents with `gravitas task delegate`.",
};

/** What to tell the agent when its task starts or changes. */
export const advice = ({ planning, delegation, reason_codes }: Plan, profile: Profile = "balanced"): Array<string> => {
  const help = delegation === "none" || profile === "eco" ? undefined : `Consider the ${delegation} subagent.`;
  const extras = [help, PROFILE_ADVICE[profile]].filter((sentence) => sentence !== undefined);
  const reasons = reason_codes.join(", ");
  const headline = `Plan: ${planning} (${reasons}). ${reasons === "scope-expanded" ? WIDER_SCOPE_ADVICE : PLANNING_ADVICE[planning]}`;
  return extras.length === 0 ? [headline] : [headline, extras.join(" ")];
};
