import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Project } from "../../../support/project.ts";
import type { RealHost } from "./offline.ts";

export const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

/** The command that opens a host's interactive mode on a prompt, with its first-run questions already answered. */
function interactive(host: RealHost, { home, root }: Project, prompt: string) {
  switch (host) {
    case "claude-code": {
      const answers = {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["dummy"] },
        projects: { [root]: { hasTrustDialogAccepted: true } },
      };
      writeFileSync(join(home, ".claude.json"), JSON.stringify(answers));
      return ["claude", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"];
    }
    case "codex":
      return ["codex", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", prompt];
    case "opencode":
      return ["opencode", "--prompt", prompt];
  }
}

/** Starts the host as a person would, under a tmux server of the test's own. */
export function inTerminal(host: RealHost, shop: Project, prompt: string) {
  const options = { cwd: shop.root, env: { ...shop.env, LANG: "C.UTF-8" }, encoding: "utf8" } as const;
  const server = ["-S", join(shop.base, "tmux"), "-f", "/dev/null"];
  const tmux = (...args: string[]) => execFileSync("tmux", [...server, ...args], options);
  tmux("new-session", "-d", "-x", "200", "-y", "60", ...interactive(host, shop, prompt));
  onTestFinished(() => void spawnSync("tmux", [...server, "kill-server"], options));
  const press = (key: string) => void tmux("send-keys", key);
  const screen = () => {
    const shown = tmux("capture-pane", "-p");
    // Codex first offers a newer model, whose tools the script does not speak.
    if (shown.includes("2. Use existing model")) press("2");
    return shown;
  };
  return { screen, press };
}
