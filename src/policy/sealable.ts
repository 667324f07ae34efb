import { sideOf } from "../analysis/sides.ts";
import type { Verdict } from "../domain/verdict.ts";

/** `untested` and `prose` are unverified, and a receipt says so. */
export type SealedAs = "verified" | "untested" | "prose";

/** What a receipt would say of this work. `undefined` if it can have none. */
export const sealedAs = ({
  verdict,
  gaps,
  changed,
}: Pick<Verdict, "verdict" | "gaps" | "changed">): SealedAs | undefined => {
  if (verdict !== "unverified") return verdict === "verified" ? verdict : undefined;
  if (gaps.every(({ kind }) => kind === "untested")) return "untested";
  const isOnlyProse = changed.every((path) => sideOf(path) === "prose");
  return isOnlyProse && gaps.every(({ kind }) => kind === "no-check") ? "prose" : undefined;
};
