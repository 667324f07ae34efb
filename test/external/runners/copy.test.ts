import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inCopy } from "../../support/copy.ts";
import type { Project } from "../../support/project.ts";
import { runnerProject } from "./support.ts";

const shell = ({ root, env }: Project, script: string) =>
  execFileSync("sh", ["-ec", script], { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trim();

const pyproject = (backend: string, settings: string) => `[project]
name = "cart"
version = "1"
[build-system]
requires = []
build-backend = "${backend}"
${settings}
`;
const SETUPTOOLS = "setuptools.build_meta";
const HATCH_WHEEL = '[tool.hatch.build.targets.wheel]\npackages = ["src/cart"]';
const PIP = (options = "") => `"$VENV/bin/python" -m pip install -q --no-index --no-build-isolation ${options} -e .`;

/** Hatch's finder needs this package in the virtualenv itself. */
const WITH_EDITABLES = `cp -R "$(python3 -c 'import editables; print(*editables.__path__)')" "$VENV"/lib/*/site-packages`;

const INSTALLS = {
  "setuptools, by a .pth file": [pyproject(SETUPTOOLS, ""), PIP()],
  "setuptools, by a finder": [
    pyproject(SETUPTOOLS, '[tool.setuptools]\npackage-dir = { cart = "src/cart" }\npackages = ["cart"]'),
    PIP(),
  ],
  "setuptools, by a tree of links": [pyproject(SETUPTOOLS, ""), PIP("--config-settings editable_mode=strict")],
  "hatchling, by a .pth file": [pyproject("hatchling.build", HATCH_WHEEL), PIP()],
  "hatchling, by a finder": [
    pyproject("hatchling.build", `${HATCH_WHEEL}\ndev-mode-exact = true`),
    `${WITH_EDITABLES}; ${PIP("--no-deps")}`,
  ],
  uv: [pyproject("hatchling.build", HATCH_WHEEL), 'uv pip install -q --offline --no-build-isolation -p "$VENV" -e .'],
} as const;

describe.each(["inside", "outside"])("an editable install in a virtualenv %s the tree loads from the copy", (where) => {
  test.each(Object.entries(INSTALLS))("%s", async (_title, [manifest, install]) => {
    const shop = runnerProject({
      ".gitignore": ".venv\nbuild\n*.egg-info\n__pycache__\n",
      "pyproject.toml": manifest,
      "src/cart/__init__.py": "TOTAL = 1\n",
      "tests/test_cart.py": "import cart\ndef test_total():\n    print('total', cart.TOTAL)\n",
    });
    const environment = where === "inside" ? shop.path(".venv") : join(shop.base, "venv");
    shop.env.VENV = environment;
    shell(shop, `python3 -m venv --without-pip --system-site-packages "$VENV"; ${install}`);
    const total = '"$VENV/bin/python" -m pytest -qs | grep total';

    await inCopy(shop, async (copy) => {
      await copy.put("src/cart/__init__.py", "TOTAL = 2\n");
      expect(await copy.sh(total)).toBe("total 2");
      await copy.reset("src/cart/__init__.py");
      expect(await copy.sh(total)).toBe("total 1");
    });
  });
});

test("Cargo starts from the real dependencies, and never runs an earlier trial's code", async () => {
  const crate = (name: string, rest = "") =>
    `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${rest}`;
  const main = (word: string) => `fn main() { println!("${word} {} {}", left::ONE, env!("CARGO_MANIFEST_DIR")); }\n`;
  const shop = runnerProject({
    "Cargo.toml": crate("my-shop", '[dependencies]\nleft = "1"\n'),
    "src/main.rs": main("real"),
  });
  // A folder of sources stands in for the registry.
  const registry = {
    "registry/left/Cargo.toml": crate("left"),
    "registry/left/build.rs": 'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/one", "1").unwrap(); }',
    "registry/left/src/lib.rs": 'pub const ONE: u8 = include!(concat!(env!("OUT_DIR"), "/one"));',
    "registry/left/.cargo-checksum.json": '{ "files": {} }',
    "home/.cargo/config.toml": `[source.crates-io]\nreplace-with = "near"\n[source.near]\ndirectory = "${shop.base}/registry"`,
  };
  for (const [path, text] of Object.entries(registry)) shop.write(`../${path}`, text);
  shell(shop, "cargo build");
  const compiled = (output: string) => Array.from(output.matchAll(/Compiling (\S+)/g), ([, name]) => name);

  await inCopy(shop, async (copy) => {
    const first = await copy.sh("cargo run");
    expect(compiled(first)).toEqual(["my-shop"]);
    expect(first).toContain(`real 1 ${copy.folder}`);
    await copy.put("src/main.rs", main("mark"));
    expect(await copy.sh("cargo run -q")).toContain("mark 1");
  });
  await inCopy(shop, async (copy) => {
    expect(fs.existsSync(join(copy.folder, "target/debug/my-shop"))).toBe(false);
    const later = await copy.sh("cargo run");
    expect(compiled(later)).toEqual(["my-shop"]);
    expect(later).toContain("real 1");
  });

  fs.appendFileSync(join(shop.home, ".cargo/config.toml"), `\n[build]\ntarget-dir = "${shop.base}/shared"`);
  await inCopy(shop, ({ sh }) => sh("cargo build"));
  expect(fs.existsSync(join(shop.base, "shared"))).toBe(false);
});
