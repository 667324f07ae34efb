import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { argvDigest } from "../domain/digest.ts";
import { Refusal } from "../domain/problem.ts";
import { commandLine } from "../domain/text.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { grants } from "../projections/consent.ts";
import type { State } from "../projections/state.ts";
import { requester } from "../sessions/find.ts";

/** How the CLI was started, and by whom. */
export class Invocation extends Context.Service<
  Invocation,
  {
    readonly argv: ReadonlyArray<string>;
    /** Puts a yes-or-no question to whoever is at the terminal. With no terminal, the answer is no. */
    readonly confirm: (question: string) => Effect.Effect<boolean>;
  }
>()("gravitas/Invocation") {}

/** The fields with which a task event records its waivers. It fails unless the person has agreed to them. */
export const obtainConsent = Effect.fnUntraced(function* (
  session: SessionRef,
  state: State,
  waivers: ReadonlyArray<string>,
) {
  if (waivers.length === 0) return {};
  const { argv, confirm } = yield* Invocation;
  const consent = argvDigest(argv);
  if (grants(state.consent, consent)) return { waivers, consent };

  const wanted = waivers.join("; and to ");
  // An agent's shell can have a terminal too, so a terminal alone proves nothing.
  if ((yield* requester(state)) === "person" && (yield* confirm(`Do you agree to ${wanted}?`))) return { waivers };
  return yield* new Refusal({
    message: `It takes the person's consent to ${wanted}. The task is as it was.`,
    next:
      "An agent asks by running this command by itself, with no variables in it. The person can run it in their own terminal, " +
      `between the agent's turns: GRAVITAS_SESSION=${commandLine([session.id])} ${commandLine(["gravitas", ...argv])}`,
  });
});
