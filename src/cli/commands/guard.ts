import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import { text } from "node:stream/consumers";
import type { Call } from "../../domain/call.ts";
import { type Hook, MAIN_ACTOR } from "../../domain/hook.ts";
import { InvalidInput } from "../../domain/problem.ts";
import type { HostAdapter } from "../../hosts/adapter.ts";
import { adapterFor, adapters } from "../../hosts/registry.ts";
import { parseJson } from "../../platform/json.ts";
import { wording } from "../../policy/decide.ts";
import { dryRun } from "../../hook/guard.ts";
import { route } from "../../hook/route.ts";
import { findSession, type Found } from "../../sessions/find.ts";
import { exitWith, jsonFlag, printJson, printLines, sessionFlag, textFlag } from "../output.ts";
import { saySession } from "../session.ts";
import { stateName } from "../verdict-text.ts";

interface Typed {
  readonly command: string | undefined;
  readonly edit: string | undefined;
  readonly read: string | undefined;
}

const typedCall = ({ command, edit, read }: Typed): Call | undefined => {
  const common = { id: "dry-run", identity: {}, cwd: process.cwd() };
  if (command !== undefined) return { ...common, tool: "shell", kind: "shell", command };
  if (edit !== undefined) return { ...common, tool: "edit", kind: "write", writes: [{ path: edit, how: "edit" }] };
  return read === undefined
    ? undefined
    : { ...common, tool: "read", kind: "read", reads: [{ path: read, whole: true }] };
};

const noCall = (message: string) =>
  new InvalidInput({ message, next: "Give --command, --edit or --read, or pipe in a host's before-hook payload." });

/** A payload from stdin, read by the first of these hosts that can. */
const pipedHook = Effect.fnUntraced(function* (hosts: ReadonlyArray<HostAdapter>) {
  if (process.stdin.isTTY) return yield* noCall("There is no call to decide.");
  const payload = yield* parseJson(yield* Effect.promise(() => text(process.stdin)), "stdin");
  const attempts = hosts.map((adapter) => adapter.decode(adapter.beforeEvents[0] ?? "", payload));
  return yield* Effect.firstSuccessOf(attempts);
});

export const command = Command.make(
  "guard",
  {
    command: textFlag("command", "Decide this shell command"),
    edit: textFlag("edit", "Decide an edit of this file"),
    read: textFlag("read", "Decide a read of this file"),
    host: textFlag("host", "The host whose before-hook payload is on stdin (default: whichever can read it)"),
    session: sessionFlag,
    json: jsonFlag,
  },
  Effect.fnUntraced(function* (flags) {
    const hosts = flags.host === undefined ? adapters : [yield* adapterFor(flags.host)];
    const call = typedCall(flags);
    const hook: Hook = call
      ? {
          session: "",
          actor: MAIN_ACTOR,
          roots: [],
          freeFolders: [],
          takesContext: false,
          moment: { type: "before", call },
        }
      : yield* pipedHook(hosts);
    if (hook.moment.type !== "before") return yield* noCall("That payload holds no tool call.");

    const [routed] = call || flags.session ? [] : yield* route(hook);
    const session: Found = routed ? { ...routed, how: "named", others: [] } : yield* findSession({ id: flags.session });
    const hooksTypedInput = hosts.some((host) => host.hooksTypedInput);
    const { state, objection } = yield* dryRun(session, hook, hook.moment.call, hooksTypedInput);
    yield* flags.json
      ? printJson({
          session: session.how === "new" ? null : session.id,
          decision: objection?.answer ?? "allow",
          state: stateName(state),
          rule: objection?.rule,
          reason: objection?.reason,
          next: objection?.next,
        })
      : printLines([objection ? `${objection.answer}: ${wording(objection, false)}` : "allow: no objection."]);
    yield* saySession(session, flags.json);
    yield* exitWith(objection ? 1 : 0);
  }),
);
