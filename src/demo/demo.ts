import * as Effect from "effect/Effect";
import { join } from "node:path";
import { stopServices } from "../daemon/control.ts";
import { runtimeLayout } from "../daemon/layout.ts";
import { withSlashes } from "../domain/paths.ts";
import { ExternalError } from "../domain/problem.ts";
import { openSession, runInShell, type ScriptedSession } from "../install/driver.ts";
import { init } from "../install/init.ts";
import { targetFor } from "../install/targets.ts";
import { ledgerPath } from "../ledger/layout.ts";
import { Environment } from "../platform/environment.ts";
import { Files, textAt } from "../platform/files.ts";
import { scratchFolder } from "../platform/scratch.ts";
import { makeShop, type Move, type MoveEnding, REQUEST, scratchUser, STORY } from "./story.ts";

/** What the demo shows, in order. */
export type Beat =
  | { readonly type: "title" | "note"; readonly text: string }
  | {
      readonly type: "move";
      readonly actor: "agent" | "you";
      readonly did: string;
      readonly ending: MoveEnding;
      /** The ending in a word or two. */
      readonly result: string;
      /** What Gravitas said, word for word. */
      readonly answer: string;
    };

type Show = (beat: Beat) => Effect.Effect<void>;

const SESSION = "demo";

const surprise = (did: string, ending: MoveEnding, expected: MoveEnding) =>
  new ExternalError({
    message: `The demo expected “${did}” to end as ${expected}, but it ${ending === "refused" ? "was " : ""}${ending}.`,
    next: "Check that git and Node 20+ work. If they do, this is a bug in Gravitas: please report it.",
  });

const play = Effect.fnUntraced(function* (session: ScriptedSession, { action, loud }: Move) {
  if (action === "stop") {
    const reply = yield* session.stop;
    const [did, answer] = ["says “done”", reply?.text ?? ""];
    if (reply?.type === "send-back") return { did, ending: "refused", result: "sent back", answer } as const;
    return { did, ending: "worked", result: reply ? "may stop, and you see" : "may stop", answer } as const;
  }
  const did = action.type === "shell" ? `$ ${action.command}` : `${action.type}s ${action.path}`;
  const { refusal, exitCode, output = "" } = yield* session.act(action);
  if (refusal !== undefined) return { did, ending: "refused", result: "denied", answer: refusal } as const;
  const result = exitCode === undefined ? "allowed" : `exit ${exitCode}`;
  return { did, ending: exitCode ? "failed" : "worked", result, answer: loud ? output : "" } as const;
});

const tellStory = Effect.fnUntraced(function* (root: string, hostFolder: string, host: string, show: Show) {
  const session = yield* openSession(yield* targetFor(host, { root }), { session: SESSION, root, hostFolder });
  yield* session.prompt(REQUEST);
  for (const { title, moves } of STORY) {
    yield* show({ type: "title", text: title });
    for (const move of moves) {
      const played = yield* play(session, move);
      yield* show({ type: "move", actor: "agent", ...played });
      if (played.ending !== move.expected) return yield* surprise(played.did, played.ending, move.expected);
    }
  }
});

/** Swaps one letter in the first denial, which leaves the line valid JSON. It gives that line's number. */
const tamper = Effect.fnUntraced(function* (path: string) {
  const files = yield* Files;
  const lines = (yield* textAt(path)).split("\n");
  const index = lines.findIndex((line) => line.includes('"CallDenied"'));
  yield* files.write(path, lines.map((line, at) => (at === index ? line.replace("cart", "card") : line)).join("\n"));
  return index + 1;
});

const audit = Effect.fnUntraced(function* (root: string, show: Show) {
  const run = Effect.fnUntraced(function* (command: string, expectedExit: number) {
    const { exitCode, stdout, stderr } = yield* runInShell({ command, cwd: root }, yield* Environment);
    const ending = exitCode === 0 ? "worked" : "failed";
    const did = `$ ${command}`;
    yield* show({ type: "move", actor: "you", did, ending, result: `exit ${exitCode}`, answer: stdout + stderr });
    if (exitCode !== expectedExit) return yield* surprise(did, ending, expectedExit === 0 ? "worked" : "failed");
  });

  yield* show({ type: "title", text: "The ledger has it all" });
  yield* run("gravitas replay", 0);
  yield* run("gravitas verify-chain", 0);
  const line = yield* tamper(ledgerPath({ root, id: SESSION }));
  yield* show({ type: "title", text: `Someone changes one byte in line ${line} of the ledger` });
  yield* run("gravitas verify-chain", 1);
});

/** Everything happens in one scratch folder, under its own home folder, and the service that it starts is stopped. */
export const runDemo = Effect.fnUntraced(function* (host: string, show: Show) {
  const scratch = withSlashes(yield* scratchFolder("demo"));
  const root = `${scratch}/shop`;
  const variables = yield* scratchUser(scratch, root);
  yield* Effect.addFinalizer(() => Effect.ignore(stopServices(runtimeLayout(variables))));

  yield* Effect.gen(function* () {
    const { profile } = yield* targetFor(host, { root });
    yield* makeShop(root);
    yield* init({ root, hosts: [host] });
    const text =
      "The agent is scripted: no model runs. The rest is real: a throwaway git project with a bug and a test, " +
      `the hooks that \`gravitas init\` installs for ${profile.displayName}, and their answers.`;
    yield* show({ type: "note", text });
    yield* show({ type: "note", text: `You ask: “${REQUEST}”` });
    yield* tellStory(root, join(scratch, "host"), host, show);
    yield* audit(root, show);
  }).pipe(Effect.provideService(Environment, variables));
}, Effect.scoped);
