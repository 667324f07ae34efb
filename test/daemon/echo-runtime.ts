import { build } from "esbuild";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { sha256 } from "../../src/domain/digest.ts";
import { hasReader } from "../../src/daemon/fifo.ts";
import { launcherText } from "../../src/daemon/launcher.ts";
import { installedRuntime } from "../../src/daemon/layout.ts";
import { project } from "../support/project.ts";
import { eventually, serviceOf, start } from "./support.ts";

export const LARGE = "é".repeat(200_000);

const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, "echo.ts")],
  define: { BUNDLE_FOLDER: "__dirname" },
  bundle: true,
  write: false,
  platform: "node",
  logLevel: "error",
});

/** The real launcher and server, around a handler that echoes. */
export function installed({ homeName = "home" } = {}) {
  const { base, env: defaults } = project({}, { git: false });
  const env = { ...defaults, HOME: join(base, homeName), GRAVITAS_SERVICE: undefined };
  const service = serviceOf(env);
  const { layout } = service;
  const install = (buildId: string, node = process.execPath) => {
    const runtime = { version: "1.0.0", build: buildId, node };
    fs.mkdirSync(layout.bundle(runtime), { recursive: true });
    fs.writeFileSync(layout.cli(runtime), outputFiles[0].text);
    fs.writeFileSync(layout.launcher, launcherText(layout, runtime, ["HOME", "TMPDIR"]));
    fs.writeFileSync(layout.record, JSON.stringify(runtime));
  };
  install("first");

  const begin = (payload: string, { event = "Pre", shell = ["/bin/sh"], variables = {} } = {}) =>
    start([...shell, layout.launcher, "host", event], { ...env, ...variables }, payload);
  /** Checks that the answer is this payload's, and gives it. */
  const hook = async (payload = "{}", options = {}) => {
    const { code, stdout, stderr } = await begin(payload, options).ended;
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    const answer = JSON.parse(stdout);
    expect(answer.digest).toBe(sha256(payload));
    return answer;
  };
  const warm = async (former?: number) => {
    await hook();
    return service.started(former);
  };
  const handled = () => fs.readFileSync(join(env.HOME, "handled"), "utf8");
  const serve = (variables = {}) => {
    fs.mkdirSync(layout.services, { recursive: true });
    return start([process.execPath, layout.cli(installedRuntime(layout)), "--serve"], { ...env, ...variables }, "");
  };
  return { ...service, serve, base, env, install, begin, hook, warm, handled };
}

/** The test's end kills it, should the hooks not have. */
export const suspend = (pid: number, folder: string) => {
  const alive = join(fs.realpathSync(folder), "alive");
  process.kill(pid, "SIGSTOP");
  onTestFinished(() => void (hasReader(alive) && process.kill(pid, "SIGKILL")));
  return { isAlive: () => hasReader(alive) };
};

export const ended = (folder: string) => eventually(() => expect(fs.existsSync(folder)).toBe(false));
