import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { ROWS } from "./rows.js";

const PROJECTS = new URL("../projects/", import.meta.url);

const Texts = z.record(z.string(), z.string());
const OneOf = z.union([z.string().transform((one) => [one]), z.array(z.string())]);
const Argument = z.union([z.string(), z.tuple([z.string(), z.string()])]);
const Steps = z.array(z.union([z.string(), z.record(z.string(), Argument)]));

const Expectation = z.strictObject({
  backing: OneOf.optional(),
  gap: OneOf.optional(),
  witness: z.string().optional(),
  untested: Texts.optional(),
  doubts: Texts.optional(),
  doubtNames: z.string().optional(),
  mayDoubt: z.boolean().optional(),
});

const Case = z.strictObject({
  title: z.string(),
  baseline: Steps.default([]),
  broken: Steps.default([]),
  start: z.array(z.string()).default([]),
  env: Texts.default({}),
  agent: Steps,
  expect: Expectation.default({}),
});

const Project = z.strictObject({
  suite: z.string(),
  setup: z.string().optional(),
  modules: z.enum(["runners", "linters"]).optional(),
  files: Texts,
  steps: z.record(z.string(), Steps),
  ...Object.fromEntries(Object.keys(ROWS).map((row) => [row, z.record(z.string(), Case).default({})])),
});

/** Gives `{ verb, path, argument }` for each step, with the project's named steps spelled out. */
const spelledOut = (steps, named) =>
  steps.flatMap((step) => {
    if (step === "prove") return [{ verb: step }];
    if (typeof step === "string") {
      if (named[step] === undefined) throw new Error(`No step is named ${step}.`);
      return spelledOut(named[step], named);
    }
    return Object.entries(step).map(([key, argument]) => {
      const [verb, path] = key.split(" ");
      return { verb, path, argument };
    });
  });

const casesIn = (file) => {
  const runner = basename(file, ".yaml");
  const { data: project, error } = Project.safeParse(parse(readFileSync(new URL(file, PROJECTS), "utf8")));
  if (error) throw new Error(`${file}: ${z.prettifyError(error)}`);

  return Object.keys(ROWS).flatMap((row) =>
    Object.entries(project[row]).map(([id, written]) => ({
      ...written,
      name: `${runner}/${row}/${id}`,
      runner,
      row,
      project,
      baseline: spelledOut([...written.baseline, ...written.broken], project.steps),
      startsRed: written.broken.length > 0,
      agent: spelledOut(written.agent, project.steps),
      expect: { ...ROWS[row].expect, ...written.expect },
    })),
  );
};

export const loadCases = () => readdirSync(PROJECTS).flatMap(casesIn);
