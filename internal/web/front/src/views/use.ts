// The charts of what was used and asked for.
import { type Drawing, line, overTime, type Series, type Style, stepped } from "../chart/drawing";
import { groupBy, largestFirst, sum } from "../lists";
import { length, minute, overlap, type Period } from "../period";
import { type App, label, type Run } from "../run/run";
import { amounts, capacity, column, type Grid, gridFor, held, spread } from "../run/series";
import type { PageState } from "../state";

/** No cause of waiting has these. */
export const colors = {
  used: "#5f7f9c",
  reserved: "#c5d2de",
  backlog: "#b59a7c",
  guarantee: "#1c2733",
  maximum: "#882255",
  others: "#b4bcc4",
};

export const backlogName = "asked for, and not yet granted";

function limits(run: Run, queue: string, resource: number, grid: Grid): Series[] {
  const of = (name: string, columnName: string, color: string, style: Style): Series[] => {
    const values = run.queues.get(queue)?.[`${columnName}_${run.resource(resource).column}`];
    return values ? [line(name, color, style, stepped(grid, column(run, values, grid)))] : [];
  };
  if (queue === run.root) {
    // Nodes are paid for while they boot, drain or lie broken, and the scheduler does not count them then.
    const paid = spread(grid, [run.sizes], (size) => size.paid[1 + resource] ?? 0);
    const differs = run.sizes.some((size) => (size.paid[0] ?? 0) > (size.active[0] ?? 0) && length(size) > minute);
    const paidFor = differs ? [line("paid for", colors.guarantee, "dashed", stepped(grid, paid))] : [];
    return [line("capacity", colors.maximum, "dotted", stepped(grid, capacity(run, resource, grid))), ...paidFor];
  }
  return [...of("guarantee", "guarantee", colors.guarantee, "dashed"), ...of("maximum", "maximum", colors.maximum, "dotted")];
}

export function useAndBacklog(run: Run, queue: string, resource: number, range: Period): Drawing[] {
  const grid = gridFor(run, range);
  const { name, unit, column: columnName } = run.resource(resource);
  const area = (title: string, color: string, values: number[]): Series => line(title, color, "area", stepped(grid, values));
  const reserved = run.queues.get(queue)?.[`reserved_${columnName}_mean`];
  return [
    overTime(`Use of ${name}`, unit, [
      area("used", colors.used, amounts(run, queue, "used", resource, grid)),
      ...(reserved && !grid.isFine ? [area("reserved", colors.reserved, column(run, reserved, grid))] : []),
      ...limits(run, queue, resource, grid),
    ]),
    overTime(`Backlog of ${name}`, unit, [area(backlogName, colors.backlog, amounts(run, queue, "pending", resource, grid))]),
  ];
}

/** The whole run in a low chart, whatever the range, so that the reader can pick another. */
export function strip(run: Run, queue: string, resource: number, period: Period): Drawing {
  const grid = gridFor(run, period);
  const { name, unit } = run.resource(resource);
  const series = [line("used", colors.used, "area", stepped(grid, amounts(run, queue, "used", resource, grid)))];
  return { ...overTime(`Use of ${name} over the whole run${run.name && `, under ${run.name}`}`, unit, series), period, isLow: true };
}

export const stackings = ["queue", "user", "application"] as const;

export function stacked(page: PageState, run: Run, queue: string, by: (typeof stackings)[number]): Drawing {
  const most = 8;
  const [range, resource] = [page.range.value, page.resource.value];
  const grid = gridFor(run, range);
  const apps = run.everything.filter((app) => run.isWithin(app.queue, queue));
  const nameOf = { queue: (app: App) => app.queue, user: (app: App) => app.user, application: (app: App) => app.id && label(app) }[by];
  const work = (app: App): number => sum(app.holdings, (holding) => (holding.amounts[resource] ?? 0) * overlap(holding, range));
  const groups = largestFirst(
    groupBy(
      apps.filter((app) => work(app) > 0),
      nameOf,
    ),
    ([name, group]) => (name ? sum(group, work) : -1),
  );
  const named = groups.slice(0, most).filter(([name]) => name);
  const isOfQueues = by === "queue" && groups.length === named.length; // whose own series may be finer than holdings
  const tints = page.colorsOf(
    by,
    named.map(([name]) => name),
  );
  const series = named.map(([name, group], i) => {
    const values = isOfQueues ? amounts(run, name, "used", resource, grid, group) : held(grid, group, resource);
    return line(name, tints[i] ?? "", "area", stepped(grid, values));
  });
  const others = groups.slice(named.length).flatMap(([, group]) => group);
  if (others.length > 0) series.push(line("all others", colors.others, "area", stepped(grid, held(grid, others, resource))));
  const { name, unit } = run.resource(resource);
  return overTime(`Use of ${name} by ${by}`, unit, [...series, ...limits(run, queue, resource, grid)]);
}
