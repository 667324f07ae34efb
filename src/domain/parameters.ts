// The flags and arguments that the table of commands is made of. They are plain data, since hooks read it too.

interface ValueType<Value> {
  /** As `--help` shows it. */
  readonly name: string;
  /** As a usage error words it. */
  readonly expected: string;
  readonly choices?: ReadonlyArray<string>;
  /** Gives `undefined` for text that is not of this type. */
  readonly parse: (text: string) => Value | undefined;
}

const TEXT: ValueType<string> = { name: "string", expected: "text", parse: (text) => text };

const [TRUE_WORDS, FALSE_WORDS] = [/^(?:true|yes|on|1|y)$/, /^(?:false|no|off|0|n)$/];

export const BOOLEAN: ValueType<boolean> = {
  name: "",
  expected: "true or false",
  parse: (text) => (TRUE_WORDS.test(text) || FALSE_WORDS.test(text) ? TRUE_WORDS.test(text) : undefined),
};

export const isDecimal = (text: string): boolean => /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text);

const numbers = (name: string, expected: string, accepts: (value: number) => boolean): ValueType<number> => ({
  name,
  expected,
  parse: (text) => (isDecimal(text) && accepts(Number(text)) ? Number(text) : undefined),
});

export const NUMBER = numbers("number", "a number", Number.isFinite);
export const DAYS = numbers("number", "a number of days, 0 or more", (days) => Number.isFinite(days) && days >= 0);
export const COUNT = numbers("integer", "a whole number above 0", (count) => Number.isSafeInteger(count) && count > 0);
export const INDEX = numbers("integer", "a whole number, 0 or more", (at) => Number.isSafeInteger(at) && at >= 0);

export const oneOf = <const Choice extends string>(choices: ReadonlyArray<Choice>): ValueType<Choice> => ({
  name: "choice",
  expected: `one of ${choices.join(", ")}`,
  choices,
  parse: (text) => choices.find((choice) => choice === text),
});

/** A flag or an argument, which gives its command a `Value`. */
export interface Parameter<Value = unknown> {
  readonly help: string;
  readonly type: ValueType<unknown>;
  readonly occurs: "once" | "at most once" | "any number";
  /** The value when it is left out. */
  readonly fallback?: Value;
  /** A letter that stands for the flag. */
  readonly short?: string;
  /** What the hooks must know of it: its value is a command that will run or a file that will be written, or it runs checks. */
  readonly role?: "command" | "outputFile" | "runsChecks";
}

const parameter = <Value>(
  help: string,
  type: ValueType<unknown> = TEXT,
  occurs: Parameter["occurs"] = "at most once",
  fallback?: Value,
): Parameter<Value> => ({ help, type, occurs, ...(fallback !== undefined && { fallback }) });

export const required = <Value = string>(help: string, type?: ValueType<Value>) =>
  parameter<NoInfer<Value>>(help, type, "once");

export const optional = <Value = string>(help: string, type?: ValueType<Value>) =>
  parameter<NoInfer<Value> | undefined>(help, type);

export const withDefault = <Value = string>(fallback: NoInfer<Value>, help: string, type?: ValueType<Value>) =>
  parameter<NoInfer<Value>>(`${help} (default: ${fallback})`, type, "at most once", fallback);

export const repeated = <Value = string>(help: string, type?: ValueType<Value>) =>
  parameter<ReadonlyArray<NoInfer<Value>>>(help, type, "any number");

/** A flag that needs no value. `--no-name`, `--name=false` and `--name false` turn it off. */
export const toggle = (help: string) => parameter(help, BOOLEAN, "at most once", false);

/** What a command is given for these parameters: `--dry-run` becomes `dryRun`. */
export type ValuesOf<Parameters> = {
  readonly [Name in keyof Parameters & string as CamelCase<Name>]: Parameters[Name] extends Parameter
    ? Required<Parameters[Name]>["fallback"]
    : never;
};

type CamelCase<Name extends string> = Name extends `${infer First}-${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Name;

export const camelCase = <Name extends string>(name: Name) =>
  name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()) as CamelCase<Name>;
