// The charts of the nodes.
import { boxes, boxSeries, type Drawing, line, overTime, type Point } from "../chart/drawing";
import { echarts } from "../chart/echarts";
import type { Theme } from "../chart/theme";
import type { Run } from "../run/run";
import type { PageState } from "../state";
import { duration } from "../units";
import { colors } from "./use";

/** There is none for a cluster whose size never changes. */
export function nodeCount(run: Run): Drawing | undefined {
  if (new Set(run.sizes.filter((size) => size.to > run.end / 100).map((size) => size.active[0])).size < 2) return undefined;
  const points = (of: "active" | "paid"): Point[] => [
    ...run.sizes.map((size): Point => [size.from, size[of][0] ?? 0]),
    [run.end, run.sizes.at(-1)?.[of][0] ?? 0],
  ];
  return overTime("Number of nodes", "count", [
    line("active", colors.used, "area", points("active")),
    line("paid for", colors.guarantee, "dashed", points("paid")),
  ]);
}

/** It has the nodes that were active at some time in the range. */
export function nodeMap(page: PageState, run: Run, theme: Theme): Drawing | undefined {
  const { nodes, interval } = run.packed;
  const [first, last] = [Math.floor(page.range.value.from / interval), Math.ceil(Math.min(run.end, page.range.value.to) / interval)];
  const active = (nodes?.percents[page.resource.value] ?? [])
    .map((percents, i) => ({ name: nodes?.rows[i] ?? "", percents }))
    .filter(({ percents }) => percents.slice(first, last).some((percent) => percent !== null));
  if (active.length === 0) return undefined;
  const shades = Array.from({ length: 21 }, (_, i) => echarts.color.lerp(i / 20, [theme.rule, "#7fa6c9", theme.fullest]));
  const shadeOf = (percent: number | null): string =>
    percent === null ? theme.paper : (shades[Math.min(20, Math.round(percent / 5))] ?? "");
  const rows = active.map(({ name, percents }, lane) => ({
    ...{ lane, from: first * interval, to: last * interval, height: 1.02 },
    shades: percents.slice(first, last).map(shadeOf),
    tip: (at: number) => {
      const percent = percents[Math.floor(at / interval)] ?? null;
      return [name, page.clock.name(at), percent === null ? "not active" : `${percent}% held`];
    },
  }));
  const title = `Share of each node's ${run.resource(page.resource.value).name} that containers held, as means over each ${duration(interval)}`;
  const scale = [0, 50, 100, null].map((percent) => ({ name: percent === null ? "not active" : `${percent}%`, color: shadeOf(percent) }));
  const names = active.map(({ name }) => name);
  return { ...boxes(title, names, [boxSeries("", shadeOf(50), rows)]), scale };
}
