import { type Language, mark, NEVER_RUNS, SLASH_COMMENT } from "./language.ts";

export const rust: Language = {
  extension: /\.rs$/,
  collected: /^(?!(?:.*\/)?(?:examples|benches)\/).*\.rs$/,
  comment: SLASH_COMMENT,
  string: /r#"[\s\S]*?(?:"#|(?![\s\S]))|(?<!\\)"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\.)'/,
  test: /(?<=#\[(?:\w{1,20}::)?(?:test|rstest|test_case)\b[^{};]{0,400})\bfn (\w+)/g,
  assertion: /\b(?:prop_)?assert\w{0,40}!/g,
  inlineTests: /#!?\[cfg\((?:all\()?test\b|\bmod tests?\b|#\[(?:\w+::)?(?:test|rstest)\b/,
  testModule: /\bmod (?:\w+_)?tests?;/g,
  loop: /\bfor [^\n{]{1,200}? in &?/g,
  marks: [
    mark("skipped", "next", /#\[ignore\b/g),
    mark("maySkip", "next", /#\[cfg_attr\([^\]]{0,200}\bignore\b/g),
    mark("expectsError", "next", /#\[should_panic\b/g),
    mark(
      "unreached",
      "next",
      /#\[cfg\((?!test\))[^\]]{0,200}\]\s{0,80}(?:#\[cfg\(test\)\]\s{0,80})?(?:#\[(?:\w+::)?test\b|mod tests?\b)|#\[test\]\s{0,80}#\[cfg\(/g,
    ),
    mark("mayExit", "file", /\bexit\(0\)/g),
    NEVER_RUNS,
  ],
};
