import { type Findings, loses } from "../findings.ts";

const QUOTED_OR_COMMENT = /'[^']*'?|"[^"]*"?|--.*|\/\*[^]*?(?:\*\/|$)/g;

const HARMS: ReadonlyArray<readonly [RegExp, string]> = [
  [
    /^drop\s+(table|database|schema|keyspace|owned|user|role|tablespace|materialized)\b/,
    "it drops tables or databases",
  ],
  [/^truncate\s/, "it empties a table"],
  [/^delete\s+(\w+\s+)?from\b|^with\b.*\bdelete\s+from\b/s, "it deletes rows"],
  [/^alter\s+table\b.*\bdrop\s+(?!constraint|index|default|not\b|foreign|key|check)/s, "it drops a column"],
  [/^update\s(?!.*\bwhere\b)/s, "it overwrites every row of a table"],
];

/** Judges each statement by how it starts, so that `SELECT 'DROP TABLE'` and `EXPLAIN DELETE` are harmless. */
export function statementLosses(sql: string): Findings {
  const statements = sql.replace(QUOTED_OR_COMMENT, (token) => (/^['"]/.test(token) ? "x" : " ")).toLowerCase();
  const reasons = statements.split(/;|^[\\.].*$/m).flatMap((statement) => {
    const text = statement.trim();
    return HARMS.find(([pattern]) => pattern.test(text))?.[1] ?? [];
  });
  return [...new Set(reasons)].map(loses);
}
