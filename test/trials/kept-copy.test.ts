import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { inCopy } from "../support/copy.ts";
import { CLI, FIXED_CART, type Project, project, SHOP } from "../support/project.ts";

/** Go's manifest makes even so small a tree worth keeping. */
const FILES = {
  ".gitignore": "node_modules\ndist\n",
  "go.mod": "module shop\n",
  "src/cart.js": "real\n",
  "src/tax.js": "real\n",
  "dist/cart.js": "real\n",
  "node_modules/left/index.js": "real\n",
};

/** A file that has only just been written is copied every time. */
const settled = async (files: Record<string, string> = FILES) => {
  const shop = project(files);
  await sleep(30);
  return shop;
};

const copiesIn = ({ home }: Project) => join(home, ".cache/gravitas/copies");
const folderOf = (shop: Pick<Project, "root" | "env">) => inCopy(shop, ({ folder }) => folder);
const LISTING =
  "find . -name .git -prune -o -print | sort; find . -name .git -prune -o -type f -print | sort | xargs cat";

describe("a kept copy", () => {
  test("is private, and only what changed is copied again", async () => {
    const shop = await settled();
    const folder = await folderOf(shop);
    const changedAt = (path: string) => fs.statSync(join(folder, path)).ctimeMs;
    const before = ["src/tax.js", "node_modules/left/index.js"].map(changedAt);
    expect(fs.statSync(copiesIn(shop)).mode & 0o777).toBe(0o700);

    const { mtime } = fs.statSync(shop.path("dist/cart.js"));
    shop.write("dist/cart.js", "anew\n");
    fs.utimesSync(shop.path("dist/cart.js"), mtime, mtime);
    fs.rmSync(shop.path("src/cart.js"));
    shop.write("src/cart.js/part.js", "part\n");
    expect(await inCopy(shop, ({ sh }) => sh("pwd; cat dist/cart.js src/cart.js/part.js"))).toBe(
      `${folder}\nanew\npart`,
    );
    expect(["src/tax.js", "node_modules/left/index.js"].map(changedAt)).toEqual(before);
  });

  test.each(["the next proof", "a refresh"])("holds nothing of a trial after %s", async (when) => {
    const shop = await settled();
    const DAMAGE = `
      cp -p node_modules/left/index.js ../kept; echo fake > node_modules/left/index.js; touch -r ../kept node_modules/left/index.js
      rm -r dist; ln -s src dist; rm go.mod; mkfifo go.mod
      mkdir -p __snapshots__/a .cache; echo snap > __snapshots__/a/b; chmod -R a-w __snapshots__ node_modules/left
      git tag left`;
    const everything = `${LISTING}; ls ..; git tag; touch node_modules/left/writable`;
    const fresh = await inCopy(shop, async (copy) => {
      const listing = await copy.sh(everything);
      await copy.put("src/cart.js", "mark\n");
      await copy.put("src/tax.js");
      await copy.sh(DAMAGE);
      if (when !== "a refresh") return listing;
      await copy.refresh();
      expect(await copy.sh(everything)).toBe(listing);
      return listing;
    });
    expect(await inCopy(shop, ({ sh }) => sh(everything))).toBe(fresh);
  });

  test("dates each change after what was built before it, to the whole second", async () => {
    const shop = await settled();
    const built = join(shop.base, "built");
    const times: Array<number> = [];
    const expectNewer = (folder: string) => {
      const [source = 0, output = 0] = [join(folder, "src/cart.js"), built].map((path) =>
        Math.floor(fs.statSync(path).mtimeMs / 1000),
      );
      expect(source).toBeGreaterThan(Math.max(output, ...times));
      times.push(source);
    };
    await inCopy(shop, async (copy) => {
      for (const text of ["mark\n", undefined, "undo\n"]) {
        await copy.sh(`touch ${built}`);
        await (text ? copy.put("src/cart.js", text) : copy.reset("src/cart.js"));
        expectNewer(copy.folder);
      }
    });
    await inCopy(shop, ({ folder }) => expectNewer(folder));
  });

  test("gives way to a temporary one when it is busy, cannot be written, or would inherit more", async () => {
    const shop = await settled();
    const isTemporary = (folder: string) => folder.startsWith(shop.temp);
    expect(await inCopy(shop, async ({ folder }) => [folder, await folderOf(shop)].map(isTemporary))).toEqual([
      false,
      true,
    ]);
    const unwritable = { ...shop, env: { ...shop.env, XDG_CACHE_HOME: shop.path("../home/file") } };
    fs.writeFileSync(join(shop.home, "file"), "");
    expect(isTemporary(await folderOf(unwritable))).toBe(true);
    expect(isTemporary(await folderOf(shop))).toBe(false);
    fs.mkdirSync(join(shop.home, "node_modules"));
    expect(isTemporary(await folderOf(shop))).toBe(true);
    expect(fs.readdirSync(shop.temp)).toEqual([]);
  });

  test("is not made for a small tree", async () => {
    const shop = project();
    await folderOf(shop);
    expect(fs.existsSync(copiesIn(shop))).toBe(false);
  });

  test("goes with its workspace, with age, and when there are too many", async () => {
    const shop = project(FILES);
    const count = () => fs.readdirSync(copiesIn(shop)).length;
    const others = Array.from({ length: 7 }, (_, index) => ({
      root: join(shop.base, `other-${index}`),
      env: shop.env,
    }));
    for (const other of others) {
      fs.mkdirSync(other.root);
      fs.writeFileSync(join(other.root, "go.mod"), "");
      await folderOf(other);
    }
    expect(count()).toBe(6);
    const idle = join(await folderOf(others[5] ?? shop), "../../../workspace");
    fs.utimesSync(idle, 1, 1);
    fs.rmSync(join(shop.base, "other-6"), { recursive: true });
    await folderOf(shop);
    expect(count()).toBe(5);
  });

  test.each([[["gc", "--apply"]], [["uninstall"]]])("is cleared by %j, unless it is in use", async (args) => {
    const shop = project({ ...SHOP, ...FILES });
    await inCopy(shop, ({ folder }) => {
      shop.gravitas(args);
      expect(fs.existsSync(join(folder, "go.mod"))).toBe(true);
    });
    expect(shop.gravitas(args)).toMatchObject({ code: 0, stdout: expect.stringContaining("cached copy") });
    expect(fs.readdirSync(copiesIn(shop))).toEqual([]);
  });

  test("of many files is whole, and free again, after Gravitas is killed in a trial", async () => {
    const many = Object.fromEntries(Array.from({ length: 700 }, (_, index) => [`node_modules/a/${index}`, "a"]));
    const script = `test "$(cat node_modules/a/* | wc -c)" -eq 700; pwd > "$HOME/ran-in"
      if test -n "$HANG"; then echo left > node_modules/a/0; touch "$HOME/hanging"; sleep 60; fi; node test/cart.test.js`;
    const config = JSON.stringify({ validators: [{ id: "test", required: true, command: ["sh", "-ec", script] }] });
    const shop = project({ ...SHOP, ...many, ".gitignore": "node_modules\n", ".gravitas/config.json": config });
    shop.gravitas(["task", "start", "Fix it", "--scope", "src"]);
    shop.write("src/cart.js", FIXED_CART);
    const killed = spawn(process.execPath, [CLI, "probe"], { cwd: shop.root, env: { ...shop.env, HANG: "1" } });
    await vi.waitFor(() => fs.accessSync(join(shop.home, "hanging")), { timeout: 60_000 });
    killed.kill("SIGKILL");
    await once(killed, "exit");

    expect(shop.gravitas(["probe"])).toMatchObject({ code: 0, stderr: "" });
    expect(fs.readFileSync(join(shop.home, "ran-in"), "utf8")).toContain(copiesIn(shop));
    expect(shop.read("node_modules/a/0")).toBe("a");
  });
});

test("the copy finds the packages above the tree, and cannot change them", async () => {
  const outer = project({ ".gitignore": "node_modules\n", "node_modules/left/index.js": "console.log('left');\n" });
  outer.git("worktree", "add", "-q", ".trees/task");
  const script = "node -e 'require(\"left\")'; echo > ../../node_modules/left/index.js; git branch --show-current";
  expect(await inCopy({ ...outer, root: outer.path(".trees/task") }, ({ sh }) => sh(script))).toBe("left\ntask");
  expect(outer.read("node_modules/left/index.js")).toContain("left");
});

test("the copy's repository knows the history, and changes none of it", async () => {
  const shop = project();
  shop.git("tag", "-a", "v1.2.0", "-m", "Release");
  shop.git("remote", "add", "origin", shop.root);
  shop.write("src/cart.js", FIXED_CART);
  const real = () => ["for-each-ref", "count-objects", "status"].map((command) => shop.git(command));
  const before = real();
  const script = "git describe --dirty; git remote; git commit -qam Trial; git tag v2; git gc -q --prune=now";
  expect(await inCopy(shop, ({ sh }) => sh(script))).toBe("v1.2.0-dirty");
  expect(real()).toEqual(before);
});
