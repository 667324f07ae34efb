import * as Effect from "effect/Effect";
import * as TextDiff from "effect/TextDiff";
import { readlinkSync } from "node:fs";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import type { Contract } from "../domain/contract.ts";
import { blobId } from "../domain/digest.ts";
import { Refusal } from "../domain/problem.ts";
import { plural, printable } from "../domain/text.ts";
import { append } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { earlierContents, MOST_KEPT_BYTES } from "../observe/tree/baseline.ts";
import type { ChangeSince } from "../observe/tree/changes.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { survey } from "../observe/tree/survey.ts";
import { attempt, decodeText, Files } from "../platform/files.ts";
import { judge } from "../policy/verdict.ts";
import { mayRead } from "../policy/ward/files.ts";
import { loadConfig } from "../project/config.ts";
import { loadTeamPolicy } from "../project/ward/load.ts";
import type { State } from "../projections/state.ts";
import { readTask } from "../sessions/find.ts";
import { isTooLong, OVER_THE_LIMIT } from "./client.ts";
import { localPanel, noMembers } from "./local.ts";
import type { PanelOutcome, Rules } from "./protocol/events.ts";
import { objectionsOf } from "./protocol/task.ts";

/** The bytes that the snapshot hashed. A link's are its target's name, so it never leads to another file's content. */
const currentBytes = Effect.fnUntraced(function* (root: string, { path, content }: ChangeSince, isLink: boolean) {
  const file = `${root}/${path}`;
  const bytes = isLink
    ? yield* attempt("read", file, () => readlinkSync(file, "buffer"))
    : yield* (yield* Files).readBytes(file);
  if (bytes && blobId(bytes) === content) return bytes;
  return yield* new Refusal({ message: `${path} changed while it was being read.`, next: "Run the review again." });
});

const asText = (bytes: Buffer | undefined): string | undefined => {
  const text = bytes ? decodeText(bytes) : "";
  return text.includes("\0") ? undefined : maskSecrets(text);
};

/** One file's part of the diff, with its secrets masked. */
const diffOf = Effect.fnUntraced(function* (root: string, change: ChangeSince, snapshot: Snapshot) {
  const { before, kind } = change;
  const entry = snapshot.get(change.path);
  const path = printable(change.path);
  const modes = before && entry && before.mode !== entry.mode ? `, from ${before.mode} to ${entry.mode}` : "";
  const heading = `${path}: ${entry?.mode === "link" ? "link " : ""}${kind}${modes}`;
  if (entry && entry.size > MOST_KEPT_BYTES) return `${heading}; too large to show\n`;

  const earlier = (yield* earlierContents(root, [change])).get(change.path);
  const oldText = asText(earlier);
  const newText = asText(entry && (yield* currentBytes(root, change, entry.mode === "link")));
  if (oldText === undefined || newText === undefined) return `${heading}; binary, not shown\n`;
  const lost = before && !earlier ? "; its earlier content is not available" : "";
  const hunks = TextDiff.unified(TextDiff.lines(oldText, newText), { fromFile: `a/${path}`, toFile: `b/${path}` });
  return `${heading}${lost}\n${hunks}`;
});

const LONGEST_OBJECTION = 500;

const briefOf = ({ objective, criteria }: Contract, withheld: number): string =>
  [
    `Change the code to do this: ${objective}`,
    "The change must meet each of these criteria:",
    ...criteria.map(({ id, statement }) => `- ${id}: ${statement}`),
    "The proposal is the change, as a diff. Its tests are run separately. REDACTED stands for a masked secret.",
    ...(withheld > 0 ? [`The team's policy keeps ${plural(withheld, "changed file")} out of the diff.`] : []),
  ].join("\n");

/** Tells the changes that no model may see, by the policy that the ledger holds or the one on disk now. */
const withholding = Effect.fnUntraced(function* (root: string, state: State, changes: ReadonlyArray<ChangeSince>) {
  const { inForce } = state;
  const policies = [inForce.policy ?? {}, (yield* loadTeamPolicy(root, inForce.settings))?.policy ?? {}];
  const broken = policies.find((policy) => policy.broken !== undefined)?.broken;
  if (broken !== undefined) {
    const message = `The team's policy cannot be used, so nothing was sent. ${broken}`;
    return yield* new Refusal({ message, next: "`gravitas ward status` shows what is wrong." });
  }
  const isForbidden = ({ path }: ChangeSince) => policies.some((policy) => !mayRead(policy, path));
  // A forbidden file that was moved is as secret under its new name.
  const moved = new Set(changes.filter(isForbidden).flatMap(({ before }) => before?.content ?? []));
  return (change: ChangeSince) => isForbidden(change) || moved.has(change.content ?? "");
});

/** A provider's error is no vote, so a change is rejected only if those who abstained could not have carried it. */
const verdictOf = (outcome: PanelOutcome, { members, quorum }: Rules) => {
  if (outcome.status === "done") return "accepted";
  return members.length - objectionsOf(outcome).length < quorum ? "rejected" : "undecided";
};

/**
 * Gathers what the panel would see of the session's task. Nothing is sent until `conduct` runs. The members are always
 * the project's own: a review that the gate counts must not come from a panel named on the command line.
 */
export const prepareReview = Effect.fnUntraced(function* (session: SessionRef) {
  const { root } = session;
  const { panel: config } = yield* loadConfig(root);
  if (!config?.members.length) return yield* noMembers;
  const { state, task } = yield* readTask(session);
  const { observed, snapshot, changes } = yield* survey(session, state, task);
  const own = new Set(judge(state, observed).changed);
  if (own.size === 0)
    return yield* new Refusal({ message: "The task has changed no file.", next: "Review it once it has." });

  const isWithheld = yield* withholding(root, state, changes);
  const reviewed = changes.filter(({ path }) => own.has(path));
  const shown = reviewed.filter((change) => !isWithheld(change));
  const withheld = reviewed.filter(isWithheld).map(({ path }) => path);
  const diff = (yield* Effect.forEach(shown, (change) => diffOf(root, change, snapshot))).join("\n");
  if (isTooLong(diff)) {
    return yield* new Refusal({
      message: `The diff is ${OVER_THE_LIMIT}.`,
      next: "Split the work into smaller tasks.",
    });
  }
  const content = maskSecrets(briefOf(task.contract, withheld.length));
  // Only the agent can revise the change, so the panel has one round.
  const { members, rules, run } = yield* localPanel(root, { ...config, maxRounds: 1 });

  const conduct = Effect.gen(function* () {
    const outcome = yield* run({ content, proposal: diff });
    const verdict = verdictOf(outcome, rules);
    const { confidence, votes, abstentions } = outcome;
    if (verdict !== "undecided") {
      const voters = votes.map(({ member }) => member);
      const objections = objectionsOf(outcome).map((objection) => maskSecrets(objection).slice(0, LONGEST_OBJECTION));
      const review = { tree: observed.tree, accepted: verdict === "accepted", confidence, members: voters, objections };
      yield* append(session, [{ type: "ReviewRecorded", ...review }]);
    }
    return { verdict, confidence, votes, abstentions } as const;
  });

  const recipients = members.map(({ id, provider, model, connection: { destination } }) => ({
    id,
    provider,
    model,
    destination,
  }));
  return { recipients, files: shown.map(({ path }) => path), withheld, content, diff, conduct };
});
