// A check runs again and again, unasked, on the person's machine. These are the steps that must not.
import type { RecipeStep } from "../analysis/scripts/recipes.ts";
import { toolOf } from "../analysis/scripts/tools.ts";
import { programOf } from "../analysis/scripts/wrappers.ts";
import { hasWord, isOneOf } from "../analysis/shell/flags.ts";
import { neverEnds, rewritesFiles, updatesSnapshots } from "./script-text.ts";

const REACHES_OUT = [
  /^(?:npm|pnpm|yarn|bun|cargo|uv|poetry|hatch|flit|pdm|changeset|lerna|deno|jsr) (?:\S+ )?publish\b/,
  /^(?:twine upload|(?:gem|docker|podman|helm) (?:push|login)|git (?:push|commit|tag|stash|reset|clean|checkout))\b/,
  /^(?:goreleaser|semantic-release|gh|codecov|coveralls|goveralls|ssh|scp|kubectl|aws|gcloud|az|vercel|netlify)\b/,
  /^(?:terraform|tofu|pulumi|helm) (?:apply|up|upgrade|install|destroy)\b/,
  /^\S+ (?:\S+ )*(?:deploy|publish)(?: |$)|^(?:(?:ba)?sh |node |python3? )?\S*(?:deploy|publish|release)\.(?:sh|py|m?js)\b/,
];
const SHIPPING_NAME = /^(?:deploy|publish|release|upload)\b/i;

/** Into the machine, as opposed to the project's own folder or environment. */
const INSTALLS =
  /^(?:sudo|apt(?:-get)?|brew)\b|^(?:pip3?|pipx|go|cargo|gem|rustup \w+) install\b|^(?:npm|pnpm) .* (?:-g|--global)\b/;

const SECRET = /\$\{?\w*(?:TOKEN|SECRET|PASSWORD|API_KEY|ACCESS_KEY|CREDENTIALS)/i;
const FETCHES_SECRETS = /^(?:op|doppler|vault|sops|aws-vault|infisical) /;

const WATCHES = /^(?:entr|bacon|air|reflex|gow|pytest-watch(?:er)?|guard)\b|^\S+ watch\b| --looponfail\b/;
const ACCEPTS_SNAPSHOTS = / (?:--snapshot-update|-update|--accept|--bless)(?: |$)/;

/** These print what they would change, unless a flag tells them to write. */
const WRITES_ON_REQUEST = "prettier gofmt gofumpt goimports yapf biome:format";
const ONLY_COMPARES = /^(?:--check(?:-only)?|--diff|--dry-run|--list-different|check|-c)$/;

const formatsInPlace = (step: RecipeStep): boolean => {
  const { name, role, args } = toolOf(step);
  if (role !== "format") return false;
  return isOneOf(name, WRITES_ON_REQUEST) ? hasWord(args, "-w --write -i --in-place") : !hasWord(args, ONLY_COMPARES);
};

const isUnfit = (step: RecipeStep): boolean => {
  const program = programOf(step);
  if (isOneOf(program, "echo printf")) return false;
  const text = [program, ...step.words.slice(1)].join(" ");
  return (
    [...REACHES_OUT, INSTALLS, FETCHES_SECRETS, WATCHES, ACCEPTS_SNAPSHOTS].some((pattern) => pattern.test(text)) ||
    step.through.some((name) => SHIPPING_NAME.test(name)) ||
    [text, ...Object.values(step.variables)].some((each) => SECRET.test(each)) ||
    formatsInPlace(step) ||
    rewritesFiles(text) ||
    updatesSnapshots(text)
  );
};

export const scriptOf = (steps: ReadonlyArray<RecipeStep>): string =>
  steps.map(({ words, folder }) => (folder?.match(/[^./]/) ? ["cd", folder, ...words] : words).join(" ")).join(" && ");

/** Whether the steps neither publish, deploy, install, rewrite files, watch nor need a secret. */
export const isFit = (steps: ReadonlyArray<RecipeStep>): boolean => !steps.some(isUnfit) && !neverEnds(scriptOf(steps));
