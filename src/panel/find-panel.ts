import * as Effect from "effect/Effect";
import { Environment } from "../platform/environment.ts";
import type { Platform } from "../platform/node.ts";
import { loadConfig } from "../project/config.ts";
import { currentRoot } from "../observe/root.ts";
import type { PanelClient } from "./client.ts";
import { httpClient } from "./cluster/http-client.ts";
import { natsClient } from "./cluster/nats-client.ts";
import { localPanel, localStatus, noMembers } from "./local.ts";
import type { Processes } from "../platform/processes.ts";

/** The panel at `url`, else the project's own members in this process, else the cluster at `NATS_URL`. */
export const findPanel = Effect.fnUntraced(function* (url: string | undefined, name: string) {
  if (url !== undefined) {
    return /^https?:/i.test(url) && URL.canParse(url) ? httpClient(new URL(url)) : yield* natsClient(url, name);
  }
  const root = yield* currentRoot;
  const { panel } = yield* loadConfig(root);
  if (!panel?.members.length) return yield* (yield* Environment).NATS_URL ? natsClient(undefined, name) : noMembers;
  const local: PanelClient<Platform | Processes> = {
    status: localStatus(root, panel),
    submit: (content) => Effect.flatMap(localPanel(root, panel), ({ run }) => run({ content })),
  };
  return local;
});
