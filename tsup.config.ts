import { build, type Plugin } from "esbuild";
import { createHash } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, relative, resolve } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { defineConfig, type Options } from "tsup";
import { version } from "./package.json";
import { GRAMMARS, wasmFileOf } from "./src/analysis/syntax/grammars.ts";
import { commands, subcommandsOf } from "./src/domain/commands.ts";

const bundleOfCommand = Object.fromEntries(
  subcommandsOf("").map((name) => [name, commands().get(name)?.bundle ?? "tools"]),
);

const bundled = async (entry: string) => {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    format: "esm",
    external: ["node:*"],
  });
  return outputFiles.map((file) => file.text).join("");
};

/** `file?raw` imports a file's text, and `file.ts?bundle` the text of that script, bundled. */
const embedText: Plugin = {
  name: "embed-text",
  setup: (plugin) => {
    plugin.onResolve({ filter: /\?(raw|bundle)$/ }, ({ path, resolveDir }) => ({
      path: relative(".", resolve(resolveDir, path)),
      namespace: "embedded",
    }));
    plugin.onLoad({ filter: /./, namespace: "embedded" }, async ({ path }) => {
      const [file = "", kind] = path.split("?");
      return { loader: "text", contents: kind === "raw" ? await readFile(file, "utf8") : await bundled(file) };
    });
  },
};

/**
 * What the atomic write loads for uses that Gravitas does not have, at a cost to every hook. It is used only in blocking
 * steps, which no signal handler can interrupt. The handlers of `signal-exit` would only keep Ctrl-C from ending a hook
 * that is waiting for its input.
 */
const UNNEEDED: Record<string, string> = {
  "signal-exit": "module.exports = () => () => {}; module.exports.onExit = module.exports;",
  // It only keeps apart the names of two threads' temporary files.
  worker_threads: "exports.threadId = Math.random();",
};

const leaveOutUnneeded: Plugin = {
  name: "leave-out-unneeded",
  setup: (plugin) => {
    plugin.onResolve({ filter: new RegExp(`^(${Object.keys(UNNEEDED).join("|")})$`) }, ({ path, importer }) =>
      importer.includes("write-file-atomic") ? { path, namespace: "unneeded" } : undefined,
    );
    // These tables for formatting JSON are filled at load, and only the commands that edit settings use them.
    plugin.onResolve({ filter: /\/string-intern(\.js)?$/ }, ({ resolveDir }) => ({
      path: resolve(resolveDir, "string-intern.js"),
      sideEffects: false,
    }));
    plugin.onLoad({ filter: /./, namespace: "unneeded" }, ({ path }) => ({ contents: UNNEEDED[path] }));
  },
};

/** Keeps the commands of other bundles out of this one. */
const onlyCommandsOf = (bundle: string): Plugin => ({
  name: "only-commands-of",
  setup: (plugin) => {
    plugin.onLoad({ filter: /cli[/\\]commands[/\\][\w-]+\.ts$/ }, ({ path }) =>
      bundleOfCommand[basename(path, ".ts")] === bundle ? undefined : { contents: "" },
    );
  },
});

/** esbuild escapes strings, but leaves regular expressions as they are written. */
const inAscii = (code: string) =>
  code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const entries = {
  gravitas: "src/cli/start.ts",
  hook: "src/cli/hook-main.ts",
  ...Object.fromEntries(Object.values(bundleOfCommand).map((name) => [name, "src/cli/main.ts"])),
};

const finished = new Set<string>();

/** Names the build. The type makes `gravitas.js` CommonJS wherever it is copied. */
const writeManifest = async () => {
  const digest = createHash("sha256");
  for (const name of Object.keys(entries)) digest.update(await readFile(`dist/${name}.js`));
  const manifest = { type: "commonjs", version, build: digest.digest("hex").slice(0, 12) };
  await writeFile("dist/package.json", `${JSON.stringify(manifest, undefined, 2)}\n`);
};

/**
 * Each workspace keeps a copy of the build, where `grep -r` would pour its long lines into an agent's context. A file
 * that holds a NUL is taken for binary, and is only named.
 */
const BINARY_MARK = "/*\0*/";

/** Gives a bundle the form that `src/cli/code-cache.ts` loads. */
const finish = async (name: string) => {
  if (name !== "gravitas") {
    const code = inAscii(await readFile(`dist/${name}.js`, "utf8"));
    const wrapped = `(function (exports, require, module, __filename, __dirname) {${BINARY_MARK}${code}\n})`;
    await writeFile(`dist/${name}.js`, wrapped);
  }
  if (finished.add(name).size === Object.keys(entries).length) await writeManifest();
};

const optionsFor = ([name, source]: [string, string]): Options => ({
  entry: { [name]: source },
  // CommonJS starts sooner than a module, and its compiled code can be cached on Node 20. A module behind `import()`
  // is in the bundle, and still runs only when it is asked for.
  format: "cjs",
  outExtension: () => ({ js: ".js" }),
  target: "node20",
  silent: true,
  minify: true,
  noExternal: [/./],
  removeNodeProtocol: false,
  define: {
    BUNDLE_OF_COMMAND: JSON.stringify(bundleOfCommand),
    BUNDLE_FOLDER: "__dirname",
    "import.meta.dirname": "__dirname",
    "import.meta.env": "undefined",
    "import.meta.url": "undefined",
  },
  esbuildPlugins: [embedText, leaveOutUnneeded, onlyCommandsOf(name)],
  esbuildOptions: (options) => {
    options.mainFields = ["module", "main"];
    // Left as literals, unused Unicode patterns are dropped. As calls to RegExp, each would be compiled at every start.
    options.supported = { "dynamic-import": false, "regexp-unicode-property-escapes": true };
    options.logOverride = { "empty-import-meta": "error" };
  },
  onSuccess: () => finish(name),
});

/** Each workspace keeps a copy of the build, and a grammar shrinks to a tenth. */
const packGrammars = async () => {
  await mkdir("dist/wasm", { recursive: true });
  // It stays a file of its own, so that no hook carries it.
  const parser = await readFile("node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter.js", "utf8");
  await writeFile("dist/tree-sitter.js", BINARY_MARK + parser);
  const files = [["tree-sitter", "tree-sitter"], ...GRAMMARS.map(({ name }) => [name, `tree-sitter-${name}`])];
  for (const [name = "", file] of files) {
    const wasm = await readFile(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}.wasm`);
    await writeFile(
      `dist/${wasmFileOf(name)}`,
      brotliCompressSync(wasm, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
    );
  }
};

export default defineConfig(async () => {
  await rm("dist", { recursive: true, force: true });
  await packGrammars();
  return Object.entries(entries).map(optionsFor);
});
