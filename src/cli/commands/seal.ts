import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import { commandLine, plural } from "../../domain/text.ts";
import { proofLines } from "../../policy/proof-text.ts";
import { type SealedAs, sealedAs } from "../../policy/sealable.ts";
import { sealBranch } from "../../receipts/seal-branch.ts";
import { type SealResult, sealSession } from "../../receipts/seal.ts";
import { type BranchFlags, proveCheckedOut } from "../branch-proof.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { useSession } from "../session.ts";

const RESERVATIONS: Record<SealedAs, ReadonlyArray<string>> = {
  verified: [],
  untested: ["The work is unverified, since the tests do not reach it. The receipt says so, and CI will show it."],
  prose: ["The work is unverified, since no check applies to prose. The receipt says so, and CI will show it."],
};

const linesOf = ({ verdict, receipt, isIgnored, files }: SealResult, isBranch: boolean): Array<string> => {
  if (receipt !== undefined) {
    const add = commandLine(["git", "add", ...(isIgnored ? ["--force"] : []), receipt]);
    return [
      ...RESERVATIONS[sealedAs(verdict) ?? "verified"],
      ...proofLines({ ...verdict, witnesses: [] }),
      `Sealed ${plural(files.length, "file")}. Commit the receipt with the change: ${add}`,
    ];
  }
  if (verdict.gaps.length === 0) {
    const hint = isBranch ? "" : " To prove and seal a whole branch, run: gravitas seal --base BRANCH";
    return [`Nothing has changed, so there is nothing to seal.${hint}`];
  }
  return [
    "Not sealed, because the work is unverified:",
    ...verdict.gaps.map(({ message, next }) => `  - ${message} ${next}`),
  ];
};

const sealOne = Effect.fnUntraced(function* (id: string | undefined, json: boolean) {
  const session = yield* useSession({ id, writes: true }, json);
  return { session: session.how === "new" ? null : session.id, ...(yield* sealSession(session)), couldNotTell: false };
});

const sealAll = Effect.fnUntraced(function* (flags: BranchFlags) {
  const { proof, verdict, couldNotTell } = yield* proveCheckedOut("seal", flags);
  return { session: null, ...(yield* sealBranch(proof)), verdict, couldNotTell };
});

export const command = handler("seal", function* ({ base, session: id, ...flags }) {
  const { allowTestChange, allowUntested, json } = flags;
  if (base === undefined ? allowTestChange.length + allowUntested.length > 0 : id !== undefined) {
    const message = "--allow-test-change and --allow-untested need --base, and --base takes no --session.";
    return yield* new InvalidInput({ message, next: "See: gravitas seal --help" });
  }
  const sealed = yield* base === undefined ? sealOne(id, json) : sealAll({ base, ...flags });
  const { session, verdict, receipt, files, couldNotTell } = sealed;
  const data = { session, ...verdict, receipt, sealedAs: receipt && sealedAs(verdict), files };
  yield* json ? printJson(data) : printLines(linesOf(sealed, base !== undefined));
  if (receipt === undefined) yield* exitWith(couldNotTell ? 2 : 1);
});
