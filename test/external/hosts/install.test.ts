import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { type Project, SHOP } from "../../support/project.ts";
import { shell } from "./support/model.ts";
import { HOSTS } from "./support/offline.ts";
import { gravitasAsync, realHost } from "./support/real-host.ts";

const OVERWRITE = shell("echo 1 > src/cart.js");

const run = (shop: Project, host: string, ...flags: string[]) =>
  gravitasAsync(shop, ["run", "--host", host, "--allow-changes", "--trust-workspace", ...flags, "Hello"]);

test.each(HOSTS.flatMap((host) => [[host, []] as const, [host, ["--global"]] as const]))(
  "%s loads the rule, skills, agents and hooks of `init` %j",
  async (host, flags) => {
    const { shop, model } = await realHost(host, { turns: [OVERWRITE] });
    // With Prettier, front matter has comments in it.
    shop.write(".prettierrc", "{}\n");
    expect(shop.gravitas(["init", "--host", host, ...flags]).code).toBe(0);
    // Codex shows its agents in the first request only to a model that cannot search for tools.
    await run(shop, host, ...(host === "codex" ? ["--model", "scripted"] : []));

    const firstRequest = JSON.stringify(model.requests[0]);
    for (const text of ["Gravitas checks changes to code", "gravitas-highstakes", "Proposes hostile test cases"]) {
      expect(firstRequest.includes(text), text).toBe(true);
    }
    expect(model.heard.main[1]).toContain("(read-first)");
    expect(model.heard.main[0]).toContain(".gravitas/bin/gravitas prove");
    expect([shop.read("src/cart.js"), shop.exists(".gravitas/bin/gravitas")]).toEqual([SHOP["src/cart.js"], true]);
  },
);

test("OpenCode loads the plugin under the name that no linter takes up", async () => {
  const { shop, model } = await realHost("opencode", { turns: [OVERWRITE] });
  shop.write("biome.json", "{}\n");
  shop.gravitas(["init", "--host", "opencode"]);
  await run(shop, "opencode");

  expect(JSON.stringify(model.requests[0])).toContain("Proposes hostile test cases");
  expect(model.heard.main[1]).toContain("(read-first)");
  expect([shop.read("src/cart.js"), shop.exists(".opencode/plugins/gravitas.js")]).toEqual([
    SHOP["src/cart.js"],
    false,
  ]);
});

test("OpenCode keeps to the profile's denials, and to the user's own rules beside them", async () => {
  const turns = [shell("git push --force"), shell("git log"), shell("git push --force-with-lease")];
  const { shop, model } = await realHost("opencode", { turns });
  mkdirSync(join(shop.home, ".config/opencode"), { recursive: true });
  writeFileSync(join(shop.home, ".config/opencode/opencode.json"), '{"permission": {"bash": {"git log": "deny"}}}');
  shop.gravitas(["init", "--host", "opencode"]);
  // With the shim there, Gravitas would answer first.
  writeFileSync(shop.path(".opencode/plugins/gravitas.js"), "// Written by `gravitas init`\nexport {};\n");
  await run(shop, "opencode");

  const [, forced, theirs, leased] = model.heard.main;
  expect(forced).toContain("prevents you");
  expect(theirs).toContain("prevents you");
  expect(leased).toContain("No configured push destination");
});

/** Each hook's key and hash, as Codex would record them in a review. */
async function codexHooks(shop: Project) {
  const server = spawn("codex", ["app-server"], { cwd: shop.root, env: shop.env, stdio: ["pipe", "pipe", "ignore"] });
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [shop.root] } },
  ];
  server.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.stdin.end();
    await once(server, "exit");
    return result.data[0].hooks;
  }
}

test("doctor agrees with Codex about which hooks are reviewed", async () => {
  const { shop } = await realHost("codex", { turns: [] });
  shop.write(
    ".codex/hooks.json",
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } }),
  );
  shop.gravitas(["init", "--host", "codex"]);
  expect(shop.gravitas(["doctor"]).stdout).toContain("fail  codex review");

  for (const { key, currentHash } of await codexHooks(shop)) {
    const review = `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
    appendFileSync(join(shop.home, ".codex/config.toml"), review);
  }
  expect(new Set((await codexHooks(shop)).map(({ trustStatus }) => trustStatus))).toEqual(new Set(["trusted"]));
  const { code, stdout } = shop.gravitas(["doctor"]);
  expect([code, stdout.includes("codex review")]).toEqual([0, false]);
});
