// Programs that only start another: `npx`, `uv run`, `cross-env`, `sh -c`.
import { isOneOf, parseArguments } from "../shell/flags.ts";
import { startedBy, type Step, stepsIn } from "./steps.ts";

export const programOf = ({ words }: Pick<Step, "words">): string =>
  (words[0] ?? "").replace(/^.*[\\/]/, "").replace(/(?<=.)(?:\.(?:exe|cmd|bat)|@[\w.^~]+)$/i, "");

/** Each with those of its flags that take a value. */
const WRAPPERS: ReadonlyArray<readonly [start: RegExp, valued: string]> = [
  [/^(?:npx|bunx|pnpx|(?:npm|pnpm|yarn) (?:exec|dlx)|bun x)(?= )/, "-p --package"],
  [
    /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye|pipx) run|uvx|uv tool run)(?= )/,
    "--with --extra --group --only-group --python -p --project --directory --package --from --env-file --with-requirements --resolution",
  ],
  [/^(?:(?:bundle|composer) exec|mise (?:exec|x) --|go tool)(?= )/, ""],
  [/^(?:env|cross-env|exec|command|time|nice|xvfb-run|dotenv)(?= )/, "-u -n -e"],
  [/^timeout \d\S*(?= )/, ""],
  [
    /^(?:c8|nyc)(?= (?!report|check-coverage))/,
    "-r --reporter -x --exclude -n --include -o --lines --branches --functions --statements",
  ],
  [/^coverage run(?= )/, "--source --rcfile --omit --include --data-file"],
  [/^(?:python[\d.]*|py)(?: -[A-Za-ln-z]+| -[WX] \S+)* -m(?= )/, ""],
  [/^(?:node|php)(?: -\S+)*(?= \S*(?:node_modules|vendor)\/)/, ""],
];

/** With one of these, a coverage tool is a check of its own. */
export const COVERAGE_THRESHOLDS = "--check-coverage --100 --lines --branches --functions --statements --fail-under";

const SHELLS = "sh bash dash zsh";
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** The steps that a step comes down to. */
export const unwrapped = (step: Step): Array<Step> => {
  const program = programOf(step);
  const [, name, value = ""] = ASSIGNMENT.exec(step.words[0] ?? "") ?? [];
  if (name) return unwrapped({ ...step, words: step.words.slice(1), variables: { ...step.variables, [name]: value } });
  if (step.words.length === 0) return [];

  const scriptAt = isOneOf(program, SHELLS) ? step.words.findIndex((word) => /^-[a-z]*c$/.test(word)) + 1 : 0;
  if (scriptAt > 0) {
    return startedBy(step, stepsIn(step.words[scriptAt] ?? "", step.words.slice(1, scriptAt))).flatMap(unwrapped);
  }
  if (program === "concurrently") {
    const { operands } = parseArguments(step.words.slice(1), {
      valued: "-n --names -c --prefix-colors -s --success -p",
    });
    const commands = operands.map((command) => command.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
    return startedBy(
      step,
      commands.flatMap((command) => stepsIn(command)),
    ).flatMap(unwrapped);
  }

  const text = [program, ...step.words.slice(1)].join(" ");
  for (const [start, valued] of WRAPPERS) {
    const length = start.exec(text)?.[0].split(" ").length;
    if (length === undefined) continue;
    const { flags, operands } = parseArguments(step.words.slice(length), { valued, ordered: true });
    if (operands.length === 0) return [step];
    const thresholds = flags
      .filter((flag) => isOneOf(flag.name, COVERAGE_THRESHOLDS))
      .map((flag) => `${flag.name}=${flag.value ?? "on"}`);
    const ownCheck = thresholds.length > 0 ? [{ ...step, words: [program, ...thresholds] }] : [];
    return [...ownCheck, ...unwrapped({ ...step, words: operands })];
  }
  return [step];
};
