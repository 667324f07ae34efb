import type { HostAdapter } from "./adapter.ts";
import { antigravity } from "./antigravity/adapter.ts";
import { claudeCode } from "./claude-code/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { opencode } from "./opencode/adapter.ts";

/** Every host. A hook loads only its own, with `adapterFor`. */
export const adapters: ReadonlyArray<HostAdapter> = [antigravity, opencode, claudeCode, codex];
