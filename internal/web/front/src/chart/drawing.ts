// A drawing is the part of ECharts' options that says what a chart has. Go makes some, and the functions here make the others.
import type { Unit } from "../document";
import type { Period } from "../period";
import type { Place } from "../place";
import type { Grid } from "../run/series";

export type Point = [x: number, y: number | null];

/** A bar along the time axis. */
export interface Box extends Period {
  lane: number;
  /** The share of its lane that it fills. */
  height?: number;
  /** Colours that follow one another evenly, in place of that of its series. */
  shades?: string[];
  tip: (at: number) => string[];
  /** It is written on the box, if there is room. */
  name?: string;
  link?: Place;
}

export interface Series {
  name: string;
  type: "line" | "bar" | "custom";
  /** Points for a line, and a number for each category of bars. */
  data?: Point[] | (number | null)[];
  boxes?: Box[];
  itemStyle: { color: string };
  lineStyle?: { type?: "dashed" | "dotted"; opacity?: number };
  areaStyle?: { opacity: number };
  stack?: string;
  step?: "end";
  showSymbol?: boolean;
}

export interface Axis {
  name?: string;
  type?: "value" | "log" | "category";
  data?: string[];
  max?: number;
}

export interface Drawing {
  title: string;
  /** Charts of time and of boxes follow the page's range. */
  kind: "lines" | "bars" | "time" | "boxes";
  x: Unit;
  y: Unit;
  option: { xAxis: [Axis]; yAxis: [Axis]; series: Series[] | null };
  /** The time that it shows, if that is not the page's range. */
  period?: Period;
  /** A low chart has only the shape of its values. */
  isLow?: boolean;
  /** What the shades of its boxes stand for. */
  scale?: { name: string; color: string }[];
}

export const isTimed = (drawing: Drawing): boolean => drawing.kind === "time" || drawing.kind === "boxes";

export type Style = "area" | "line" | "dashed" | "dotted";

export function line(name: string, color: string, style: Style, data: Point[]): Series {
  const series: Series = { name, type: "line", data, itemStyle: { color }, step: "end", showSymbol: false };
  if (style === "area") return { ...series, stack: "areas", areaStyle: { opacity: 1 }, lineStyle: { opacity: 0 } };
  return style === "line" ? series : { ...series, lineStyle: { type: style } };
}

/** The points of a line that has a value in each step of a grid. */
export function stepped(grid: Grid, values: number[]): Point[] {
  const points = values.map((value, index): Point => [grid.from + index * grid.step, value]);
  return values.length ? [...points, [grid.to, values.at(-1) ?? 0]] : [];
}

export function overTime(title: string, unit: Unit, series: Series[]): Drawing {
  return { title, kind: "time", x: "moment", y: unit, option: { xAxis: [{}], yAxis: [{ type: "value" }], series } };
}

export function curves(title: string, series: Series[]): Drawing {
  const xAxis: [Axis] = [{ type: "log", name: "time since submission (log scale)" }];
  return { title, kind: "lines", x: "duration", y: "percent", option: { xAxis, yAxis: [{ type: "value", max: 1 }], series } };
}

export function bar(name: string, color: string, data: (number | null)[], stack?: string): Series {
  return { name, type: "bar", data, itemStyle: { color }, stack };
}

export function bars(title: string, unit: Unit, categories: string[], series: Series[]): Drawing {
  return {
    title,
    kind: "bars",
    x: unit,
    y: "",
    option: { xAxis: [{ type: "value" }], yAxis: [{ type: "category", data: categories }], series },
  };
}

export function boxSeries(name: string, color: string, boxes: Box[]): Series {
  return { name, type: "custom", boxes, itemStyle: { color } };
}

/** The lanes are their names from the top down, or else how many there are. */
export function boxes(title: string, lanes: string[] | number, series: Series[]): Drawing {
  const yAxis: Axis = typeof lanes === "number" ? { type: "value", max: Math.max(1, lanes) } : { type: "category", data: lanes };
  return { title, kind: "boxes", x: "moment", y: "", option: { xAxis: [{}], yAxis: [yAxis], series } };
}

/** Puts each box in the lowest lane that is free, so that the height of the pile is how many overlap. It returns the number of lanes. */
export function pile(all: Box[], gap: number): number {
  const freeFrom: number[] = [];
  for (const box of all.toSorted((a, b) => a.from - b.from)) {
    const free = freeFrom.findIndex((moment) => moment <= box.from);
    box.lane = free < 0 ? freeFrom.length : free;
    freeFrom[box.lane] = box.to + gap;
  }
  return freeFrom.length;
}
