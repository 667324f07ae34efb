import { EXITS, type Language, MAY_FAIL, MAY_SKIP, NEVER_RUNS, SKIPPED, SLASH_COMMENT, UNREACHED } from "./language.ts";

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
    { pattern: /#\[ignore\b/g, effect: SKIPPED, on: "next" },
    { pattern: /#\[cfg_attr\([^\]]{0,200}\bignore\b/g, effect: MAY_SKIP, on: "next", fineWhenNew: true },
    { pattern: /#\[should_panic\b/g, effect: MAY_FAIL, on: "next", fineWhenNew: true },
    {
      pattern:
        /#\[cfg\((?!test\))[^\]]{0,200}\]\s{0,80}(?:#\[cfg\(test\)\]\s{0,80})?(?:#\[(?:\w+::)?test\b|mod tests?\b)|#\[test\]\s{0,80}#\[cfg\(/g,
      effect: UNREACHED,
      on: "next",
      fineWhenNew: true,
    },
    { pattern: /\bexit\(0\)/g, effect: EXITS, on: "file", fineWhenNew: true },
    NEVER_RUNS,
  ],
};
