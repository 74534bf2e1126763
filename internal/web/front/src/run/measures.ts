import { search, sum } from "../lists";
import type { Period } from "../period";
import type { Measured, Run } from "./run";

/** The counted applications of a queue that were submitted in a range. The whole run also has those that never were. */
export function submittedIn(run: Run, queue: string, range: Period): Measured[] {
  const isWhole = run.isAllOf(range);
  return run.measured.filter(
    (app) => (isWhole || (app.submitted >= range.from && app.submitted < range.to)) && run.isWithin(app.queue, queue),
  );
}

export const countOf = (apps: Measured[]): number => Math.round(sum(apps, (app) => app.weight));

/** One measure over some applications, of which those that did not complete may have none. */
export class Distribution {
  /** Each value in rising order, with the weight of all values up to it. */
  private readonly ranks: { value: number; upTo: number }[] = [];
  private readonly known: number;
  private readonly all: number;
  readonly mean: number | null;

  constructor(apps: Measured[], measure: "start" | "duration") {
    const known = apps.filter((app) => app[measure] !== null).map((app) => ({ value: app[measure] ?? 0, weight: app.weight }));
    let upTo = 0;
    for (const { value, weight } of known.sort((a, b) => a.value - b.value)) {
      upTo += weight;
      this.ranks.push({ value, upTo });
    }
    this.known = upTo;
    this.all = sum(apps, (app) => app.weight);
    this.mean = upTo > 0 ? sum(known, ({ value, weight }) => value * weight) / upTo : null;
  }

  /** By nearest rank. */
  percentile(percent: number): number | null {
    return this.rankAt(percent / 100)?.value ?? null;
  }

  /** The share of the applications that lie within each of some values. It stops short of 1 by those that have none. */
  curve(): [number, number][] {
    const [most, least] = [200, 100]; // a logarithmic axis has no 0
    const count = Math.min(most, this.ranks.length);
    const ranks = Array.from({ length: count }, (_, i) => this.rankAt((i + 1) / count) ?? { value: 0, upTo: 0 });
    const points = ranks.map(({ value, upTo }): [number, number] => [Math.max(least, value), upTo / this.all]);
    return points[0] ? [[points[0][0], 0], ...points] : [];
  }

  private rankAt(share: number): { value: number; upTo: number } | undefined {
    return this.ranks[search(this.ranks, ({ upTo }) => upTo >= (share - 1e-9) * this.known)];
  }
}
