import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { createTar } from "nanotar";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { sha256 } from "../domain/digest.ts";
import { Refusal } from "../domain/problem.ts";
import { exemptWorkflow } from "../managed-files/in-style.ts";
import { binaryFile, type ManagedFile } from "../managed-files/managed-file.ts";
import { CLI_FILE } from "../platform/bundle.ts";
import { exists } from "../platform/files.ts";
import { bundleFilesIn, ownBuild } from "../platform/own-build.ts";
import { PINNED_COPY, WORKFLOW_PATH } from "../domain/receipt-paths.ts";

const ARCHIVE = `${PINNED_COPY}/gravitas.tgz`;

/** For each ecosystem, the first file that the project has picks its install command. */
const INSTALLERS: ReadonlyArray<ReadonlyArray<readonly [file: string, command: string]>> = [
  [
    ["pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"],
    ["yarn.lock", "corepack enable && yarn install --frozen-lockfile"],
    ["bun.lock", "npm install --global bun && bun install --frozen-lockfile"],
    ["bun.lockb", "npm install --global bun && bun install --frozen-lockfile"],
    ["package-lock.json", "npm ci"],
    ["npm-shrinkwrap.json", "npm ci"],
    ["package.json", "npm install --no-package-lock"],
  ],
  [
    ["uv.lock", 'pipx install uv && uv sync --locked && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"'],
    ["poetry.lock", 'pipx install poetry && poetry install && echo "$(poetry env info --path)/bin" >> "$GITHUB_PATH"'],
    ["requirements.txt", "python3 -m pip install -r requirements.txt pytest"],
    ["pyproject.toml", "python3 -m pip install -e . pytest"],
  ],
  [["go.mod", "go mod download"]],
  [["Cargo.toml", "cargo fetch"]],
  [["composer.json", "composer install --no-interaction"]],
];

const installCommands = Effect.fnUntraced(function* (root: string) {
  const firstPresent = INSTALLERS.map((choices) => Effect.findFirst(choices, ([file]) => exists(join(root, file))));
  return Arr.getSomes(yield* Effect.all(firstPresent)).map(([, command]) => command);
});

/** The same build always gives the same bytes. */
const archive = Effect.map(bundleFilesIn(""), (bundle) => {
  const entries = bundle.map(({ path, content }) => ({ name: path, data: content }));
  return gzipSync(createTar(entries, { attrs: { mtime: 0, mode: "644" } }));
});

const installStep = (commands: ReadonlyArray<string>) =>
  commands.length === 0
    ? "      # Add a step here that installs what the project's validators need."
    : `      - name: Install the project
        if: \${{ !cancelled() }}
        run: |
${commands.map((command) => `          ${command}`).join("\n")}`;

const workflow = (version: string, checksum: string, commands: ReadonlyArray<string>) => {
  const gravitas = `node "$RUNNER_TEMP/gravitas/${CLI_FILE}"`;
  return `# yamllint disable-file
# Written by \`gravitas init --ci github\`. Make the job a required check of the base branch.
name: Gravitas
on: pull_request
permissions:
  contents: read
jobs:
  gravitas:
    runs-on: ubuntu-latest
    env:
      BASE_REF: \${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: \${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Unpack the pinned gravitas@${version}
        run: |
          echo "${checksum}  ${ARCHIVE}" | sha256sum --check
          mkdir -p "$RUNNER_TEMP/gravitas"
          tar -xzf ${ARCHIVE} -C "$RUNNER_TEMP/gravitas"
      # This gate comes before any of the change's own code has run.
      - name: Frozen rails
        run: ${gravitas} rails-guard --base "origin/$BASE_REF"
${installStep(commands)}
      - name: Receipts and proof
        if: \${{ !cancelled() }}
        run: ${gravitas} verify-chain --base "origin/$BASE_REF" --rerun
`;
};

const WORKFLOW_OWNER = "Written by `gravitas init --ci";
const PINS = [/\b[0-9a-f]{64}\b/, /\bgravitas@\S+/];

/** People add their own steps to the workflow, so a later `init` changes only the version that it pins. */
const workflowFile = (path: string, content: string): ManagedFile => ({
  path,
  part: "CI",
  withOurs: (text) => {
    if (text === "") return Effect.succeed(exemptWorkflow(content));
    if (!text.includes(WORKFLOW_OWNER)) {
      return Effect.fail(new Refusal({ message: `${path} is another workflow.`, next: "Rename it, then try again." }));
    }
    const repinned = PINS.reduce((workflow, pin) => {
      const ownLine = new RegExp(`^(?=.*gravitas)(.*?)${pin.source}`, "m");
      return workflow.replace(ownLine, (_, start: string) => start + (pin.exec(content)?.[0] ?? ""));
    }, text);
    return Effect.succeed(exemptWorkflow(repinned));
  },
  withoutOurs: (text) => Effect.succeed(text.includes(WORKFLOW_OWNER) ? "" : text),
});

/** A workflow that an earlier `init` wrote, with nothing changed but the comments that keep a formatter off it. */
export const exemptedWorkflow = (root: string): ManagedFile => ({
  path: `${root}/${WORKFLOW_PATH}`,
  part: "CI",
  withOurs: (text) => Effect.succeed(text.includes(WORKFLOW_OWNER) ? exemptWorkflow(text) : text),
  withoutOurs: Effect.succeed,
});

/**
 * The workflow, and the copy of Gravitas that it runs. The copy is committed, so that CI fetches Gravitas from no
 * registry and runs the very build that the team set up.
 */
export const ciFiles = Effect.fnUntraced(function* (root: string) {
  const { version } = yield* ownBuild;
  const packed = yield* archive;
  const pinned = (path: string, content: string | Buffer) => binaryFile(`${root}/${path}`, "CI", Buffer.from(content));
  return [
    workflowFile(`${root}/${WORKFLOW_PATH}`, workflow(version, sha256(packed), yield* installCommands(root))),
    pinned(ARCHIVE, packed),
    // Many projects ignore `*.tgz`, or have git convert the line ends of every file.
    pinned(`${PINNED_COPY}/.gitignore`, "!gravitas.tgz\n"),
    pinned(`${PINNED_COPY}/.gitattributes`, "gravitas.tgz binary\n"),
  ];
});
