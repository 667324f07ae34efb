import { derivedFrom, UNKNOWN } from "./holes.ts";

/** A variable that is set once `shift` or `set --` has changed what `$1` means. */
export const SHIFTED = "shifted parameters";

interface FolderStack {
  readonly cwd: string;
  readonly below: FolderStack | undefined;
}

/** What a shell remembers between commands. A child sees its parent's variables without copying them. */
export class Scope {
  readonly #parent: Scope | undefined;
  #variables: Map<string, string> | undefined;
  cwd: string;
  /** Where the shell still is if a `cd` failed and nothing checked. */
  cwdIfFailed: string | undefined;
  /** The folders that `pushd` has left. */
  pushed: FolderStack | undefined;
  /** `$0`, `$1` and so on, where the text gives them. */
  parameters: ReadonlyArray<string> | undefined;

  constructor(cwd: string, parent?: Scope) {
    this.cwd = cwd;
    this.#parent = parent;
    this.cwdIfFailed = parent?.cwdIfFailed;
    this.pushed = parent?.pushed;
    this.parameters = parent?.parameters;
  }

  get(name: string): string | undefined {
    return this.#variables?.get(name) ?? this.#parent?.get(name);
  }

  set(name: string, value: string): void {
    (this.#variables ??= new Map()).set(name, value);
  }

  child(): Scope {
    return new Scope(this.cwd, this);
  }

  isWithin(other: Scope): boolean {
    return this === other || (this.#parent?.isWithin(other) ?? false);
  }

  /** Takes over from a child that has probably run, as after `&&`. Only a variable that had another value is lost. */
  adopt(likely: Scope): void {
    this.cwd = likely.cwd;
    this.pushed = likely.pushed;
    for (const [name, value] of likely.#variables ?? []) {
      const before = this.get(name) ?? value;
      this.set(name, before === value ? value : derivedFrom(value + before));
    }
  }

  /** Takes over from a child that may or may not have run: whatever it changed is no longer known. */
  merge(branch: Scope): void {
    if (branch.cwd !== this.cwd) this.cwd = UNKNOWN;
    for (const [name, value] of branch.#variables ?? []) {
      const before = this.get(name) ?? "";
      if (value !== before) this.set(name, derivedFrom(value + before));
    }
  }
}
