import { largestFirst, sum } from "../../lists";

/** How finely a percent may be divided. The coarsest that will do gives the tidiest numbers. */
const scales = [1, 10, 100, 1000];

const isWhole = (x: number): boolean => Math.abs(x - Math.round(x)) < 1e-6;

/** Divides some percent by proportions, of which at least one is over 0. The parts add up to it exactly. */
export function divide(total: number, proportions: number[]): number[] {
  const all = sum(proportions, (x) => x);
  const exact = proportions.map((x) => (total * x) / all);
  const losesNothing = (scale: number): boolean => exact.every((x) => x === 0 || x * scale >= 1);
  const holdsAll = (scale: number): boolean => [total, ...proportions].every((x) => isWhole(x * scale));
  const scale = scales.find((scale) => holdsAll(scale) && losesNothing(scale)) ?? 1000;

  // What rounding down leaves over goes to those that it took most from.
  const parts = exact.map((x) => ({ units: Math.floor(x * scale), lost: (x * scale) % 1 }));
  const left = Math.round(total * scale) - sum(parts, ({ units }) => units);
  for (const part of largestFirst(parts, ({ lost }) => lost).slice(0, left)) part.units++;
  return parts.map(({ units }) => units / scale);
}
