// Amounts over time: from the queues' intervals, or from the applications' holdings where those are finer.
import { length, minute, overlap, type Period, roundUp } from "../period";
import type { App, Holding, Run } from "./run";

/** A period in steps. The last may be short. */
export interface Grid extends Period {
  step: number;
  /** Whether amounts come from holdings. */
  isFine: boolean;
}

const steps = 240;

export function gridFor(run: Run, range: Period): Grid {
  const fine = Math.max(minute, roundUp(length(range) / steps));
  const isFine = run.isWhole && fine < run.packed.interval;
  const step = isFine ? fine : run.packed.interval;
  return { from: Math.floor(range.from / step) * step, to: Math.min(run.end, Math.ceil(range.to / step) * step), step, isFine };
}

/** The mean in each step of a grid, of amounts that each last for some period. */
export function spread<T extends Period>(grid: Grid, lists: Iterable<T[]>, amountOf: (item: T) => number): number[] {
  const areas = new Array<number>(Math.max(0, Math.ceil(length(grid) / grid.step))).fill(0);
  for (const items of lists) {
    for (const item of items) {
      const to = Math.min(item.to, grid.to);
      for (let at = Math.max(item.from, grid.from); at < to; ) {
        const index = Math.floor((at - grid.from) / grid.step);
        const until = Math.min(to, grid.from + (index + 1) * grid.step);
        areas[index] = (areas[index] ?? 0) + amountOf(item) * (until - at);
        at = until;
      }
    }
  }
  return areas.map((area, index) => area / Math.min(grid.step, grid.to - grid.from - index * grid.step));
}

export function held(grid: Grid, apps: App[], resource: number, of: "holdings" | "asks" = "holdings"): number[] {
  return spread(
    grid,
    apps.map((app) => app[of]),
    (holding: Holding) => holding.amounts[resource] ?? 0,
  );
}

/** A column of the result's tables on a grid. */
export function column(run: Run, values: number[] = [], grid: Grid): number[] {
  const step = values.length === 1 ? run.end : run.packed.interval;
  const intervals = values.map((value, index) => ({ from: index * step, to: (index + 1) * step, value }));
  return spread(grid, [intervals], (interval) => interval.value);
}

/** What a queue used, or had pending. Its applications may be given, to save the search for them. */
export function amounts(run: Run, queue: string, what: "used" | "pending", resource: number, grid: Grid, apps?: App[]): number[] {
  const columns = run.queues.get(queue);
  if (columns && !grid.isFine) return column(run, columns[`${what}_${run.resource(resource).column}_mean`], grid);
  const own = apps ?? run.everything.filter((app) => run.isWithin(app.queue, queue));
  return held(grid, own, resource, what === "used" ? "holdings" : "asks");
}

/** What the scheduler counted. A result without sizes has it as the root's maximum. */
export function capacity(run: Run, resource: number, grid: Grid): number[] {
  if (run.sizes.length > 0) return spread(grid, [run.sizes], (size) => size.active[1 + resource] ?? 0);
  return column(run, run.queues.get(run.root)?.[`maximum_${run.resource(resource).column}`], grid);
}

/** Returns what gives a queue's share of all that was paid for in a range, as the summary's utilisation does for the whole run. */
export function utilisation(run: Run, range: Period, resource: number): (queue: string, apps?: App[]) => number | null {
  const counted = { from: Math.max(range.from, run.packed.measureFrom), to: Math.min(range.to, run.end) };
  const period = overlap(counted, range) > 0 ? counted : { from: range.from, to: counted.to };
  const grid = { ...period, step: Math.max(1, length(period)), isFine: gridFor(run, range).isFine };
  const [paid = 0] = spread(grid, [run.sizes], (size) => size.paid[1 + resource] ?? 0);
  const [active = 0] = capacity(run, resource, grid); // a warm-up is not paid for
  const whole = Math.max(paid, active);
  return (queue, apps) => (whole > 0 ? (amounts(run, queue, "used", resource, grid, apps)[0] ?? 0) / whole : null);
}
