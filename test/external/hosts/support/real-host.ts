import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CLI, type Project, project } from "../../../support/project.ts";
import { type Script, scriptedModel } from "./model.ts";
import { offline, type RealHost } from "./offline.ts";
import { hostPrograms } from "./programs.ts";

/** A scratch project whose environment runs the real host against a scripted model. */
export async function realHost(host: RealHost, script: Script, shop = project()) {
  const model = await scriptedModel(script);
  onTestFinished(model.close);
  const PATH = [await hostPrograms(), shop.env.PATH].join(delimiter);
  Object.assign(shop.env, { PATH }, offline(host, model.url, shop));
  return { shop, model };
}

/** The built CLI, without blocking the scripted model, which lives in this process. */
export const gravitasAsync = (shop: Project, args: string[]) =>
  new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [CLI, ...args], { cwd: shop.root, env: shop.env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

/** The same project after `gravitas init`, with the resident service on and `gravitas` on the agent's PATH. */
export async function guardedHost(host: RealHost, script: Script, initFlags: string[] = []) {
  const { shop, model } = await realHost(host, script);
  symlinkSync(CLI, join(shop.base, "gravitas"));
  Object.assign(shop.env, { GRAVITAS_SERVICE: undefined, PATH: [shop.base, shop.env.PATH].join(delimiter) });
  onTestFinished(() => void shop.gravitas(["service", "stop"]));
  expect(shop.gravitas(["init", "--host", host, ...initFlags])).toMatchObject({ code: 0 });
  shop.commit("Install Gravitas");

  const run = async (flags: string[] = [], { trusted = true } = {}) => {
    const trust = trusted ? ["--trust-workspace"] : [];
    const args = ["run", "--host", host, "--allow-changes", "--json", ...trust, ...flags, "Round the cart total"];
    const { code, stdout, stderr } = await gravitasAsync(shop, args);
    expect(stderr).toBe("");
    return { code, ...JSON.parse(stdout) };
  };
  const events = (session: string) =>
    readFileSync(shop.path(`.gravitas/sessions/${session}/events.jsonl`), "utf8")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { shop, model, run, events };
}
