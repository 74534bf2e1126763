// Turns a drawing into the whole of ECharts' options.
import type { CustomSeriesRenderItem, EChartsOption, SeriesOption, TooltipComponentOption, YAXisComponentOption } from "echarts";
import type { Clock } from "../clock";
import { search } from "../lists";
import { length, type Period } from "../period";
import type { RunEvent } from "../run/data";
import { format } from "../units";
import { categoryAxis, timeAxis, valueAxis } from "./axes";
import { type Box, type Drawing, isTimed, type Point, type Series } from "./drawing";
import { echarts } from "./echarts";
import { byWeight, eventName, eventsIn, marks } from "./marks";
import type { Theme } from "./theme";
import { barsAt, linesAt, tip } from "./tips";

/** All that a chart's looks depend on, besides its drawing. */
export interface Frame {
  period: Period;
  /** A part of the period to shade. */
  highlight?: Period;
  clock: Clock;
  events: RunEvent[];
  theme: Theme;
  width: number;
  hidden: Set<string>;
  /** Where along the x axis the reader points. */
  pointer: { x?: number };
}

export const shownSeries = (drawing: Drawing, hidden: Set<string>): Series[] =>
  (drawing.option.series ?? []).filter((series) => !hidden.has(series.name));

export function heightOf(drawing: Drawing): number {
  const [yAxis, series] = [drawing.option.yAxis[0], drawing.option.series ?? []];
  const rows = yAxis.data?.length ?? yAxis.max ?? 0;
  if (drawing.isLow) return 90;
  if (drawing.kind === "boxes") return 76 + Math.min(380, (yAxis.data || rows < 20 ? 20 : 12) * Math.max(2, rows));
  if (drawing.kind === "bars") return 56 + rows * (series[0]?.stack ? 28 : 12 + 14 * series.length);
  return 250;
}

export function optionOf(drawing: Drawing, frame: Frame): EChartsOption {
  const series = shownSeries(drawing, frame.hidden);
  const own = { lines: linesOption, time: linesOption, bars: barsOption, boxes: boxesOption }[drawing.kind](drawing, series, frame);
  const { theme } = frame;

  return {
    animation: false,
    textStyle: { fontFamily: "system-ui, sans-serif" },
    grid: {
      left: 62,
      right: 28,
      top: drawing.kind === "bars" ? 4 : drawing.isLow ? 12 : 26,
      bottom: drawing.option.xAxis[0].name ? 46 : 36,
    },
    ...own,
    tooltip: { confine: true, backgroundColor: theme.paper, borderColor: theme.rule, textStyle: { color: theme.ink }, ...own.tooltip },
    series: [...own.series, ...(isTimed(drawing) ? [marks(frame.events, frame.period, theme, drawing), highlight(frame)] : [])],
  };
}

type OwnOption = Omit<EChartsOption, "series" | "tooltip"> & { series: SeriesOption[]; tooltip: TooltipComponentOption };
type Pointed = { axisValue: number; dataIndex: number; seriesIndex: number };

const named = { nameLocation: "middle", nameGap: 28 } as const;

function highlight({ highlight, theme }: Frame): SeriesOption {
  const itemStyle = { color: "#e69f0055", borderColor: theme.ink, borderWidth: 1 };
  return {
    type: "line",
    silent: true,
    markArea: { z: 4, data: highlight ? [[{ xAxis: highlight.from, itemStyle }, { xAxis: highlight.to }]] : [] },
  };
}

function painted(series: Series, theme: Theme): SeriesOption {
  const { boxes: _, ...own } = series;
  return {
    ...own,
    itemStyle: { color: theme.paint(series.itemStyle.color) },
    emphasis: { disabled: true },
    barMaxWidth: 20,
  } as SeriesOption;
}

/** The least and the most of some series' values, with those that are stacked added up. */
function extent(series: Series[], valuesOf: (series: Series) => (number | null)[]): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  const stack: number[] = [];
  for (const each of series) {
    valuesOf(each).forEach((value, index) => {
      if (value === null) return;
      if (each.stack) stack[index] = (stack[index] ?? 0) + value;
      least = Math.min(least, value);
      most = Math.max(most, each.stack ? (stack[index] ?? 0) : value);
    });
  }
  return least > most ? [0, 0] : [least, most];
}

const pointsOf = (series: Series): Point[] => (series.data ?? []) as Point[];

/** Keeps the steps that reach into a period, so that the y axis fits those. */
function cut(series: Series, period: Period): Series {
  const points = pointsOf(series);
  const first = Math.max(0, search(points, ([x]) => x > period.from) - 1);
  return { ...series, data: points.slice(first, search(points, ([x]) => x >= period.to) + 1) };
}

/** Each stacked area is drawn from 0 to its running total, behind the one before. ECharts' own stacks of steps leave gaps. */
function stackedUp(series: Series[], theme: Theme): SeriesOption[] {
  const totals: number[] = [];
  return series.map((each, i) => {
    if (!each.stack) return { ...painted(each, theme), z: 3 };
    const data = pointsOf(each).map(([x, y], index): Point => {
      totals[index] = (totals[index] ?? 0) + (y ?? 0);
      return [x, totals[index]];
    });
    return { ...painted({ ...each, data, stack: undefined }, theme), z: 2 + 1 / (2 + i) };
  });
}

function eventLines(at: number, { events, period }: Frame): string[] {
  const near = length(period) / 100;
  return byWeight(eventsIn(events, { from: at - near, to: at + near }))
    .slice(0, 4)
    .map((event) => `▼ ${eventName(event)}`);
}

function linesOption(drawing: Drawing, all: Series[], frame: Frame): OwnOption {
  const { period, clock, theme, pointer } = frame;
  const isTime = drawing.kind === "time";
  const series = isTime ? all.map((each) => cut(each, period)) : all;
  const [xs, ys] = [0, 1].map((side) => extent(series, (each) => pointsOf(each).map((point) => point[side] ?? null)));
  const [xAxis, yAxis] = [drawing.option.xAxis[0], drawing.option.yAxis[0]];
  const formatter = ([nearest]: Pointed[]): HTMLElement => {
    const x = (series[0]?.step ? pointer.x : undefined) ?? nearest?.axisValue ?? 0;
    const running = isTime ? series.filter((each) => x <= (pointsOf(each).at(-1)?.[0] ?? 0)) : series;
    const head = isTime
      ? [clock.name(x), ...eventLines(x, frame)]
      : [`${xAxis.name?.replace(" (log scale)", "")}: ${format(x, drawing.x)}`];
    return tip([...head, ...linesAt(drawing, running, x)]);
  };
  return {
    xAxis: isTime
      ? timeAxis(period, clock, frame.width, theme)
      : ({ ...valueAxis(xAxis, drawing.x, ...(xs ?? [0, 0]), theme), ...named, scale: true } as OwnOption["xAxis"]),
    yAxis: (drawing.isLow
      ? { max: "dataMax", show: false }
      : valueAxis(yAxis, drawing.y, ...(ys ?? [0, 0]), theme)) as YAXisComponentOption,
    series: stackedUp(series, theme),
    tooltip: { trigger: "axis", axisPointer: { snap: false }, formatter: formatter as never },
  };
}

function barsOption(drawing: Drawing, series: Series[], { theme, width }: Frame): OwnOption {
  const values = extent(series, (each) => (each.data ?? []) as (number | null)[]);
  const formatter = ([pointed]: Pointed[]): HTMLElement => tip(barsAt(drawing, series, pointed?.dataIndex ?? 0));
  return {
    xAxis: { ...valueAxis(drawing.option.xAxis[0], drawing.x, ...values, theme), ...named },
    yAxis: categoryAxis(drawing.option.yAxis[0], width, theme) as YAXisComponentOption,
    series: series.map((each) => painted(each, theme)),
    tooltip: { trigger: "axis", axisPointer: { type: "shadow" }, formatter: formatter as never },
  };
}

function boxesOption(drawing: Drawing, series: Series[], frame: Frame): OwnOption {
  const { period, clock, theme, pointer, width } = frame;
  const yAxis = drawing.option.yAxis[0];
  const middle = (box: Box): number => (yAxis.data ? box.lane : box.lane + 0.5);
  const formatter = ({ seriesIndex, dataIndex }: Pointed): HTMLElement => {
    const box = series[seriesIndex]?.boxes?.[dataIndex];
    return tip(box?.tip(pointer.x ?? box.from) ?? []);
  };
  return {
    xAxis: timeAxis(period, clock, width, theme),
    yAxis: (yAxis.data ? categoryAxis(yAxis, width, theme) : { ...yAxis, min: 0, show: false }) as YAXisComponentOption,
    series: series.map(
      (each) =>
        ({
          ...painted(each, theme),
          data: each.boxes?.map((box) => [box.from, box.to, middle(box)]),
          encode: { x: [0, 1], y: 2 },
          clip: true,
          progressive: 0, // or a large one is drawn in slow instalments
          renderItem: renderBox(each, theme),
        }) as SeriesOption,
    ),
    tooltip: { formatter: formatter as never },
  };
}

/** A box is never thinner than a pixel. */
function renderBox(series: Series, theme: Theme): CustomSeriesRenderItem {
  const color = theme.paint(series.itemStyle.color);
  return ({ dataIndex, coordSys }, api) => {
    const box = series.boxes?.[dataIndex];
    if (!box) return null;
    const [left = 0, middle = 0] = api.coord([box.from, api.value(2)]);
    const [right = 0] = api.coord([box.to, api.value(2)]);
    const [, laneHeight = 0] = (api.size?.([0, 1]) ?? []) as number[];
    const height = Math.max(1, laneHeight * (box.height ?? 0.8));
    const { x: edge, width: room } = coordSys as unknown as { x: number; width: number };
    const start = Math.max(left, edge) + 4;
    const hasRoom = box.name !== undefined && height >= 13 && Math.min(right, edge + room) - start > 7 * box.name.length;
    const text = {
      x: start,
      y: middle,
      text: box.name,
      fill: echarts.color.lum(color, 0) < 0.5 ? "#ffffff" : "#111111",
      fontSize: 11,
      verticalAlign: "middle",
    } as const;
    const rect = {
      type: "rect",
      shape: { x: left, y: middle - height / 2, width: Math.max(1.5, right - left), height },
      style: { fill: box.shades ? bands(box.shades) : color },
      cursor: box.link ? "pointer" : "crosshair",
      emphasisDisabled: true,
    } as const;
    return hasRoom ? { type: "group", children: [rect, { type: "text", style: text, silent: true }] } : rect;
  };
}

/** One shape with bands of colour is drawn far sooner than a shape for each. */
function bands(shades: string[]): InstanceType<typeof echarts.graphic.LinearGradient> {
  const stops = shades.flatMap((color, i) => [
    ...(color === shades[i - 1] ? [] : [{ offset: i / shades.length, color }]),
    ...(color === shades[i + 1] ? [] : [{ offset: (i + 1) / shades.length, color }]),
  ]);
  return new echarts.graphic.LinearGradient(0, 0, 1, 0, stops);
}
