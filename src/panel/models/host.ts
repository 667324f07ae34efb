import * as Effect from "effect/Effect";
import type { PanelMember } from "../../domain/panel-config.ts";
import { kitFor } from "../../hosts/kit.ts";
import type { Platform } from "../../platform/node.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { maskSecrets } from "../../analysis/secrets/mask.ts";
import { spawnHost } from "../../run/spawn.ts";
import { type Connection, ModelError } from "./model.ts";
import type { Processes } from "../../platform/processes.ts";

/** The phase's deadline cancels a call. This only bounds one that no leader is there to end. */
const LONGEST_SECONDS = 60 * 60;

/** The host runs read-only in an empty folder, so that it judges the prompt and not the files that were left out of it. */
const askHost = Effect.fnUntraced(function* ({ provider, model }: PanelMember, prompt: string) {
  const cwd = yield* scratchFolder("panel");
  const request = {
    prompt,
    cwd,
    model,
    timeoutSeconds: LONGEST_SECONDS,
    access: "read-only",
    skipHooks: true,
  } as const;
  const { text, failure } = yield* spawnHost(provider, request);
  return failure ? yield* Effect.fail(failure) : text;
}, Effect.scoped);

/** A member that is an installed agent, with its own login. */
export const connectToHost = Effect.fnUntraced(function* (member: PanelMember) {
  const { profile } = yield* kitFor(member.provider);
  const services = yield* Effect.context<Platform | Processes>();
  const connection: Connection = {
    destination: `the service that ${profile.displayName} is signed in to`,
    model: (prompt) =>
      askHost(member, prompt).pipe(
        Effect.mapError(({ message }) => new ModelError({ message: maskSecrets(message) })),
        Effect.provide(services),
      ),
  };
  return connection;
});
