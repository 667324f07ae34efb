import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import { describe } from "../../policy/rules/rule.ts";
import { resolveFailure } from "../../task/resolve-failure.ts";
import { jsonFlag, notBlank, printJson, printLines, sessionFlag, textFlag } from "../output.ts";
import { useSession } from "../session.ts";

export const command = Command.make(
  "resolve-failure",
  {
    fingerprint: textFlag("fingerprint", "The call, as its refusal names it (default: every banned call)"),
    reason: Flag.String("reason").pipe(Flag.withDescription("What has changed since it failed")),
    session: sessionFlag,
    json: jsonFlag,
  },
  Effect.fnUntraced(function* ({ fingerprint, reason, session: id, json }) {
    yield* notBlank("--reason", reason);
    const session = yield* useSession({ id, writes: true }, json);
    const calls = yield* resolveFailure(session, fingerprint, reason);
    yield* json
      ? printJson({ session: session.id, resolved: calls.map((call) => call.fingerprint) })
      : printLines(calls.map((call) => `${describe(call)} may be tried again.`));
  }),
);
