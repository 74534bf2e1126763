// What pointing at a chart says. A tip is an element with text, so that no name can become markup.
import { groupBy, search } from "../lists";
import { format } from "../units";
import type { Drawing, Point, Series } from "./drawing";

export function tip(lines: string[]): HTMLElement {
  return Object.assign(document.createElement("div"), { className: "tip", textContent: lines.join("\n") });
}

/** A line of steps has a value all along it, and any other only at its points. */
function valueAt(series: Series, x: number): number | null {
  const points = (series.data ?? []) as Point[];
  if (!series.step) return points.find((point) => point[0] === x)?.[1] ?? null;
  return points[search(points, (point) => point[0] > x) - 1]?.[1] ?? null;
}

/** One line for each name. Further series of a name are the bounds of its interval. */
export function linesAt(drawing: Drawing, series: Series[], x: number): string[] {
  return [...groupBy(series, ({ name }) => name)].flatMap(([name, named]) => {
    const [value = null, low = null, high = null] = named.map((each) => valueAt(each, x));
    const interval = high !== null && high !== value ? ` (95%: ${format(low ?? 0, drawing.y)} to ${format(high, drawing.y)})` : "";
    const isIdle = value === 0 && named[0]?.stack && series.length > 3;
    return value === null || isIdle ? [] : [`${name}: ${format(value, drawing.y)}${interval}`];
  });
}

export function barsAt(drawing: Drawing, series: Series[], index: number): string[] {
  const lines = series.flatMap(({ name, data, stack }) => {
    const value = (data?.[index] ?? null) as number | null;
    return value === null || (stack && value === 0) ? [] : [`${name}: ${format(value, drawing.x)}`];
  });
  return [drawing.option.yAxis[0].data?.[index] ?? "", ...lines];
}
