import { parse } from "jsonc-parser";
import { posix } from "node:path";
import { scriptsIn } from "../analysis/weakening/scripts.ts";
import { type Argv, type Check, forFiles, suggestion, takingFiles, testCheck } from "./check.ts";
import type { Folder } from "./folder.ts";
import { neverEnds, wholeScript } from "./script-text.ts";
import { fieldAt, tomlIn } from "../analysis/manifests.ts";

type Detector = (folder: Folder) => Array<Check>;

/** Gives the checks only in a folder that has one of the `markers`. */
const markedBy =
  (markers: Array<string>, checks: (marker: string, folder: Folder) => Array<Check>): Detector =>
  (folder) => {
    const marker = folder.find(...markers);
    return marker === undefined ? [] : checks(marker, folder);
  };

const wrapperOr = (folder: Folder, wrapper: string, program: string) =>
  folder.find(wrapper) ? `./${wrapper}` : program;
const classNames = (files: ReadonlyArray<string>) => files.map((file) => posix.parse(file).name);

/** `./...` stops at the edge of a module, so each module of a `go.work` is named. */
const goPackages = (folder: Folder): Array<string> => {
  const work = folder.text("go.work").replace(/\/\/.*/g, "");
  const uses = [...work.matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.+))/gm)];
  const modules = uses.flatMap(([, block, single]) => (block ?? single)?.match(/[^\s"]+/g) ?? []);
  const inside = modules.map((path) => posix.join(path, "...")).filter((path) => !/^(?:\.\.)?\//.test(path));
  return inside.length > 0 ? inside.map((path) => `./${path}`) : ["./..."];
};

const go = markedBy(["go.work", "go.mod"], (marker, folder) => {
  const packages = goPackages(folder);
  const foldersOf = (files: ReadonlyArray<string>) => new Set(files.map((file) => `./${posix.dirname(file)}`));
  return [
    testCheck("go-test", ["go", "test", ...packages], marker, (files) => ["go", "test", ...foldersOf(files)]),
    suggestion("go-vet", "lint", ["go", "vet", ...packages], marker),
  ];
});

const cargo = markedBy(["Cargo.toml"], (marker, folder) => {
  const members = fieldAt(tomlIn(folder.text(marker)), "workspace") ? ["--workspace"] : [];
  return [
    testCheck("cargo-test", ["cargo", "test", ...members], marker),
    suggestion("clippy", "lint", ["cargo", "clippy", ...members], marker),
  ];
});

const maven = markedBy(["pom.xml"], (marker, folder) => {
  const command: Argv = [wrapperOr(folder, "mvnw", "mvn"), "-B", "test"];
  return [testCheck("maven", command, marker, (files) => [...command, `-Dtest=${classNames(files).join(",")}`])];
});

const GRADLE_FILES = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

const gradle = markedBy(GRADLE_FILES, (marker, folder) => {
  const command: Argv = [wrapperOr(folder, "gradlew", "gradle"), "test"];
  const filters = (files: ReadonlyArray<string>) => classNames(files).flatMap((name) => ["--tests", name]);
  return [testCheck("gradle", command, marker, (files) => [...command, ...filters(files)])];
});

const ruby: Detector = (folder) => {
  const bundled = (...command: Argv): Argv => (folder.find("Gemfile") ? ["bundle", "exec", ...command] : command);
  const checks: Array<Check> = [];
  const rspec =
    folder.find(".rspec", "spec/spec_helper.rb") ?? (/["']rspec/.test(folder.text("Gemfile")) ? "Gemfile" : undefined);
  if (rspec !== undefined) checks.push(takingFiles("rspec", bundled("rspec"), rspec));
  if (folder.find("test") && /TestTask|load_tasks/.test(folder.text("Rakefile"))) {
    checks.push(testCheck("rake-test", bundled("rake", "test"), "Rakefile"));
  }
  if (folder.find(".rubocop.yml")) checks.push(suggestion("rubocop", "lint", bundled("rubocop"), ".rubocop.yml"));
  return checks;
};

/** The `test` script of a manifest, in place of the bare runner that would miss its flags and other steps. */
const orDeclared = (guess: Array<Check>, provenance: string, scripts: unknown, command: Argv): Array<Check> => {
  const script = wholeScript(scriptsIn({ scripts }), "test");
  if (script === "" || neverEnds(script)) return guess;
  return [{ ...testCheck(`${command[0]}-test`, command, `${provenance} script "test"`, guess[0]?.only), script }];
};

const phpunit = markedBy(["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"], (marker, folder) => {
  const program = folder.text("composer.json").includes('"pestphp/pest"') ? "vendor/bin/pest" : "vendor/bin/phpunit";
  return [takingFiles("phpunit", [program], marker)];
});

const php: Detector = (folder) =>
  orDeclared(phpunit(folder), "composer.json", parse(folder.text("composer.json"))?.scripts, ["composer", "test"]);

const phpstan = markedBy(["phpstan.neon", "phpstan.neon.dist"], (marker) => [
  suggestion("phpstan", "typecheck", ["vendor/bin/phpstan", "analyse"], marker),
]);

const deno = markedBy(["deno.json", "deno.jsonc"], (marker, folder) => {
  const guesses = folder.find("package.json") ? [] : [takingFiles("deno-test", ["deno", "test"], marker)];
  return orDeclared(guesses, marker, parse(folder.text(marker))?.tasks, ["deno", "task", "test"]);
});

export const toolchainChecks: Detector = (folder) => [
  ...forFiles(/\.go$/, go(folder)),
  ...forFiles(/\.rs$/, cargo(folder)),
  ...forFiles(/\.(?:java|kt)$/, [...maven(folder), ...gradle(folder)]),
  ...forFiles(/\.rb$/, ruby(folder)),
  ...forFiles(/\.php$/, [...php(folder), ...phpstan(folder)]),
  ...forFiles(/\.[jt]sx?$/, deno(folder)),
];
