/** The languages whose code Gravitas reads. TypeScript and JSX count as JavaScript. */
export type LanguageId = "javascript" | "python" | "go" | "rust" | "java" | "ruby" | "php";

interface Grammar {
  /** Its name in `@vscode/tree-sitter-wasm`. */
  readonly name: string;
  readonly language: LanguageId;
  readonly extension: RegExp;
}

export const GRAMMARS: ReadonlyArray<Grammar> = [
  { name: "javascript", language: "javascript", extension: /\.(?:[cm]?js|jsx)$/ },
  { name: "typescript", language: "javascript", extension: /\.[cm]?ts$/ },
  { name: "tsx", language: "javascript", extension: /\.tsx$/ },
  { name: "python", language: "python", extension: /\.pyi?$/ },
  { name: "go", language: "go", extension: /\.go$/ },
  { name: "rust", language: "rust", extension: /\.rs$/ },
  { name: "java", language: "java", extension: /\.java$/ },
  { name: "ruby", language: "ruby", extension: /\.rb$/ },
  { name: "php", language: "php", extension: /\.php$/ },
];

export const grammarOf = (path: string): Grammar | undefined => GRAMMARS.find(({ extension }) => extension.test(path));

/** The file, in a build, that holds a grammar or the parser's own WebAssembly. */
export const wasmFileOf = (name: string): string => `wasm/${name}.br`;
