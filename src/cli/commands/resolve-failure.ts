import { describe } from "../../policy/rules/rule.ts";
import { resolveFailure } from "../../task/resolve-failure.ts";
import { handler } from "../handler.ts";
import { notBlank } from "../input.ts";
import { printJson, printLines } from "../output.ts";
import { useSession } from "../session.ts";

export const command = handler("resolve-failure", function* ({ fingerprint, reason, session: id, json }) {
  yield* notBlank("--reason", reason);
  const session = yield* useSession({ id, writes: true }, json);
  const calls = yield* resolveFailure(session, fingerprint, reason);
  yield* json
    ? printJson({ session: session.id, resolved: calls.map((call) => call.fingerprint) })
    : printLines(calls.map((call) => `${describe(call)} may be tried again.`));
});
