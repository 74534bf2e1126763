// The charts of the nodes.
import { boxes, boxSeries, type Drawing, line, overTime, stepped } from "../chart/drawing";
import { echarts } from "../chart/echarts";
import type { Theme } from "../chart/theme";
import type { Period } from "../period";
import type { Run } from "../run/run";
import { column, gridFor } from "../run/series";
import type { PageState } from "../state";
import { colors } from "./use";

/** There is none for a cluster whose size never changes. */
export function nodeCount(run: Run, range: Period): Drawing | undefined {
  const counts = run.packed.paid.paid_nodes;
  if (!counts || !run.events.some((event) => event.kind === "scaling" || (event.nodes && counts.length > 1))) return undefined;
  const grid = gridFor(run, range);
  return overTime("Nodes paid for", "number", [line("nodes", colors.used, "line", stepped(grid, column(run, counts, grid)))]);
}

export function nodeMap(page: PageState, run: Run, theme: Theme): Drawing | undefined {
  const { nodes } = run.packed;
  const percents = nodes?.percents[page.resource.value];
  if (!nodes || !percents?.some((row) => row.some((percent) => percent !== null))) return undefined;
  const { step } = nodes;
  const [first, last] = [Math.floor(page.range.value.from / step), Math.ceil(Math.min(run.end, page.range.value.to) / step)];
  const scale = [theme.rule, "#7fa6c9", theme.fullest];
  const shades = Array.from({ length: 21 }, (_, i) => echarts.color.lerp(i / 20, scale));
  const rows = percents.map((row, lane) => ({
    lane,
    ...{ from: first * step, to: last * step, height: 1.02 },
    shades: row
      .slice(first, last)
      .map((percent) => (percent === null ? theme.paper : (shades[Math.min(20, Math.round(percent / 5))] ?? ""))),
    tip: (at: number) => {
      const percent = row[Math.floor(at / step)] ?? null;
      return [nodes.rows[lane] ?? "", page.clock.write(at), percent === null ? "not active" : `${percent}% in use`];
    },
  }));
  const title = `Share of each node's ${run.resource(page.resource.value).name} in use: the stronger the shade, the fuller; blank while not active`;
  return boxes(title, nodes.rows, [boxSeries("", scale[1] ?? "", rows)]);
}
