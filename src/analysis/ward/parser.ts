import * as Sections from "./sections.ts";
import type { Field, ReportFinding, Section, WardFinding, WardLine } from "./syntax.ts";
import { countedLines, fieldsOf, pairOf, plainName, splitDocument, unquoted } from "./syntax.ts";

type Enforced = "filesystem" | "network" | "capabilities" | "limits";

const ENFORCED = new Map<string, Enforced>([
  ["filesystem", "filesystem"],
  ["network", "network"],
  ["capabilities", "capabilities"],
  ["tools", "capabilities"],
  ["behaviorallimits", "limits"],
  ["behavioral", "limits"],
  ["limits", "limits"],
]);

const RECORDED = new Set(
  [
    ["databoundaries", "egress", "multiagent", "compliance", "verification", "attestation"],
    ["threatmodel", "incidentresponse", "onviolation", "spendinglimits"],
  ].flat(),
);

const isRuleKey = (key: string) => ["allow", "deny", "requireapproval", "default"].includes(plainName(key));

const enforcedFields = (section: Section, report: ReportFinding) => {
  const { counted, ignored } = countedLines(section);
  for (const { key, line } of fieldsOf(ignored).fields) {
    if (isRuleKey(key)) report("warning", line, "Only the section's first YAML fence counts, so this is ignored.");
  }
  const { fields, strays } = fieldsOf(counted);
  for (const { line, text } of strays) {
    const looksLikeRule = /^\s*([-*+]\s+)?(\w+:\s*)?\S*[^\s.]$/.test(text);
    if (looksLikeRule) report("error", line, "This is not an item of a list such as `allow:` or `deny:`.");
  }
  return fields;
};

const standingOf = (section: Section, report: ReportFinding) => {
  const name = plainName(section.title);
  if (ENFORCED.has(name)) return "enforced";
  if (RECORDED.has(name)) return "recorded";
  if (fieldsOf(section.body).fields.some(({ key }) => isRuleKey(key))) {
    const isMisspelt = [...ENFORCED.keys()].some((known) => name.startsWith(known.slice(0, 4)));
    const message = `\`${section.title}\` is no section of WARD.md, so its rules enforce nothing.`;
    report(isMisspelt ? "error" : "warning", section.line, message);
  }
  return "unknown";
};

/** Rules under `# Network` or `### Network` would otherwise pass for prose. */
const checkHeadingLevels = (body: ReadonlyArray<WardLine>, sections: ReadonlyArray<Section>, report: ReportFinding) => {
  const enforced = sections.filter(({ title }) => ENFORCED.has(plainName(title)));
  const enforcedLines = new Set(enforced.flatMap((each) => [each.line, ...each.body.map(({ line }) => line)]));
  const written = body.filter(({ line, text }) => !enforcedLines.has(line) && text.trim() !== "");
  for (const [index, { line, text }] of written.entries()) {
    const isHeading = /^\s*#/.test(text) && ENFORCED.has(plainName(text));
    const headsRules = isRuleKey(pairOf(written[index + 1]?.text ?? "")?.key ?? "");
    if (isHeading && headsRules) report("error", line, "A section's heading starts with `## `.");
  }
};

const headerOf = (frontMatter: ReadonlyArray<WardLine>, report: ReportFinding) => {
  const { fields } = fieldsOf(frontMatter);
  const field = (name: string) => fields.find(({ key }) => plainName(key) === name);
  const text = (name: string) => unquoted(field(name)?.value ?? "") || undefined;
  const version = text("ward") ?? "1.0";
  if (version !== "1.0" && version !== "1") {
    report("error", field("ward")?.line ?? 1, `Only version 1.0 of WARD.md is known, not \`${version}\`.`);
  }
  return { name: text("name"), agent: text("agent"), version };
};

/** A repeated section replaces the earlier one. */
const latestOfEachKind = (sections: ReadonlyArray<Section>, report: ReportFinding) => {
  const latest = new Map<Enforced, Section>();
  for (const section of sections) {
    const kind = ENFORCED.get(plainName(section.title));
    if (kind === undefined) continue;
    const earlier = latest.get(kind);
    if (earlier) report("warning", section.line, `This section replaces the one at line ${earlier.line}.`);
    latest.set(kind, section);
  }
  return latest;
};

/** Never throws. The result may be enforced only if no finding is an error. */
export const parseWard = (source: string) => {
  const findings: Array<WardFinding> = [];
  const report: ReportFinding = (severity, line, message) => findings.push({ line, severity, message });
  const { frontMatter, body, sections } = splitDocument(source, report);
  if (source.trim() === "") report("error", 1, "The file is empty.");
  const unreadable = body.find(({ text }) => text.includes("\0") || /^(<{7}|>{7}) /.test(text));
  if (unreadable) report("error", unreadable.line, "This is binary data or a merge conflict, not policy.");
  checkHeadingLevels(body, sections, report);
  const header = headerOf(frontMatter, report);

  const latest = latestOfEachKind(sections, report);
  const fields = new Map([...latest].map(([kind, section]) => [kind, enforcedFields(section, report)]));
  const read = <Rules>(kind: Enforced, rulesOf: (fields: ReadonlyArray<Field>, report: ReportFinding) => Rules) => {
    const section = latest.get(kind);
    return section && { line: section.line, ...rulesOf(fields.get(kind) ?? [], report) };
  };
  const limitFields = fields.get("limits") ?? [];
  const rules = {
    filesystem: read("filesystem", Sections.filesystemOf),
    network: read("network", Sections.networkOf),
    capabilities: read("capabilities", Sections.capabilitiesOf),
    limits: [...Sections.limitsOf(limitFields, report), ...Sections.spendingLimitsOf(fieldsOf(body).fields, report)],
  };
  if (!rules.filesystem && !rules.network && !rules.capabilities) {
    report("warning", 1, "There is no `## Filesystem`, `## Network` or `## Capabilities` section.");
  }

  return {
    ...header,
    sections: sections.map((each) => ({ title: each.title, line: each.line, standing: standingOf(each, report) })),
    unseenLimits: limitFields.map(({ key }) => key).filter((key) => Sections.UNSEEN_LIMITS.includes(plainName(key))),
    rules,
    findings: findings.toSorted((first, second) => first.line - second.line),
  };
};

export type ParsedWard = ReturnType<typeof parseWard>;
