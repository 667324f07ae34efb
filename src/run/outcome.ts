import type { HostAnswer, TokenUsage } from "../hosts/kit.ts";
import type { CapturedRun } from "../platform/processes.ts";
import { type Contract, isReadOnly } from "../domain/contract.ts";
import type { Verdict } from "../domain/verdict.ts";

/**
 * `environment`: the host is missing, cannot start or is not signed in. `upstream`: the model's service failed.
 * Neither says anything about the work. `host`: any other failure that it reported. `empty`: it gave no answer.
 */
type HostFailureClass = "environment" | "upstream" | "timeout" | "host" | "empty";

export interface HostFailure {
  readonly class: HostFailureClass;
  readonly message: string;
}

export interface HostResult {
  readonly text: string;
  /** The host's own id for the conversation. */
  readonly sessionId?: string;
  readonly usage?: TokenUsage;
  readonly durationMs: number;
  readonly failure?: HostFailure;
}

// A number counts only as an HTTP status: "line 503" is not one.
const UPSTREAM =
  /\b(?:http|status|code|error)\W{0,12}(?:429|5\d\d)\b|rate.?limit|too many requests|overloaded|resource.exhausted|high demand|(?:service|temporarily) unavailable|bad gateway|gateway time|internal server error|circuit (?:is )?open|stream disconnected|unable to connect|ECONNRE(?:FUSED|SET)/i;
const SIGNED_OUT =
  /\b(?:http|status|code|error)\W{0,12}401\b|unauthori[sz]ed|not (?:logged|signed) in|invalid (?:x-)?api.key|authentication (?:required|failed|error)|missing environment variable/i;

/** A message keeps the end of a host's output, since banners come first and the cause last. */
const MESSAGE_CHARACTERS = 500;

const reported = (message: string): HostFailure => {
  if (SIGNED_OUT.test(message)) return { class: "environment", message };
  return { class: UPSTREAM.test(message) ? "upstream" : "host", message };
};

/** Hosts exit 0 after many failures, so the answer counts as much as the exit code. */
export const failureOf = ({ end, stdout, stderr }: CapturedRun, answer: HostAnswer): HostFailure | undefined => {
  if (end.type === "not-started") return { class: "environment", message: `The host could not start: ${end.cause}.` };
  if (end.type === "timed-out" || answer.timedOut) return { class: "timeout", message: "The time limit was reached." };
  if (answer.error !== undefined) return reported(answer.error.slice(-MESSAGE_CHARACTERS));
  if (end.type === "killed") return { class: "host", message: `The host was ended by ${end.signal}.` };
  const lastWords = (stderr.trim() || stdout.trim()).slice(-MESSAGE_CHARACTERS);
  if (end.code !== 0) return reported(`The host exited with code ${end.code}. ${lastWords}`.trim());
  return answer.text.trim() === "" ? { class: "empty", message: "The host gave no answer." } : undefined;
};

/** `unchanged`: a contract asked for a change, and there is none. */
export interface RunFailure {
  readonly class: HostFailureClass | "no-hooks" | "unverified" | "unchanged";
  readonly message: string;
}

interface Aftermath {
  readonly hostFailure: HostFailure | undefined;
  readonly hooked: boolean;
  readonly verdict: Verdict;
  readonly contract: Contract | undefined;
}

// A task that opened by itself, or with no scope, may have been needed only to run commands.
const asksForChange = (contract: Contract | undefined) =>
  contract !== undefined && !contract.openScope && !isReadOnly(contract.mode) && contract.scope.length > 0;

/** Why a run is no success. `undefined` says that it is one. */
export const runFailure = ({ hostFailure, hooked, verdict, contract }: Aftermath): RunFailure | undefined => {
  if (hostFailure !== undefined) return hostFailure;
  if (!hooked) return { class: "no-hooks", message: "No hook fired, so nothing was checked." };
  if (verdict.verdict === "unverified" || verdict.gaps.length > 0) {
    return { class: "unverified", message: "The work is not proven." };
  }
  if (verdict.verdict === "idle" && asksForChange(contract)) {
    return { class: "unchanged", message: "The task asked for a change, and none was made." };
  }
  return undefined;
};
