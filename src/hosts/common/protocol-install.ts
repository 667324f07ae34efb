import * as Effect from "effect/Effect";
import type { Site } from "../installer.ts";
import { commandsIn, HOOK_TIMEOUT, type HookFile } from "./hook-file.ts";

/** Only a failed PreToolUse blocks: on Stop that would loop for ever, and Codex rejects it on some other events. */
export const handlerFor = (site: Site, event: string) => ({
  type: "command",
  command: site.hookCommand(event),
  timeout: HOOK_TIMEOUT,
  ...(event === "PreToolUse" && { onFailure: "block" }),
});

/** Claude Code and Codex register hooks the same way. With no matcher, a hook sees every tool. */
export const protocolHookFile = (path: string, site: Site): HookFile => ({
  path,
  section: "hooks",
  entryFor: (event) => ({ hooks: [handlerFor(site, event)] }),
});

export const protocolHooksIn = (path: string, site: Site, event: string) =>
  Effect.map(commandsIn(protocolHookFile(path, site), event, site), (commands) =>
    commands.map((command) => ({ command, cwd: site.root })),
  );
