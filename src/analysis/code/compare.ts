// What changed in the code of one source file.
import type { SyntaxTree } from "../syntax/tree.ts";
import type { MovedNumber } from "../tests/adaptation.ts";
import { type Matching, matchingOf } from "./matching.ts";
import { type Outline, outlineOf } from "./outline.ts";
import {
  hasSameTokens,
  homeOf,
  isInFunction,
  onlyDefines,
  outwardFrom,
  type Piece,
  qualifiedNameOf,
} from "./pieces.ts";
import { changedPieces, type Probe, probesOf, unmarkableIn } from "./probes.ts";
import { demandingNamesIn, movedNumbersIn } from "./signatures.ts";

export interface CodeChange {
  /** False when only comments, docstrings, layout, quotes, types, the order of imports or inline tests differ. */
  readonly changesCode: boolean;
  /** All that existed is untouched: there are only new declarations, imports and exports. */
  readonly onlyAdds: boolean;
  /** The places in the later version that a test should reach. */
  readonly probes: Array<Probe>;
  /** The functions, methods, classes, constants and types that the earlier version lacks. */
  readonly newNames: Array<string>;
  /** Those that the later version lacks. */
  readonly lostNames: Array<string>;
  /** The functions that need more arguments than they did. A constructor goes by its class. */
  readonly demandingNames: Array<string>;
  readonly movedNumbers: Array<MovedNumber>;
  /** New functions that can take no marker, as Rust's `const fn`. */
  readonly unmarkable: Array<{ readonly name: string; readonly line: number }>;
  /** The named functions and declarations that hold a change. */
  readonly changedNames: Array<string>;
}

const NO_CHANGE: CodeChange = {
  changesCode: false,
  onlyAdds: true,
  probes: [],
  newNames: [],
  lostNames: [],
  demandingNames: [],
  movedNumbers: [],
  unmarkable: [],
  changedNames: [],
};

const importsMissingFrom = (other: Outline | undefined, outline: Outline | undefined) => {
  const known = new Set(other?.imports.map(({ key }) => key));
  return outline?.imports.filter(({ key }) => !known.has(key)) ?? [];
};

const contentOf = (outline: Outline | undefined) =>
  outline && outline.file.children.length + outline.file.tokens.length > 0 ? outline.file.content : "";

const namesOf = (piece: Piece): ReadonlyArray<string> => {
  if (piece.name !== undefined) return [piece.name];
  return piece.declares?.length && !onlyDefines(piece) && !isInFunction(piece) ? piece.declares : [];
};

/** Each name that a piece declares, first with its scope and then without. */
const scopedNamesOf = (piece: Piece) =>
  namesOf(piece).map((name) => {
    const scoped = piece.name || !piece.parent ? qualifiedNameOf(piece) : `${name} in ${qualifiedNameOf(piece.parent)}`;
    return [scoped, name] as const;
  });

const declaredIn = (outline: Outline | undefined) => new Map(outline?.pieces.flatMap(scopedNamesOf));

const keepsTokensOf = (earlier: Piece, later: Piece | undefined) => {
  const tokens = new Set(later?.tokens);
  return earlier.tokens.every((token) => tokens.has(token));
};

const entriesOf = ({ node }: Piece) =>
  node.text
    .replace(/[\s"';]/g, "")
    .split(/[,()[\]{}]/)
    .filter(Boolean);

const keepsEntriesOf = (earlier: Piece, later: Piece) => {
  const entries = new Set(entriesOf(later));
  return entriesOf(earlier).every((entry) => entries.has(entry));
};

const onlyAddsTo = (then: Outline, now: Outline, { earlierOf, laterOf, reordered }: Matching): boolean => {
  const isExportList = ({ role, node }: Piece) =>
    role === "statement" && now.language.exportList?.test(node.text) === true;
  const isUntouched = (piece: Piece): boolean => {
    const [defined] = piece.children;
    if (defined && onlyDefines(piece)) return keepsTokensOf(piece, laterOf.get(defined)?.parent);
    const later = laterOf.get(piece);
    if (later === undefined || reordered.has(later)) return false;
    if (piece.name !== undefined)
      return piece.content === later.content && qualifiedNameOf(piece) === qualifiedNameOf(later);
    return isExportList(piece) ? keepsEntriesOf(piece, later) : hasSameTokens(piece, later);
  };
  const taken = declaredIn(then);
  const isAddition = (piece: Piece): boolean => {
    if (onlyDefines(piece)) return piece.children.every((defined) => earlierOf.has(defined) || isAddition(defined));
    // A second declaration of a name takes the place of the first.
    const names = scopedNamesOf(piece);
    const isNew = piece.node.type === "impl_item" || names.every(([scoped]) => !taken.has(scoped));
    return isExportList(piece) || (names.length > 0 && isNew);
  };
  const added = now.pieces.filter((piece) => !earlierOf.has(piece) && piece.parent && earlierOf.has(piece.parent));
  return then.pieces.every(isUntouched) && added.every(isAddition) && importsMissingFrom(now, then).length === 0;
};

const importProbes = (then: Outline | undefined, now: Outline): Array<Probe> =>
  [...new Set(importsMissingFrom(then, now).map(({ node }) => node))].flatMap((node) => {
    const site = now.language.siteAt(node);
    return site ? [{ kind: "load", line: node.line, site }] : [];
  });

/**
 * `othersBefore` holds the earlier trees of the change's other files, so that code which moved here is not new.
 * `othersAfter` holds their later trees, so that code which is still there, and was only copied, is.
 */
export const compareCode = (
  before: SyntaxTree | undefined,
  after: SyntaxTree | undefined,
  othersBefore: ReadonlyArray<SyntaxTree> = [],
  othersAfter: ReadonlyArray<SyntaxTree> = [],
): CodeChange => {
  const [then, now] = [before && outlineOf(before), after && outlineOf(after)];
  const importsDiffer = importsMissingFrom(then, now).length + importsMissingFrom(now, then).length > 0;
  if (!importsDiffer && contentOf(then) === contentOf(now)) return NO_CHANGE;
  const [namesThen, namesNow] = [declaredIn(then), declaredIn(now)];
  const lacking = (names: Map<string, string>, other: Map<string, string>) =>
    [...names].filter(([scoped]) => !other.has(scoped)).map(([, name]) => name);
  const lostNames = [...new Set(lacking(namesThen, namesNow))];
  if (now === undefined)
    return { ...NO_CHANGE, changesCode: true, onlyAdds: false, lostNames, changedNames: lostNames };

  const isOther = ({ path }: SyntaxTree) => path !== before?.path && path !== after?.path;
  const matching = matchingOf(then, now, { earlier: othersBefore.filter(isOther), later: othersAfter.filter(isOther) });
  const changed = changedPieces(now, matching);
  const newNames = lacking(namesNow, namesThen);
  const holders = new Set(changed.map((piece) => (homeOf(piece).parent ? homeOf(piece) : piece)));
  const changedNames = [...holders].flatMap((piece) => outwardFrom(piece).flatMap(namesOf));
  const probes = [...importProbes(then, now), ...probesOf(changed, then, now, matching)];
  return {
    changesCode: true,
    onlyAdds: then === undefined || onlyAddsTo(then, now, matching),
    probes: probes.sort((one, other) => one.line - other.line),
    newNames: [...new Set(newNames)],
    lostNames,
    demandingNames: demandingNamesIn(now, matching),
    movedNumbers: movedNumbersIn(now, matching),
    unmarkable: unmarkableIn(now, matching),
    changedNames: [...new Set([...changedNames, ...newNames, ...lostNames])],
  };
};
