// Tells, by name alone, the commands that rewrite source files as a matter of course.
import type { Segment } from "../../domain/classification.ts";

const FORMATTERS = "\\w*fmt|format|\\w*lint|prettier|biome|black|isort|ruff|gofumpt|goimports|rubocop|pre-commit";
/** The tool itself, or a task that is named after its job: `golangci-lint run`, `make fmt`, `npm run lint:fix`. */
const FORMATS = new RegExp(`(?:^|[\\s/:])(?:\\w+-)?(?:${FORMATTERS})(?:$|[\\s:@])`);
const DELIVERS = /(?:^|\s)(?:git|gh)\s/;
const COMMITS = /(?:^|\s)git\s(?:\S+\s+){0,6}?commit(?:$|\s)/;

const runsCode = ({ level }: Segment): boolean => level === "mutation" || level === "unknown";

export const runsFormatter = (segment: Segment): boolean =>
  runsCode(segment) && !DELIVERS.test(segment.text) && FORMATS.test(segment.text);

export const runsCommitHooks = (segment: Segment): boolean =>
  runsCode(segment) && COMMITS.test(segment.text) && !segment.text.includes("--no-verify");
