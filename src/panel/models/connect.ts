import * as Effect from "effect/Effect";
import type { PanelMember } from "../../domain/panel-config.ts";
import { InvalidInput, type Problem } from "../../domain/problem.ts";
import { adapters } from "../../hosts/registry.ts";
import type { Platform } from "../../platform/node.ts";
import { isTooLong, OVER_THE_LIMIT } from "../limits.ts";
import { connectToApi } from "./api.ts";
import { connectToHost } from "./host.ts";
import { type Connection, ModelError } from "./model.ts";
import { PROVIDERS } from "./providers.ts";
import type { Processes } from "../../platform/processes.ts";

const HOSTS: ReadonlyArray<string> = adapters.map(({ id }) => id);

const usable = (reply: string): Effect.Effect<string, ModelError> => {
  if (reply.trim() === "") return new ModelError({ message: "its reply was empty" });
  return isTooLong(reply)
    ? new ModelError({ message: `its reply was ${OVER_THE_LIMIT}` })
    : Effect.succeed(reply.trim());
};

const connectByProvider = (
  member: PanelMember,
  apiKey: string | undefined,
): Effect.Effect<Connection, Problem, Platform | Processes> => {
  const provider = PROVIDERS.get(member.provider);
  if (provider) return connectToApi(member, provider, apiKey);
  if (HOSTS.includes(member.provider)) return connectToHost(member);
  return new InvalidInput({
    message: `The panel's member ${member.id} has the unknown provider "${member.provider}".`,
    next: `Use one of ${[...PROVIDERS.keys(), ...HOSTS].join(", ")}.`,
  });
};

/** Checks a member's settings, and calls nothing yet. */
export const connectModel = Effect.fnUntraced(function* (member: PanelMember, apiKey?: string) {
  const { model, destination } = yield* connectByProvider(member, apiKey);
  const connection: Connection = { destination, model: (prompt) => Effect.flatMap(model(prompt), usable) };
  return connection;
});
