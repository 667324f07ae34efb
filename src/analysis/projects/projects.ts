// A repository may hold several projects, each a folder with a manifest. A test command seldom crosses their edges.
import { posix } from "node:path";
import { ancestors } from "../../domain/paths.ts";

export type Language = "go" | "rust" | "javascript" | "python";

const LANGUAGES: ReadonlyArray<{ language: Language; files: RegExp; manifests: ReadonlyArray<string> }> = [
  { language: "go", files: /\.go$/i, manifests: ["go.mod"] },
  { language: "rust", files: /\.rs$/i, manifests: ["Cargo.toml"] },
  { language: "javascript", files: /\.[cm]?[jt]sx?$/i, manifests: ["package.json"] },
  { language: "python", files: /\.py$/i, manifests: ["pyproject.toml", "setup.py"] },
];

export interface Project {
  readonly language: Language;
  /** Relative to the workspace. The root is ".". */
  readonly folder: string;
  readonly manifest?: string;
}

/** The manifests of a workspace, by path. */
export type Manifests = ReadonlyMap<string, string>;

const MANIFEST_NAMES = new Set([...LANGUAGES.flatMap(({ manifests }) => manifests), "go.work"]);

export const isManifest = (path: string): boolean => MANIFEST_NAMES.has(posix.basename(path));

export const isWithin = (folder: string, path: string): boolean =>
  folder === "." || path === folder || path.startsWith(`${folder}/`);

/** The projects of a language that hold a folder, the nearest first. */
export const projectsAround = (folder: string, language: Language, manifests: Manifests): Array<Project> => {
  const names = LANGUAGES.find((each) => each.language === language)?.manifests ?? [];
  return [...new Set([...ancestors(folder), "."])].flatMap((each) => {
    const manifest = names.map((name) => posix.join(each, name)).find((path) => manifests.has(path));
    return manifest === undefined ? [] : [{ language, folder: each, manifest }];
  });
};

/** Code with no manifest above it belongs to the root. */
export const projectOf = (path: string, manifests: Manifests): Project | undefined => {
  const language = LANGUAGES.find(({ files }) => files.test(path))?.language;
  return language && (projectsAround(posix.dirname(path), language, manifests)[0] ?? { language, folder: "." });
};

/** A Go module's `replace` or `use`, a crate's `path`, and a package's `file:` or `link:`. */
const LOCAL_PATH = /(?:=>\s*"?|^\s*(?:use\s+)?(?=\.)|\bpath\s*=\s*["']|"(?:file|link):)([^\s"']+)/gm;

/** The folders that a manifest takes code from. */
export const foldersUsedBy = (manifest: string, text: string): Array<string> =>
  Array.from(text.matchAll(LOCAL_PATH), ([, path = ""]) => posix.join(posix.dirname(manifest), path, "."));

const FIXTURES = /(?:^|\/)(?:testdata|_*fixtures?_*|test[_-]?data|vendor|third_party|node_modules|templates?)\//i;

/** A project in such a folder is data for the tests, or somebody else's. */
export const isFixture = (path: string): boolean => FIXTURES.test(path);
