/**
 * Secrets that any text gives away by what stands before them: a name, a header, a URL or an SQL clause.
 *
 * A command may be a megabyte long, so no pattern here may scan a stretch of text once for each of its characters:
 * every open-ended run follows a literal, and either always matches or stops at that literal's next occurrence.
 */
import { isReference, isSecretValue, SECRET_WORD, secrecyOf, SERVICE } from "./names.ts";
import { anyOf, type Span, spansOf } from "./spans.ts";

const BEFORE_SQL_PASSWORD = anyOf([
  /(?:(?:create|alter)\s{1,8}(?:user|role|login)\b[^;]{0,256}?|with|encrypted)\s{1,8}password(?:\s?=)?/,
  /identified(?:\s{1,8}with\s{1,8}\w{1,32})?\s{1,8}(?:by|as)(?:\s{1,8}password)?/,
  /set\s{1,8}password(?:\s{1,8}for\s{1,8}\S{1,128})?\s?=/,
  /(?<==\s?)password\(/,
]);
/** A shell's own quoting, as in `'"'"'`, is no string: it is taken off before the text is searched again. */
const SQL_STRING = /\\?'(?![\s$,)]|"?')((?:[^'\\\n]|''|\\[^'\n]){1,256})(?=\\?')/.source;

/** Each ends with the secret, as its one group. `hint` spares other texts the compiling of the patterns. */
const INTRODUCED: ReadonlyArray<{ readonly hint: RegExp; readonly patterns: ReadonlyArray<RegExp> }> = [
  {
    hint: /authorization|bearer|cookie|key:|token:|secret:/i,
    patterns: [
      /authorization\\?["']?(?:[:=]| =) {0,5}\\?["']?(?:(?:bearer|basic|(?:api-)?token|digest|api-?key|bot)\s{1,4})?(?!(?:bearer|basic|(?:api-)?token|digest|api-?key|bot)\s)([\w.~+/=:@%|-]+)/gi,
      /\bbearer {1,4}(?=[\w.~+/-]{0,64}\d)([\w.~+/=-]{8,})/gi,
      /(?:^|["'])(?:set-)?cookie: {0,4}(?![\s$])([^"'\n]+)/gi,
      /(?:\b(?:x-[a-z-]{0,32}(?:key|token|secret)|private-token|api-?(?:key|token))|-H ["'](?:token|key)): {0,5}(?!string\b)([\w.~+/=@-]+)/gi,
    ],
  },
  {
    hint: /@/,
    patterns: [
      /:\/\/[^\s/:"']*:(?!\$)([^\s/"']+)(?=@)/g,
      // With a slash in it, a password must be told from a port and a path, as in `http://host:8080/@me`.
      /:\/\/(?!localhost:)(?:[\w.%+-]{2,64})?:(?![$%{<]|\d{1,5}[/?#])([^\s"'@]{1,256})(?=@[\w[$])/g,
      /\b(?:postgres(?:ql)?|mysql|mariadb|mssql|mongodb|rediss?|amqps?)(?:\+\w{1,16})?:\/\/[^\s/:"']*:(?!\$|\d{1,5}\/[\w-]{0,64}\?)((?:(?![?&]\w{1,32}=|:\/\/)[^\s"']){1,256})(?=@)/g,
      /https?:\/\/([\w-]{16,})(?=(?::[^\s/@]*)?@)/gi,
      /\w:(?!\$)([^\s"':]{1,128})(?=@(?:tcp|unix)\()/g,
      /:oracle:\w{1,8}:\w{1,64}\/(?!\$)([^\s"'@]{1,128})(?=@)/g,
    ],
  },
  {
    hint: /[?&]\w[\w-]*=/,
    patterns: [/[?&](?:key|sig|auth|jwt|pass|pwd|(?:x-amz-|x-goog-)?signature)=(?!\$)([^\s&#"']+)/gi],
  },
  {
    hint: /hook|telegram/,
    patterns: [
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot|webhook\.office\.com\/webhookb2\/)([\w/:@+-]+)/g,
    ],
  },
  {
    hint: /password|pwd|identified|secret/i,
    patterns: [
      // In a connection string, a value runs to the next semicolon.
      /=[^;=\n]{0,128}; ?(?:Pwd|[Pp]assword|pwd) ?= ?(?![\s$])(\{[^}\n]{1,128}\}|[^;"'\n]{1,128}(?=[;"'])|[^\s;"']+)/g,
      /;PWD=(?![$/~.])(\{[^}\n]{1,128}\}|[^\s;"']+)/g,
      new RegExp(`\\b${BEFORE_SQL_PASSWORD}\\s{0,8}[EN]?${SQL_STRING}`, "gi"),
      /\bpassword\s{1,8}(?:\\?\$){2}([^$\\\n]{1,256})(?=\\?\$)/gi,
      /\b(?:with\s{1,8}password|identified\s{1,8}by)\s{1,8}\\?"(?![\s$])([^"\\\n]{1,256})(?=\\?")/gi,
      /\bidentified\s{1,8}by\s{1,8}(?!password\b|random\b)([\w#]{1,128})(?=\s?(?:;|"|'|$)|\s{1,8}(?:default|account|replace)\b)/gi,
      /\b(?:machine|login) \S{1,128} password (?![$-])([^\s"'\\]+)/g,
      /key=\\?"\w{0,16}password\\?"\s{1,32}value=\\?"([^"\\\n]{1,256})/gi,
      /<password>(?!\$)([^<\n]{1,256})(?=<\/)/gi,
    ],
  },
];

/** A name and what gives it a value: `NAME=`, `"name": `, `$env:NAME = `, `${NAME:-`, `--name ` or `"--name", `. */
const NAMED =
  /(?<![\w.-])([\w.-]{2,80})(?:(=(?![=>~])|:-)|\\?["']?\]?[ \t]{0,32}(:=|=>|\?=|=(?![=~])|[:,])[ \t]{0,32}|[ \t]{1,8})/g;

const QUOTED = anyOf([/"(?![\s,)])((?:[^"\\]|\\[\s\S])+)"/, /'(?![\s,)])([^']+)'/, /\\"([^"\\]+)\\"/]);
const BARE = /((?:[^\s"'`;&|<>()\\]|\\[^\s"'])+)/.source;
const VALUE = new RegExp(`${QUOTED}|${BARE}`, "y");

const CALL = /^[\w.]{1,64}[([]/;
const SETS_VARIABLE = /(?:env|variable)\(\\?["']$/i;

/** How the value is joined to its name decides how much it must look like a secret, and not like code or prose. */
function isGivenValue(text: string, named: RegExpExecArray, value: string, isQuoted: boolean): boolean {
  const [introduction, name = "", tight, loose] = named;
  const start = named.index + introduction.length;
  if (!isQuoted && CALL.test(text.slice(start, start + 65))) return false;
  if (tight !== undefined) return true;
  if (loose === undefined) return /^--|^aws_|^_auth/.test(name) && !value.startsWith("-");
  if (loose === ",") {
    const isSet = name.startsWith("--") || SETS_VARIABLE.test(text.slice(Math.max(0, named.index - 16), named.index));
    return isQuoted && isSet && !value.startsWith("-");
  }
  if (name === "PASS" && loose === ":") return false;
  const isPathOrTag = introduction.endsWith(`${name}:`);
  return isQuoted || (!isPathOrTag && value.length >= 6 && /\d/.test(value));
}

/** A value this long is passed over even if it is no secret, so that no stretch is scanned twice. */
const LONG_VALUE = 256;

function namedSpans(text: string): Span[] {
  const spans: Span[] = [];
  NAMED.lastIndex = 0;
  for (let named = NAMED.exec(text); named !== null; named = NAMED.exec(text)) {
    const [, name = "", tight, loose] = named;
    const isJustAWord = tight === undefined && loose === undefined && !/^[-_]|^aws_/.test(name);
    const secrecy = isJustAWord ? undefined : secrecyOf(name);
    if (secrecy === undefined) continue;
    VALUE.lastIndex = NAMED.lastIndex;
    const match = VALUE.exec(text);
    if (match === null) continue;

    const [written, double, single, escaped, bare] = match;
    const found = double ?? single ?? escaped ?? bare ?? "";
    const value = tight === ":-" ? found.replace(/\}.*/s, "") : found;
    const start = match.index + (written.length - found.length) / 2;
    const isSubstitution = bare?.endsWith("$") === true && text[start + bare.length] === "(";
    const isSecret =
      !isSubstitution &&
      !isReference(value.replace(/^\\/, "")) &&
      isSecretValue(secrecy, value) &&
      isGivenValue(text, named, value, bare === undefined);
    if (isSecret) spans.push({ start, end: start + value.length });
    if (isSecret || value.length > LONG_VALUE) NAMED.lastIndex = start + value.length;
  }
  return spans;
}

export const mayNameSecret = (text: string): boolean => SECRET_WORD.test(text) || SERVICE.test(text);

export const textSpans = (text: string): Span[] => [
  ...INTRODUCED.flatMap(({ hint, patterns }) =>
    hint.test(text) ? patterns.flatMap((each) => spansOf(text, each)) : [],
  ),
  ...(mayNameSecret(text) ? namedSpans(text) : []),
];
