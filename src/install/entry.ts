// The commands that a host's settings hold. They never change and name no path of one machine, so they can be
// committed, and Codex, which has the person review each changed hook, asks once.
import { commandLine } from "../domain/text.ts";
import type { HostAdapter } from "../hosts/adapter.ts";
import { UNAVAILABLE } from "../domain/hook.ts";

type Host = Pick<HostAdapter, "id" | "beforeEvents" | "encode">;

/** The launcher's path, as `sh` finds it. */
const LAUNCHER_IN_SH = "${XDG_DATA_HOME:-$HOME/.local/share}/gravitas/hook";

// $1 and $2 are the host and the event. The launcher exits once it has answered, so the rest runs only when it could
// not, and prints $3. Sourcing it saves a process.
const SCRIPT = `g="${LAUNCHER_IN_SH}"; [ -r "$g" ] && . "$g"; cat >/dev/null; printf %s "$3"`;

const NODE_SCRIPT =
  "require(path.resolve(process.env.XDG_DATA_HOME||(process.env.HOME||os.homedir())+'/.local/share','gravitas/gravitas.cjs'))";

/** Claude Code brings Git's `sh` to Windows, and Codex uses the person's login shell, which may be zsh or fish. */
const shellOf = (host: Host, platform: NodeJS.Platform) => {
  if (platform === "win32" && host.id !== "claude-code") return "cmd";
  return host.id === "codex" ? "any" : "sh";
};

/**
 * The command for one event of one host. It always exits 0. Where Gravitas cannot run it denies a call, and is silent
 * on every other event, so that it never loops a Stop or aborts a turn.
 */
export const hookEntry = (host: Host, event: string, platform: NodeJS.Platform = process.platform): string => {
  const denies = host.beforeEvents.includes(event);
  const otherwise = denies ? host.encode(event, { type: "deny", text: UNAVAILABLE }, undefined).trim() : "";
  const words = [host.id, event, otherwise];
  switch (shellOf(host, platform)) {
    case "sh":
      return `set -- ${commandLine(words)}; ${SCRIPT}`;
    case "any":
      return commandLine(["sh", "-c", SCRIPT, "gravitas", ...words]);
    case "cmd":
      return `node -e "${NODE_SCRIPT}" gravitas hook ${host.id} ${event} || ${denies ? `echo ${otherwise}` : "exit 0"}`;
  }
};
