import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { BUNDLE_FILES, bundleFolder } from "../../src/platform/bundle.ts";
import { servicePid, stopServices } from "../../src/daemon/control.ts";
import { installedRuntime, runtimeLayout } from "../../src/daemon/layout.ts";
import { runPromise, runSync } from "../support/platform.ts";

export const eventually = <A>(check: () => A | Promise<A>) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Starts a command in a process group of its own, as hosts do, so that `kill` ends its children too. */
export function start([program, ...args]: string[], env: object, input: string | Buffer) {
  const child = spawn(program, args, { env: { ...env }, detached: true });
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  child.stdout.on("data", (chunk) => output.stdout.push(chunk));
  child.stderr.on("data", (chunk) => output.stderr.push(chunk));
  child.stdin.on("error", () => {}).end(input);
  const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on("close", (code) =>
      resolve({ code, stdout: `${Buffer.concat(output.stdout)}`, stderr: `${Buffer.concat(output.stderr)}` }),
    ),
  );
  const kill = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, "SIGKILL");
  return { ended, kill };
}

/** The service of a scratch HOME. It is stopped when the test ends. */
export function serviceOf(env: Record<string, string | undefined>) {
  const layout = runtimeLayout(env);
  onTestFinished(async () => void (await runPromise(stopServices(layout))));
  const pid = () => runSync(servicePid(layout, installedRuntime(layout)));
  /** Waits for a service that is not `former`, and gives its pid. */
  const started = (former?: number) =>
    eventually(() => {
      const now = pid();
      if (now === undefined || now === former) throw new Error("No new service is running.");
      return now;
    });
  return { layout, pid, started, folder: () => layout.service(installedRuntime(layout)) };
}

/** Lets the installed runtime use the build's compiled code, which each scratch HOME would otherwise learn anew. */
export const shareCodeCache = (env: Record<string, string | undefined>) => {
  const layout = runtimeLayout(env);
  const shared = join(bundleFolder, "cache");
  fs.mkdirSync(shared, { recursive: true });
  fs.symlinkSync(shared, join(layout.bundle(installedRuntime(layout)), "cache"), "junction");
};

/** Copies the built CLI, with these fields in its manifest, and gives the file to run. */
export const copyOfBundle = (folder: string, manifest = {}) => {
  for (const name of BUNDLE_FILES) fs.cpSync(join(bundleFolder, name), join(folder, name));
  const path = join(folder, "package.json");
  fs.writeFileSync(path, JSON.stringify({ ...JSON.parse(fs.readFileSync(path, "utf8")), ...manifest }));
  return join(folder, "gravitas.js");
};
