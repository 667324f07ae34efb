// Earlier releases wrote some events with fewer fields. They get today's shape here, as they are read, so that no fold
// or rule has to know of them. The lines themselves never change.
import type { CallFacts, Target } from "../domain/call.ts";
import { commands } from "../domain/commands.ts";
import type { Event } from "../domain/event.ts";
import type { GravitasUse } from "../domain/gravitas-use.ts";

/** Before `reloadsConfig`, only this waiver recorded `--reload-config`. It is spelled out, since old ledgers keep it. */
const CONFIG_WAIVER = "take the settings and validators from .gravitas/config.json as it is now";

/** Earlier releases recorded these conclusions, in place of the facts that led to them. */
type EarlierTarget = Target & { readonly [Conclusion in "madeBySession" | "tidies" | "precious"]?: unknown };

const baselineBehind = ({ madeBySession, tidies, how, baseline }: EarlierTarget): Target["baseline"] => {
  if (madeBySession || (tidies && how === "delete")) return "absent";
  return tidies ? "different" : baseline;
};

const hasConclusion = ({ zone, madeBySession, tidies, precious }: EarlierTarget): boolean =>
  Boolean(zone === "protected" || madeBySession || tidies || precious);

const upgradedTarget = (target: EarlierTarget): Target => ({
  ...target,
  partOf: target.zone === "protected" ? target.path : undefined,
  baseline: baselineBehind(target),
  files: target.tidies && target.found === "folder" ? [] : undefined,
  isOutput: target.precious ? false : undefined,
});

/** Earlier releases recorded what needed consent, and not the request. These are the words that they used. */
const lacksRequest = ({ consent, request }: GravitasUse): boolean => consent !== undefined && request === undefined;

const upgradedUse = (use: GravitasUse): GravitasUse => {
  if (!lacksRequest(use)) return use;
  const named = (pattern: RegExp) => use.consent?.flatMap((waiver) => pattern.exec(waiver)?.[1] ?? []) ?? [];
  const loosening = {
    scope: named(/^widen the person's scope to (.*)/s),
    mode: named(/^leave the person's (.*) mode/).length > 0 ? ("implement" as const) : undefined,
    drop: named(/^drop (?:the (?:criterion|validator|delegated task) )?(.*?)(?: \(.*)?$/s),
    allowTestChange: named(/^allow weakened checks in (.*)/s),
    reloadConfig: use.consent?.includes(CONFIG_WAIVER),
  };
  const standing = commands().get(use.subcommand)?.consent;
  const loosens = named(/^(widen|leave|drop|allow|take) /).length > 0;
  // Any other consent was for a command whose name the ledger does not have.
  const name = standing || loosens ? use.subcommand : undefined;
  return { ...use, request: { name, mayHave: standing?.when ?? [], hasOn: [], loosening } };
};

/** The facts that lead today's rules to the conclusions that a call was recorded with. */
const upgradedCall = (call: CallFacts & { readonly loss?: unknown }): CallFacts => {
  const { loss, targets, checkTargets } = call;
  if (loss === undefined && !targets.some(hasConclusion) && !checkTargets?.some(hasConclusion)) return call;
  return {
    ...call,
    hazards: typeof loss === "string" ? [{ reason: loss }] : undefined,
    targets: targets.map(upgradedTarget),
    checkTargets: checkTargets?.map(upgradedTarget),
  };
};

/** The event as today's release would have written it. One that lacks nothing comes back as it is. */
export const upgraded = (event: Event): Event => {
  switch (event.type) {
    case "TaskAmended":
      return event.waivers?.includes(CONFIG_WAIVER) ? { ...event, reloadsConfig: true } : event;
    case "CallAllowed":
    case "CallAsked":
    case "CallDenied": {
      const uses = event.call.gravitas;
      const call = upgradedCall(
        uses?.some(lacksRequest) ? { ...event.call, gravitas: uses.map(upgradedUse) } : event.call,
      );
      // Only the denial of a question used to show that nobody could be asked.
      if ("unattended" in event && call.nobodyToAsk === undefined)
        return { ...event, call: { ...call, nobodyToAsk: true } };
      return call === event.call ? event : { ...event, call };
    }
    default:
      return event;
  }
};
