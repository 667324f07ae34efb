// What the comparison and the markers need to know of one language.
import type { SyntaxNode, SyntaxTree, TextEdit } from "../syntax/tree.ts";
import type { Site } from "./sites.ts";

export interface FunctionParts {
  /** Absent for a callback. */
  readonly name: string | undefined;
  /** The type that it belongs to, where no declaration around it gives that name. */
  readonly owner?: string | undefined;
  /** A block or an expression. */
  readonly body: SyntaxNode | undefined;
}

/** One way through an `if`, a `switch`, a `try` or a conditional expression. */
export interface Arm {
  readonly body: SyntaxNode | undefined;
  /** What chooses it. */
  readonly test?: SyntaxNode | undefined;
  /** An `else` or a `default`. */
  readonly isDefault?: boolean;
}

export interface Import {
  /** The name that it brings into the file. */
  readonly binding?: string | undefined;
  /** The same, however the import is laid out or grouped. */
  readonly key: string;
}

export interface Marking {
  /** The code that notes one id. */
  readonly markerOf: (id: number) => string;
  /** What that code needs elsewhere in the file. */
  readonly support: ReadonlyArray<TextEdit>;
}

export interface Language {
  /** Comments, types and whatever else has no effect on what runs. */
  readonly isNoise: (node: SyntaxNode) => boolean;
  /** Test code inside a source file. */
  readonly isInlineTest?: (node: SyntaxNode) => boolean;
  /** For parentheses or a cast, what is inside. */
  readonly standsFor: (node: SyntaxNode) => SyntaxNode | undefined;
  /** For a literal that can be written in several ways, one of them. */
  readonly spellingOf?: (node: SyntaxNode) => string | undefined;
  /** Types of node that mean the same as another. */
  readonly synonyms?: ReadonlyMap<string, string>;
  /** The type of node that stands before a declaration and belongs to it. */
  readonly decorator?: string;

  readonly isBlock: (node: SyntaxNode) => boolean;
  /** Types of block that add nothing when they stand directly in another. */
  readonly groups?: ReadonlySet<string>;
  /** True for the members of a class, too. */
  readonly isStatement: (node: SyntaxNode) => boolean;
  readonly functionAt: (node: SyntaxNode) => FunctionParts | undefined;
  readonly armAt: (node: SyntaxNode) => Arm | undefined;
  /** The classes, constants and types that a statement declares. */
  readonly namesIn: (statement: SyntaxNode) => Array<string>;
  readonly importsIn: (statement: SyntaxNode) => Array<Import> | undefined;
  /** Whether an import counts that only types use, or nothing. It does by default. */
  readonly keepsIdleImport?: (tree: SyntaxTree, isUsedInTypes: boolean) => boolean;
  /** Matches a statement that only lists what the file exports. */
  readonly exportList?: RegExp;

  /** Matches a call that ends the process. */
  readonly exit: RegExp;
  /** Matches a condition or a decorator that tests cannot choose to meet, such as the platform. */
  readonly beyondTests?: RegExp;
  /** Whether the whole file is built only on some platforms. */
  readonly isConditional?: (tree: SyntaxTree) => boolean;

  /** Where a marker runs when this statement does, or this expression that is the body of a function or an arm. */
  readonly siteAt: (node: SyntaxNode) => Site | undefined;
  /** Where a marker goes in a block that has no statement to take it, or in a function or an arm that has no block. */
  readonly siteInEmpty: (block: SyntaxNode) => Site | undefined;
  readonly marking: (tree: SyntaxTree, ids: ReadonlyArray<number>, sink: string) => Marking;

  /** Makes a function return at once. Its body stays behind that, so that all that it uses is still used. */
  readonly returningAtOnce: (definition: SyntaxNode, body: SyntaxNode, tree: SyntaxTree) => Array<TextEdit>;
  /** In a language that is compiled, a body that does what `earlier` did. Without this, the whole function is put back. */
  readonly restoredBody?: (earlier: SyntaxNode, body: SyntaxNode) => string | undefined;
}
