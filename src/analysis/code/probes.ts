// The places in a changed file that a test should reach.
import { ancestorsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { intentOf, isBeyondTests } from "./intent.ts";
import type { Matching } from "./matching.ts";
import { newArmsOf } from "./new-arms.ts";
import { type Outline, outlineWithTests } from "./outline.ts";
import { groupedBy } from "./pairing.ts";
import { hasSameTokens, homeOf, isInFunction, isNamedFunction, onlyDefines, type Piece, placedIn } from "./pieces.ts";
import { siblingBefore, type Site } from "./sites.ts";

export interface Probe {
  /** The entry of a new named function or of a new branch; a changed statement in a function, or one that runs on loading. */
  readonly kind: "function" | "branch" | "statement" | "load";
  readonly line: number;
  /** The function that it is, or is in. */
  readonly name?: string;
  /** The statement ends the process. */
  readonly exits?: boolean;
  /** A new function that only holds the place of one. */
  readonly isStub?: boolean;
  readonly site: Site;
}

/** What follows a part that the grammar could not read may be the middle of a statement. */
const isMisread = (node: SyntaxNode) =>
  [node, siblingBefore(node), ...ancestorsOf(node)].some((near) => near?.type === "ERROR");

/** Where a marker runs when a statement does, or when any other piece is entered. */
const siteOf = (piece: Piece, outline: Outline): Site | undefined => {
  const { language, tree } = outline;
  if (piece.role === "file" || (tree.hasError && isMisread(piece.node))) return undefined;
  if (piece.role === "statement") return language.siteAt(piece.node);
  for (const child of piece.children) {
    const site = child.role === "statement" ? language.siteAt(child.node) : undefined;
    if (site) return site;
  }
  return piece.body && !language.isBlock(piece.body) ? undefined : language.siteInEmpty(piece.body ?? piece.node);
};

const probeAt = (piece: Piece, kind: Probe["kind"], outline: Outline): Probe | undefined => {
  const site = siteOf(piece, outline);
  const { name } = homeOf(piece);
  const exits =
    piece.role === "statement" && piece.children.length === 0 && outline.language.exit.test(piece.node.text);
  // In Python a block starts on the line after its condition.
  const { line } = piece.arm?.test && piece.node.type === "block" ? piece.arm.test : piece.node;
  return site && { kind, line, ...(name !== undefined && { name }), ...(exits && { exits }), site };
};

/** Where a piece can take no marker, the nearest one around it does, within its function. */
const nearestProbe = (piece: Piece, outline: Outline): Probe | undefined => {
  for (let next: Piece | undefined = piece; next !== undefined; next = next.parent) {
    const probe = probeAt(next, isInFunction(next) ? "statement" : "load", outline);
    if (probe || isNamedFunction(next)) return probe;
  }
  return undefined;
};

/** For each statement that a block lost, the one that now stands nearest to its place, or else the block. */
const besideDeletions = (earlier: Piece, later: Piece, { laterOf, earlierOf }: Matching): Array<Piece> => {
  const now = placedIn(later).filter(({ role }) => role === "statement");
  const places = new Map(now.map((piece, index) => [piece, index]));
  const found = new Set<Piece>();
  let place = 0;
  for (const old of placedIn(earlier).filter(({ role }) => role === "statement")) {
    const kept = laterOf.get(old);
    if (kept) place = (places.get(kept) ?? place) + 1;
    else found.add(now[place] ?? now.at(-1) ?? later);
  }
  // New code in the place of old has its own probe.
  return [...found].filter((piece) => earlierOf.has(piece));
};

/** The pieces that are new or edited, or that stand where something was deleted. */
export const changedPieces = (now: Outline, matching: Matching): Array<Piece> =>
  now.pieces.flatMap((piece) => {
    if (onlyDefines(piece) || piece.role === "file") return [];
    const earlier = matching.earlierOf.get(piece);
    if (earlier === undefined) {
      const isEntered = piece.role === "statement" || piece.role === "arm" || isNamedFunction(piece);
      return isEntered ? [piece] : [];
    }
    const isEdited = !hasSameTokens(earlier, piece) || matching.reordered.has(piece);
    const hasLost = earlier.content !== piece.content && isInFunction(piece);
    return [...(isEdited ? [piece] : []), ...(hasLost ? besideDeletions(earlier, piece, matching) : [])];
  });

export const probesOf = (
  changed: ReadonlyArray<Piece>,
  then: Outline | undefined,
  now: Outline,
  matching: Matching,
): Array<Probe> => {
  const intents = new Map(
    [...new Set(changed.map(homeOf))].filter(isNamedFunction).map((home) => [home as Piece, intentOf(home, now)]),
  );
  const newArms = newArmsOf(then, now, matching);
  const probeOf = (piece: Piece): Probe | undefined => {
    const home = homeOf(piece);
    const intent = intents.get(home);
    // A function that was emptied has changed what it does.
    const earlierHome = matching.earlierOf.get(home);
    const hadBehaviour =
      earlierHome && earlierHome.children.some(({ shape }, at) => shape !== home.children[at]?.shape);
    if (intent === "no behaviour" && !hadBehaviour) return undefined;
    if (matching.earlierOf.has(piece) || piece.role === "statement" || isBeyondTests(piece, now)) {
      return nearestProbe(piece, now);
    }
    if (piece.role === "function") {
      const probe = probeAt(piece, "function", now);
      return probe && intent === "placeholder" ? { ...probe, isStub: true } : probe;
    }
    // The statements in an arm that is only written differently have their own probes.
    if (!newArms.has(piece)) return undefined;
    return probeAt(piece, "branch", now) ?? nearestProbe(piece, now);
  };
  const probes = changed.flatMap((piece) => probeOf(piece) ?? []);
  const alike = groupedBy(probes, ({ kind, line, site }) => `${kind} ${line} ${site.start} ${site.closing}`);
  return [...alike.values()].flatMap((same) => same.find(({ exits }) => exits) ?? same.slice(0, 1));
};

export const unmarkableIn = (now: Outline, { earlierOf }: Matching) =>
  now.functions
    .filter((piece) => !earlierOf.has(piece) && !now.tree.hasError && siteOf(piece, now) === undefined)
    .filter((piece) => piece.children.length > 0 && !isBeyondTests(piece, now))
    .map(({ name, node }) => ({ name, line: node.line }));

const OPENS_TEST = /^(?:it|test|describe|specify|t\.(?:Run|test))\b[.( ]/;

/** A probe before the statement at each line: the first that starts there, else the innermost that holds the line. */
export const probesAtLines = (tree: SyntaxTree, lines: ReadonlyArray<number>): Array<Probe> => {
  const outline = outlineWithTests(tree);
  const statements = outline.pieces.filter(({ role }) => role === "statement");
  const starting = groupedBy(statements, ({ node }) => node.line);
  const holds = ({ node }: Piece, line: number) => node.line < line && line < node.line + node.text.split("\n").length;
  return lines.flatMap((line) => {
    const here = starting.get(line) ?? [];
    // In `test("a", () => expect(a).toBe(1))`, the statement that matters is the one inside the test.
    const inside = here.find(
      (piece) => isInFunction(piece) && !OPENS_TEST.test(piece.node.text) && !onlyDefines(piece),
    );
    const statement = inside ?? here[0] ?? statements.findLast((piece) => holds(piece, line));
    const probe = statement && nearestProbe(statement, outline);
    return probe ? [{ ...probe, line }] : [];
  });
};
