const LONGEST_RANGE = 64;

/** The words that `{a,b}` or `{1..3}` stands for. Nothing for nested, quoted or long ones, which stay unknown. */
export function expandBraces(text: string): string[] | undefined {
  const inside = text.slice(1, -1);
  const range = /^(0|[1-9]\d{0,5})\.\.([1-9]\d{0,5})$/.exec(inside);
  if (range === null) return /^[^{}$`"'\\*?[]*$/.test(inside) && inside.includes(",") ? inside.split(",") : undefined;

  const first = Number(range[1]);
  const length = Number(range[2]) - first + 1;
  if (length < 1 || length > LONGEST_RANGE) return undefined;
  return Array.from({ length }, (_, offset) => String(first + offset));
}
