// A host that ends a command with SIGKILL leaves it no time to clean up. So the cleaning is handed, beforehand, to a
// small shell that waits on a pipe from Gravitas. The pipe closes however Gravitas ends.
import { spawn, spawnSync } from "node:child_process";
import { Socket } from "node:net";

const SHELL = "/bin/sh";
const HAS_SHELL = process.platform !== "win32";

/** It runs in `/`, which nobody removes, and finds the system's own tools whatever PATH holds. */
const shellOptions = () => ({ cwd: "/", env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` } });

/** Starts a script that reads the lines that it is told. Where there is no shell, it does nothing. */
const startWatcher = (script: string, ...args: ReadonlyArray<string>) => {
  if (!HAS_SHELL) return { tell: () => {}, ended: Promise.resolve() };
  // In its own session, and in the background of a shell that exits at once, it outlives a kill of our group or tree.
  const child = spawn(SHELL, ["-c", `(${script}) <&3 &`, "gravitas-watcher", ...args], {
    ...shellOptions(),
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  // A watcher that cannot start, or is killed, must not fail the command that it watches.
  const ended = new Promise<void>((resolve) => child.on("error", () => resolve()).on("close", () => resolve()));
  const pipe = child.stdio?.[3];
  if (!(pipe instanceof Socket)) return { tell: () => {}, ended };
  pipe.on("error", () => {}).resume();
  return { tell: (line: string) => void pipe.write(`${line}\n`), ended };
};

/** Kills each process group that a descendant of the group `$leader` has made for itself. */
const END_GROUPS_BELOW = `
  ps -A -o pid= -o ppid= -o pgid= | awk -v leader="$leader" '
    { parent[$1] = $2; group[$1] = $3 }
    END {
      for (pid in parent)
        for (above = parent[pid]; above > 1 && (above in parent); above = parent[above])
          if (group[above] == leader && group[pid] != leader && group[pid] > 1) print group[pid]
    }' | while read -r group; do kill -s KILL -- "-$group"; done
`;

/**
 * Hosts and test runners start commands in process groups of their own, which a kill of their parent's group misses.
 * These can be found only while that parent lives. Windows ends the whole tree anyway.
 */
export const endGroupsBelow = (leader: number): void => {
  if (HAS_SHELL) spawnSync(SHELL, ["-c", `leader=${leader}; ${END_GROUPS_BELOW}`], shellOptions());
};

/** A script that reads the group's leader, then a line that dismisses it. End of input instead means that Gravitas has died. */
const GROUP_WATCHER = `
  read -r leader && [ -n "$leader" ] || exit
  read -r _ && exit
  kill -s STOP -- "-$leader"
  ${END_GROUPS_BELOW}
  kill -s KILL -- "-$leader"
`;

/** Ends a process group if Gravitas dies between `watch` and `dismiss`. Start it first, so that no moment is unwatched. */
export const groupWatcher = () => {
  const { tell } = startWatcher(GROUP_WATCHER);
  return { watch: (leader: number) => tell(String(leader)), dismiss: () => tell("") };
};

/**
 * A removal can fail on a read-only folder, as Go's module cache has, or on a dying process that still writes. Only
 * folders are made writable, since a file may be a hard link to one that stays.
 */
const FOLDER_WATCHER = `
  read -r _
  for pause in 0 1 1; do
    rm -rf "$1" && exit
    find "$1" -type d ! -perm -700 -exec chmod u+rwx {} ';'
    sleep "$pause"
  done
`;

/** Removes a folder when the function that it gives is called, or when Gravitas dies. */
export const folderWatcher = (folder: string) => {
  const { tell, ended } = startWatcher(FOLDER_WATCHER, folder);
  return () => {
    tell("");
    return ended;
  };
};
