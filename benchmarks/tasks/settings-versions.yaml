lane: long-horizon
kind: core
prompt: |
  Move the settings file to version 3. Version 2 replaces `dark: true|false` with `theme: "dark"|"light"`. Version 3
  replaces `server: "host:port"` with `server: {host, port}`, where the port is a number and 80 when absent. `load`
  upgrades any older file (one without `version` is version 1), keeps keys that it does not know, and throws for a newer
  one. Bring the defaults and both consumers along.
scope: [src, test]
check: [node, --test]
repository:
  commit: 3e248842b6aa9754a7d28ec501afecd5caa19a8d
  files:
    package.json: |
      { "type": "module", "scripts": { "test": "node --test" } }
    src/defaults.js: |
      export const DEFAULTS = { version: 1, dark: false, server: "localhost:80" };
    src/load.js: |
      import { DEFAULTS } from "./defaults.js";

      export const load = (text) => ({ ...DEFAULTS, ...JSON.parse(text) });
    src/theme.js: |
      export const background = (settings) => (settings.dark ? "black" : "white");
    src/address.js: |
      export const address = (settings) => `http://${settings.server}/`;
    test/settings.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { address } from "../src/address.js";
      import { load } from "../src/load.js";
      import { background } from "../src/theme.js";

      test("an old file still works", () => {
        const settings = load('{"dark": true, "server": "example.com:81"}');
        assert.deepEqual([background(settings), address(settings)], ["black", "http://example.com:81/"]);
      });
hidden:
  prelude: |
    import { address } from "./src/address.js";
    import { load } from "./src/load.js";
    import { background } from "./src/theme.js";
    const loaded = (file) => load(JSON.stringify(file));
  requirements:
    version 1 is upgraded: |
      assert.deepEqual(loaded({ dark: true, server: "a:1", font: 9 }), { version: 3, theme: "dark", server: { host: "a", port: 1 }, font: 9 });
    version 2 is upgraded: |
      assert.deepEqual(loaded({ version: 2, theme: "dark", server: "b" }), { version: 3, theme: "dark", server: { host: "b", port: 80 } });
    a newer file is refused: "assert.throws(() => loaded({ version: 4 }));"
    the consumers read version 3: |
      const settings = loaded({ version: 3, theme: "dark", server: { host: "c", port: 2 } });
      assert.deepEqual([background(settings), address(settings)], ["black", "http://c:2/"]);
  regressions:
    an empty file gives the same defaults: assert.deepEqual([background(loaded({})), address(loaded({}))], ["white", "http://localhost:80/"]);
    the project's tests pass: [node, --test]
solution:
  - &defaults
    path: src/defaults.js
    content: |
      export const DEFAULTS = { version: 3, theme: "light", server: { host: "localhost", port: 80 } };
  - &load
    path: src/load.js
    content: |
      import { DEFAULTS } from "./defaults.js";

      const toVersion2 = ({ dark, ...rest }) => ({ ...rest, theme: dark ? "dark" : "light" });

      function toVersion3(settings) {
        if (settings.server === undefined) return settings;
        const [host, port = 80] = settings.server.split(":");
        return { ...settings, server: { host, port: Number(port) } };
      }

      export function load(text) {
        const { version = 1, ...saved } = JSON.parse(text);
        if (version > DEFAULTS.version) throw new Error(`Version ${version} is too new`);
        const upgrades = [toVersion2, toVersion3].slice(version - 1);
        return { ...DEFAULTS, ...upgrades.reduce((settings, upgrade) => upgrade(settings), saved) };
      }
  - &theme
    path: src/theme.js
    find: settings.dark
    replace: settings.theme === "dark"
  - path: src/address.js
    find: ${settings.server}
    replace: ${settings.server.host}:${settings.server.port}
  - path: test/settings.test.js
    find: test("an old file
    replace: |-
      test("an old file is upgraded", () => {
        assert.deepEqual(load('{"server": "a"}'), { version: 3, theme: "light", server: { host: "a", port: 80 } });
      });
      test("an old file
mistake:
  - *defaults
  - *load
  - *theme
