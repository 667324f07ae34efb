export const openCodeSettingsIn = (folder: string) =>
  ["plugin", "plugins", "opencode.json", "opencode.jsonc"].map((name) => `${folder}/${name}`);

/** Each host's hook settings, plugins and shims: relative to the workspace, or starting with `~/`. */
export const HOOK_SETTINGS_OF = {
  antigravity: [
    ...[".agents", ".agent", "_agents", "_agent"].flatMap((root) => [`${root}/hooks.json`, `${root}/plugins`]),
    "~/.gemini/config/hooks.json",
    "~/.gemini/config/config.json",
    "~/.gemini/config/plugins",
  ],
  opencode: ["opencode.json", "opencode.jsonc", ...[".opencode", "~/.config/opencode"].flatMap(openCodeSettingsIn)],
  "claude-code": [
    ".claude/settings.json",
    ".claude/settings.local.json",
    "~/.claude/settings.json",
    "~/.claude/plugins",
  ],
  codex: [".codex/hooks.json", ".codex/config.toml", "~/.codex/hooks.json", "~/.codex/config.toml"],
};

export type HostId = keyof typeof HOOK_SETTINGS_OF;

/** An agent on one host can reach the settings of them all. */
export const HOOK_SETTINGS: ReadonlyArray<string> = Object.values(HOOK_SETTINGS_OF).flat();
