import type { Comparison } from "./compare.ts";
import type { LocalCopy } from "./local-copy.ts";

/** What `push`, `pull` or `verify` has to say about one session. */
export interface Finding {
  readonly session: string;
  readonly state: "pushed" | "pulled" | "mirrored" | "ahead" | "unmirrored" | "behind" | "fork" | "broken" | "gone";
  readonly ok: boolean;
  readonly detail: string;
}

export const damagedMirror = (session: string): Finding => ({
  session,
  state: "broken",
  ok: false,
  detail: "the mirror's newest piece does not continue the ones before it",
});

/** What keeps a ledger from extending its mirror, if anything does. */
export const faultOf = (session: string, { damage }: LocalCopy, comparison: Comparison): Finding | undefined => {
  const fault = (state: Finding["state"], detail: string): Finding => ({ session, state, ok: false, detail });
  if (comparison.kind === "fork") return fault("fork", `line ${comparison.line} does not extend the mirrored chain`);
  // A copy that stops short at a line which cannot be read is damaged, not old.
  if (comparison.kind === "behind" && damage?.kind !== "unreadable") {
    return fault(
      "behind",
      `the mirror goes on at line ${comparison.line}, so this is an older copy or its tail was cut`,
    );
  }
  if (damage === undefined) return undefined;
  const detail = `${damage.detail}; \`gravitas repair\` starts a new chain`;
  return fault(comparison.kind === "behind" || comparison.from > 0 ? "fork" : "broken", detail);
};
