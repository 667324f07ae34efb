import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { FIXED_CART, type Project, project, SHOP } from "../support/project.ts";

const has = (program: string) => spawnSync(program, ["--version"]).status === 0;

const writeAt = (path: string, content: string, mode = 0o644) => {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content, { mode });
};

const link = (target: string, path: string) => {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.symlinkSync(target, path);
};

/** Each file and link below a folder with what it holds, but for the folders of git and Gravitas. */
const contentsOf = (folder: string): Array<string> =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === ".git" || entry.name === ".gravitas") return [];
    if (entry.isDirectory()) return contentsOf(path);
    return `${path}: ${entry.isSymbolicLink() ? fs.readlinkSync(path) : fs.readFileSync(path, "latin1")}`;
  });

const configure = (shop: Project, validator: object) =>
  shop.write(".gravitas/config.json", JSON.stringify({ validators: [{ id: "test", required: true, ...validator }] }));

const start = (shop: Project, ...flags: string[]) => {
  shop.commit();
  expect(shop.gravitas(["task", "start", "Fix it", "--scope", "src", ...flags]).code).toBe(0);
};

/** Starts a task whose validator runs `script` and then the cart's test, and fixes the cart. */
const fixWith = (shop: Project, script: string, validator: object = {}) => {
  shop.write("check.sh", `set -e\n${script}\nnode test/cart.test.js\n`);
  configure(shop, { command: ["sh", "check.sh"], ...validator });
  start(shop);
  shop.write("src/cart.js", FIXED_CART);
};

const NOTICED = { code: 0, stderr: "", stdout: expect.stringMatching(/^noticed +src\//m) };

/** The probe notices the fix, and leaves the tree and the given folders as they were. */
const expectHarmlessProbe = (shop: Project, env: object = {}, ...others: string[]) => {
  const everything = () => [shop.root, ...others].flatMap(contentsOf);
  const before = everything();
  expect(shop.gravitas(["probe"], { env })).toMatchObject(NOTICED);
  expect(everything()).toEqual(before);
  expect(fs.readdirSync(shop.temp).filter((name) => name.startsWith("gravitas-copy"))).toEqual([]);
};

/** A virtualenv whose `develop` script, like uv, installs the current folder into the environment that it was made for. */
const standInEnvironment = (folder: string, named = folder) => {
  writeAt(`${folder}/pyvenv.cfg`, "home = /usr/bin\n");
  writeAt(`${folder}/CACHEDIR.TAG`, "");
  writeAt(`${folder}/lib/site-packages/shop.pth`, "as installed\n");
  writeAt(`${folder}/bin/develop`, `#!/bin/sh\npwd > '${named}/lib/site-packages/shop.pth'\n`, 0o755);
};

describe("a run in the copy changes nothing real", () => {
  test("in dependencies and build output, which it can still read", () => {
    const files = [
      "node_modules/left/index.js",
      "node_modules/left/.cache/table",
      "node_modules/@scope/right/dist/index.js",
      "node_modules/.pnpm/up@1/node_modules/up/index.js",
      "node_modules/.prisma/client/index.js",
      "node_modules/.bin/tool",
      "vendor/autoload.php",
      "dist/cart.js",
    ];
    const shop = project({ ...SHOP, ".gitignore": "node_modules\nvendor\ndist\n" });
    for (const file of files) shop.write(file, "real\n");
    fixWith(shop, files.map((file) => `grep -q real ${file}; echo run >> ${file}`).join("\n"));
    expectHarmlessProbe(shop);
  });

  test("in a virtualenv of any name, or through the paths that generated files hold", () => {
    const shop = project({ ...SHOP, ".gitignore": ".venv\napi\nbuild\n.env\n" }, { name: "my shop" });
    const alias = join(shop.base, "alias");
    link(shop.root, alias);
    standInEnvironment(shop.path(".venv"));
    standInEnvironment(shop.path("api/py312"), `${alias}/api/py312`);
    standInEnvironment(shop.path("committed"));
    shop.write("build/make.sh", `echo built > '${shop.root}/build/output'\n`);
    shop.write(".env", `DATABASE='sqlite:///${shop.root}/shop.db'\nNEIGHBOUR='${shop.root}-2'\n`);
    const script = [
      ".venv/bin/develop; api/py312/bin/develop; committed/bin/develop; sh build/make.sh",
      '. ./.env; echo row > "${DATABASE#sqlite:///}"',
      `test "$NEIGHBOUR" = '${shop.root}-2'`,
    ];
    fixWith(shop, script.join("\n"));
    expectHarmlessProbe(shop);
  });

  test("through links, inside the tree or out of it", () => {
    const shop = project({ ...SHOP, ".gitignore": "ignored\n.venv\nnode_modules\n", "data/rows": "real\n" });
    const outside = join(shop.base, "outside");
    standInEnvironment(`${outside}/venv`);
    writeAt(`${outside}/node_modules/left/index.js`, "real\n");
    writeAt(`${outside}/shared/rows`, "real\n");
    link(shop.path("data"), `${outside}/shared/back`);
    link(`${outside}/venv`, shop.path(".venv"));
    link("../outside/node_modules", shop.path("node_modules"));
    link(shop.path("data"), shop.path("absolute"));
    link(`${"../".repeat(30)}${shop.root}/data`, shop.path("ignored/round"));
    link(`${outside}/shared`, shop.path("ignored/shared"));
    link(shop.base, shop.path("ignored/above"));
    link(shop.path("data/new"), shop.path("ignored/dangling"));
    link(process.execPath, shop.path("ignored/node"));
    const reached = ["absolute", "ignored/round", "ignored/shared", "ignored/shared/back", "ignored/above/shop/data"];
    const files = [...reached.map((folder) => `${folder}/rows`), "node_modules/left/index.js"];
    const writes = files.map((file) => `grep -q real ${file}; echo run >> ${file}`);
    fixWith(shop, [...writes, "echo run > ignored/dangling", ".venv/bin/develop", "ignored/node -v"].join("\n"));
    expectHarmlessProbe(shop, {}, outside);
  });

  test("through variables, or the validator's own settings", () => {
    const shop = project({ ...SHOP, ".gitignore": ".venv\n", "data/rows": "real\n" });
    const outside = join(shop.base, "outside");
    standInEnvironment(shop.path(".venv"));
    standInEnvironment(`${outside}/venv`);
    const script = [
      'test -z "$GIT_DIR"; "$UV_PROJECT_ENVIRONMENT/bin/develop"; develop',
      'mkdir -p "$CARGO_TARGET_DIR"',
      'for folder in . "$VIRTUAL_ENV" "$INIT_CWD" "$CARGO_TARGET_DIR" "$OWN" "${1#--out=}"; do echo > "$folder/run"; done',
      `test "$ELSEWHERE" = '${outside}'`,
    ];
    fixWith(shop, script.join("\n"), {
      command: ["sh", shop.path("check.sh"), `--out=${shop.root}/data`],
      cwd: shop.root,
      env: { OWN: shop.path("src") },
    });
    const env = {
      PATH: `${shop.root}/.venv/bin:${shop.env.PATH}`,
      VIRTUAL_ENV: shop.path(".venv"),
      UV_PROJECT_ENVIRONMENT: `${outside}/venv`,
      CARGO_TARGET_DIR: `${outside}/target`,
      INIT_CWD: shop.root,
      GIT_DIR: shop.path(".git"),
      ELSEWHERE: outside,
    };
    expectHarmlessProbe(shop, env, outside);
  });

  test("when undoing a file whose folder has become a link", () => {
    const shop = project({ ...SHOP, ".gitignore": "kept\n", "src/rates/eu.js": "old();\n" });
    shop.write("kept/eu.js", "theirs();\n");
    fixWith(shop, "");
    fs.rmSync(shop.path("src/rates"), { recursive: true });
    link(shop.path("kept"), shop.path("src/rates"));
    const before = contentsOf(shop.root);
    expect(shop.gravitas(["probe", "--json"]).json().unnoticed).toContain("src/rates/eu.js");
    expect(contentsOf(shop.root)).toEqual(before);
  });

  test("when `prove` tries an agent's check", () => {
    const shop = project({ ...SHOP, ".gitignore": "node_modules\n", ".gravitas/config.json": "{}" });
    shop.write("package.json", '{ "type": "module" }');
    shop.write("node_modules/tool/ran-in", "");
    shop.write("test/check.sh", "pwd > node_modules/tool/ran-in; node test/cart.test.js\n");
    start(shop, "--check", "sh test/check.sh");
    shop.write("src/cart.js", FIXED_CART);
    expect(shop.gravitas(["prove"])).toMatchObject({ code: 0, stdout: expect.stringContaining("as it should") });
    expect(shop.read("node_modules/tool/ran-in")).toBe(`${shop.root}\n`);
  });
});

describe("the project's own packages load from the copy", () => {
  test("in a JavaScript workspace", () => {
    const shop = project({
      ...SHOP,
      ".gitignore": "node_modules\n",
      "test/cart.test.js": SHOP["test/cart.test.js"].replace("../src/cart.js", "cart/cart.js"),
    });
    link(shop.path("src"), shop.path("node_modules/.pnpm/cart@1/node_modules/cart"));
    link(".pnpm/cart@1/node_modules/cart", shop.path("node_modules/cart"));
    fixWith(shop, "");
    shop.write("src/unused.js", "export const unused = () => 1;\n");
    expect(shop.gravitas(["probe", "--json"]).json().unnoticed).toEqual(["src/unused.js"]);
  });

  // The fix is as long as the bug, which is when Python may take old bytecode for new.
  const PYTHON_SHOP = {
    ".gitignore": ".venv\nuv.lock\n",
    "src/cart/__init__.py": "TOTAL = 1\n",
    "check.py": "import cart\nassert cart.TOTAL == 2\n",
  };
  const fixPython = (shop: Project, command: string[]) => {
    configure(shop, { command });
    start(shop);
    shop.write("src/cart/__init__.py", "TOTAL = 2\n");
  };

  test.skipIf(!has("python3")).each(["inside", "outside"])("in an editable Python install %s the tree", (where) => {
    const shop = project(PYTHON_SHOP);
    const environment = where === "inside" ? shop.path(".venv") : join(shop.base, "venv");
    execFileSync("python3", ["-m", "venv", "--without-pip", environment]);
    const [version] = fs.readdirSync(`${environment}/lib`);
    writeAt(`${environment}/lib/${version}/site-packages/cart.pth`, `${shop.root}/src\n`);
    fixPython(shop, [`${environment}/bin/python`, "check.py"]);
    expectHarmlessProbe(shop, {}, environment);
  });

  /** A build backend of the project's own, so that uv needs no network. */
  const BACKEND = `import os, zipfile
def build_editable(folder, *rest, **settings):
    name = "cart-1-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("cart.pth", os.path.abspath("src"))
        wheel.writestr("cart-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: cart\\nVersion: 1\\n")
        wheel.writestr("cart-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("cart-1.dist-info/RECORD", "")
    return name
`;
  const PYPROJECT = `project = { name = "cart", version = "1", requires-python = ">=3.8" }
build-system = { requires = [], build-backend = "backend", backend-path = ["."] }
`;

  test.skipIf(!has("uv") || !has("python3"))("under `uv run`", () => {
    const shop = project({ ...PYTHON_SHOP, "backend.py": BACKEND, "pyproject.toml": PYPROJECT });
    shop.env.UV_OFFLINE = "1";
    execFileSync("uv", ["sync", "--quiet"], { cwd: shop.root, env: shop.env });
    fixPython(shop, ["uv", "run", "python", "check.py"]);
    expectHarmlessProbe(shop);
  });
});

describe("what the copy holds", () => {
  test("no socket, FIFO, broken link, or closed or read-only folder stops it", async () => {
    const shop = project({ ...SHOP, ".gitignore": "run\nnode_modules\n" });
    for (const file of ["run/deep/needed", "run/closed/file", "run/secret", "node_modules/a/i"]) shop.write(file, "");
    execFileSync("mkfifo", ["pipe", "run/deep/pipe", "node_modules/pipe", "node_modules/a/pipe"], { cwd: shop.root });
    const server = createServer();
    await new Promise<void>((resolve) => server.listen(shop.path("run/s"), resolve));
    onTestFinished(() => void server.close());
    link("nowhere", shop.path("run/dangling"));
    link("loop", shop.path("run/loop"));
    link("/dev/zero", shop.path("run/device"));
    for (const path of ["run/closed", "run/secret"]) fs.chmodSync(shop.path(path), 0);
    onTestFinished(() => fs.chmodSync(shop.path("run/closed"), 0o700));
    fixWith(shop, "test -f run/deep/needed; test -d run/go || { mkdir -p run/go/a/b; chmod -R a-w run/go; }");

    expect(shop.gravitas(["probe"])).toMatchObject(NOTICED);
    expect(fs.readdirSync(shop.temp).filter((name) => name.startsWith("gravitas-copy"))).toEqual([]);
  });

  test("what any ignore file covers, and times, but no cache that git ignores", () => {
    const shop = project({ ...SHOP, ".gitignore": "/.cache\ntarget\n", "test/.cache/fixture": "" });
    writeAt(join(shop.home, ".config/git/ignore"), ".env\n");
    for (const file of [".env", ".cache/huge", "target/CACHEDIR.TAG"]) shop.write(file, "");
    fs.utimesSync(shop.path("README.md"), 1, 1);
    const script = "test -f .env; test -f test/.cache/fixture; test ! -e .cache; test ! -e target";
    fixWith(shop, `${script}; test README.md -ot .env`);
    expectHarmlessProbe(shop);
  });

  test.skipIf(process.platform !== "linux")("a file whose name is not UTF-8", () => {
    const shop = project({ ...SHOP, ".gitignore": "data\n" });
    shop.write("data/plain", "");
    fs.writeFileSync(Buffer.concat([Buffer.from(shop.path("data/caf")), Buffer.of(0xe9)]), "");
    fixWith(shop, String.raw`test -f "$(printf 'data/caf\351')"`);
    expect(shop.gravitas(["probe"])).toMatchObject(NOTICED);
  });

  test("not itself, when the temp folder is in the tree", () => {
    const shop = project({ ...SHOP, ".gitignore": "tmp\n" });
    fs.mkdirSync(shop.path("tmp"));
    fixWith(shop, 'test -z "$(ls tmp)"; test "$(git rev-parse --show-toplevel)" = "$(pwd -P)"');
    expectHarmlessProbe(shop, { TMPDIR: shop.path("tmp") });
  });
});
