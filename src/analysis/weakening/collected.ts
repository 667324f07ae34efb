// Which files each language's runners take for tests, when nothing tells them otherwise.
import { grammarOf, type LanguageId } from "../syntax/grammars.ts";

export interface Convention {
  readonly collected: RegExp;
  /** The same for a runner that differs, by a word of the command that runs it. */
  readonly collectedBy?: Readonly<Record<string, RegExp>>;
}

export const CONVENTIONS: Readonly<Record<LanguageId, Convention>> = {
  javascript: {
    collected: /(?:^|[./_-])(?:test|spec|e2e|cy)\.\w+$|(?:^|\/)(?:__tests__\/|test-[^/]*$)/,
    collectedBy: {
      "--test": /(?:^|[./_-])test\.\w+$|(?:^|\/)(?:test\/|test-[^/]*$)/,
      mocha: /[./_-](?:test|spec)\.\w+$|(?:^|\/)test\/[^/]*$/,
      jest: /(?:^|[./])(?:test|spec)\.\w+$|(?:^|\/)__tests__\//,
      vitest: /\.(?:test|spec)\.\w+$/,
    },
  },
  python: {
    collected: /(?:^|\/)test[^/]*\.py$|_test\.py$/,
    collectedBy: { pytest: /(?:^|\/)test_[^/]*\.py$|_test\.py$/, unittest: /(?:^|\/)test[^/]*\.py$/ },
  },
  // A name that ends in a platform is a build constraint.
  go: { collected: /^(?!(?:.*\/)?[_.]).*(?<!_(?:windows|darwin|plan9|js|wasm))_test\.go$/ },
  rust: { collected: /^(?!(?:.*\/)?(?:examples|benches)\/).*\.rs$/ },
  java: { collected: /^(?!(?:.*\/)?src\/main\/).*(?:(?:Tests?|TestCase|IT)|\bTest\w*)\.\w+$/ },
  ruby: { collected: /_(?:spec|test)\.rb$|(?:^|\/)test_[^/]*$/ },
  php: { collected: /Test\.php$/ },
};

export const isCollected = (path: string): boolean => {
  const language = path.endsWith(".kt") ? "java" : grammarOf(path)?.language;
  return language !== undefined && CONVENTIONS[language].collected.test(path);
};
