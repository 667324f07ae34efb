import * as Xml from "effect/encoding/Xml";
import * as Result from "effect/Result";
import type { TestResult } from "../../domain/run.ts";

const hasChild = (element: Xml.Element, ...names: Array<string>) =>
  names.some((name) => Xml.children(element, name).length > 0);

/** Node's reporter gives every case the class "test", and only the suites around it tell namesakes apart. */
const caseName = ({ attributes }: Xml.Element, suites: ReadonlyArray<string>): string => {
  const { classname = "", name = "" } = attributes;
  const owners = classname === "" || classname === "test" ? suites : [classname];
  return [...new Set([...owners, name].map((part) => part.trim()))].filter((part) => part !== "").join(" > ");
};

const casesIn = (element: Xml.Element, suites: ReadonlyArray<string>): Array<TestResult> => {
  if (element.name === "testcase") {
    const name = caseName(element, suites);
    if (hasChild(element, "skipped")) return [{ name, outcome: "skipped" }];
    return [{ name, outcome: hasChild(element, "failure", "error") ? "failed" : "passed" }];
  }
  const path = element.name === "testsuite" ? [...suites, element.attributes.name ?? ""] : suites;
  const cases = element.children.flatMap((child) => (typeof child === "string" ? [] : casesIn(child, path)));
  // A suite that could not load or set up has a failure of its own, outside any case.
  return hasChild(element, "failure", "error") ? [...cases, { name: path.join(" > "), outcome: "failed" }] : cases;
};

/** Reads a JUnit XML report. `undefined` means that it is not one. */
export const junitCases = (xml: string): Array<TestResult> | undefined => {
  // Runners copy colour codes from failure messages into the report, and XML forbids them.
  const text = xml.replace(/(?![\t\n\r])\p{Cc}|&#(?:x1[bB]|27);/gu, "").trim();
  const root = Result.getOrUndefined(
    Xml.parse(text, { maxTokenSize: text.length + 1, maxElementSize: 64 * text.length + 1 }),
  );
  if (root === undefined || !/^testsuites?$/.test(root.name)) return undefined;
  return casesIn(root, []);
};
