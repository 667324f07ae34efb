/** What the enforced sections of WARD.md mean. Whatever could be a rule and is not understood is an error. */
import { type Fallback, FileOperation, type Limit, type NameRule, type UrlRule } from "../../domain/team-policy.ts";
import type { Field, ReportFinding, WardItem } from "./syntax.ts";
import { pairOf, pairsOf, plainName, splitCommas, unquoted } from "./syntax.ts";
import { normalUrlPattern } from "./urls.ts";

type Fields = ReadonlyArray<Field>;
type ReadItem<Rule> = (item: WardItem, report: ReportFinding) => Array<Rule>;

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const VISIBLE_LIMITS = new Map<string, Limit["of"]>([
  ["maxtoolcalls", "tool calls"],
  ["maxexternalservices", "external services"],
  ["maxruntimeseconds", "seconds"],
]);
export const UNSEEN_LIMITS = ["maxiterations", "maxcostusd", "maxtokens"];

const named = (fields: Fields, key: string) => fields.filter((field) => plainName(field.key) === key);

/** Tells a misspelt key from a sentence that happens to hold a colon. */
const checkKeys = (fields: Fields, known: ReadonlyArray<string>, report: ReportFinding) => {
  for (const { key, line, value, items } of fields) {
    if ([...known, "spendinglimits"].includes(plainName(key))) continue;
    const isProse = /^[A-Z]/.test(key);
    const holdsRules = items.length > 0 || /^(allow|deny|[\d.]+)$/.test(value);
    if (!isProse && holdsRules) report("error", line, `\`${key}\` is not a key of this section.`);
    else if (!isProse || holdsRules)
      report("warning", line, `\`${key}\` is not a key of this section, and is ignored.`);
  }
};

const listOf = <Rule>(fields: Fields, key: string, report: ReportFinding, read: ReadItem<Rule>): Array<Rule> =>
  named(fields, key).flatMap(({ line, value, items }) => {
    if (value.startsWith("[")) report("error", line, "This list is never closed with `]`.");
    const inline = value === "" || value.startsWith("[") ? [] : splitCommas(value);
    return [...inline.map((text) => ({ line, text, more: [] })), ...items].flatMap((item) => read(item, report));
  });

const fallbackOf = (fields: Fields, unstated: Fallback, report: ReportFinding): Fallback => {
  const field = named(fields, "default").at(-1);
  if (field === undefined) return unstated;
  const value = unquoted(field.value).toLowerCase();
  if (value === "allow" || value === "deny") return value;
  report("error", field.line, `\`default\` must be allow or deny, not \`${field.value}\`.`);
  return "deny";
};

const isPattern = (pattern: string, line: number, report: ReportFinding) => {
  const usable = pattern !== "" && !/^["']|["']$/.test(pattern);
  if (!usable) report("error", line, "This rule's pattern is empty, or has an unmatched quote.");
  return usable;
};

const valuesOf = (value: string) => (/^\[.*\]$/.test(value) ? splitCommas(value.slice(1, -1)).map(unquoted) : [value]);

const pathRules = (item: WardItem, report: ReportFinding) => {
  const pairs = pairsOf(item);
  const [op, path] = ["op", "path"].map((key) => pairs.find((pair) => pair.key === key));
  const stated = op && path ? [{ ...path, key: op.value.toLowerCase() }] : pairs;
  return stated.flatMap(({ line, key, value, text }) => {
    const operation = FileOperation.literals.find((known) => known === key);
    if (operation === undefined) {
      const known = FileOperation.literals.join(", ");
      report("error", line, `\`${text}\` is not \`<op>: <glob>\`, with op one of ${known}.`);
      return [];
    }
    if (/^(?!\*\*).*\/\*\*\//.test(value)) {
      report("warning", line, `In WARD.md, \`a/**/b\` does not match \`a/b\`. Add a rule for that, if it is meant.`);
    }
    const patterns = valuesOf(value).filter((pattern) => isPattern(pattern, line, report));
    return patterns.map((pattern) => ({ line, pattern, op: operation }));
  });
};

const methodsOf = ({ line, value }: Pick<Field, "line" | "value">, report: ReportFinding) => {
  const methods = splitCommas(value.replace(/^\[|\]$/g, "")).map((method) => unquoted(method).toUpperCase());
  if (methods.length === 0 || methods.some((method) => !METHODS.includes(method))) {
    report("error", line, `\`methods\` must be a list such as [GET, POST], out of ${METHODS.join(", ")}.`);
  }
  return methods;
};

const urlRules = (item: WardItem, report: ReportFinding): Array<UrlRule> => {
  const pairs = pairsOf(item);
  const stated = pairs.find(({ key }) => key === "methods" || key === "method");
  const [url, ...others] = pairs.filter((pair) => pair !== stated);
  // `localhost:3000` reads like a pair, and is not one.
  const pattern = url?.key === "url" ? url.value : unquoted(url?.text ?? "");
  if (others.length > 0 || /\s/.test(pattern)) {
    report("error", others[0]?.line ?? item.line, "A network rule is a URL glob, or `url:` with optional `methods:`.");
    return [];
  }
  if (!isPattern(pattern, item.line, report)) return [];
  return [{ line: item.line, pattern: normalUrlPattern(pattern), methods: stated && methodsOf(stated, report) }];
};

/** `methods:` may head a list of its own, whose items arrive here as siblings of the rule. */
const withNestedMethods = (field: Field): Field => {
  const items: Array<WardItem> = [];
  for (const item of field.items) {
    const owner = items.at(-1);
    const last = owner?.more.at(-1);
    if (owner && last && pairOf(last.text)?.key === "methods" && METHODS.includes(unquoted(item.text).toUpperCase())) {
      owner.more.splice(-1, 1, { ...last, text: `${last.text} ${item.text},` });
    } else items.push({ ...item, more: [...item.more] });
  }
  return { ...field, items };
};

const nameRules = ({ line, text, more }: WardItem, report: ReportFinding): Array<NameRule> => {
  const pattern = unquoted(text);
  if (more.length === 0 && !/\s/.test(pattern)) return isPattern(pattern, line, report) ? [{ line, pattern }] : [];
  report("error", more[0]?.line ?? line, "A capability rule is one name or glob.");
  return [];
};

const rulesOf = <Rule>(fields: Fields, report: ReportFinding, read: ReadItem<Rule>) => {
  checkKeys(fields, ["allow", "deny", "default"], report);
  const [allow, deny] = [listOf(fields, "allow", report, read), listOf(fields, "deny", report, read)];
  return { allow, deny, default: fallbackOf(fields, "deny", report) };
};

export const filesystemOf = (fields: Fields, report: ReportFinding) => rulesOf(fields, report, pathRules);

export const networkOf = (fields: Fields, report: ReportFinding) => {
  const rules = rulesOf(fields.map(withNestedMethods), report, urlRules);
  const denyAll = rules.deny.find(({ pattern, methods }) => pattern === "**" && methods === undefined);
  const message = "Deny rules win, so this denies the allowed URLs too. Use `default: deny` instead.";
  if (denyAll && rules.allow.length > 0) report("warning", denyAll.line, message);
  return rules;
};

export const capabilitiesOf = (fields: Fields, report: ReportFinding) => {
  checkKeys(fields, ["allow", "deny", "requireapproval", "default"], report);
  const allow = listOf(fields, "allow", report, nameRules);
  return {
    allow,
    deny: listOf(fields, "deny", report, nameRules),
    ask: listOf(fields, "requireapproval", report, nameRules),
    // A section that only denies or asks would otherwise block every tool.
    default: fallbackOf(fields, allow.length > 0 ? "deny" : "allow", report),
  };
};

export const limitsOf = (fields: Fields, report: ReportFinding): Array<Limit> => {
  checkKeys(fields, [...VISIBLE_LIMITS.keys(), ...UNSEEN_LIMITS], report);
  return fields.flatMap(({ key, line, value }): Array<Limit> => {
    const of = VISIBLE_LIMITS.get(plainName(key));
    if (of === undefined) return [];
    const digits = unquoted(value);
    if (/^\d{1,15}(\.\d+)?$/.test(digits)) return [{ line, of, most: Number(digits), answer: "deny" }];
    report("error", line, `\`${key}\` must be a plain number, not \`${value}\`.`);
    return [];
  });
};

/** Of `spending_limits`, a hook can see the tool calls of one run. */
export const spendingLimitsOf = (fields: Fields, report: ReportFinding): Array<Limit> =>
  listOf(fields, "spendinglimits", report, ({ line, text, more }): Array<Limit> => {
    const whole = [text, ...more.map((each) => each.text)].join("\n");
    const setting = (key: string) => new RegExp(`\\b${key}\\s*:\\s*["']?(\\w+)`).exec(whole)?.[1];
    const most = Number(setting("tool_calls"));
    const action = setting("on_exceeded") ?? "block";
    if (setting("window") === "run" && Number.isFinite(most) && action !== "notify" && !setting("scope")) {
      return [{ line, of: "tool calls", most, answer: action === "require_approval" ? "ask" : "deny" }];
    }
    report("warning", line, "This spending limit is only recorded: hooks see the tool calls of one run, and no cost.");
    return [];
  });
