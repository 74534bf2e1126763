// Faults, scaling and refreshes on a chart of time.
import type { LineSeriesOption } from "echarts";
import { largestFirst } from "../lists";
import { length, type Period } from "../period";
import type { RunEvent } from "../run/data";
import { plural } from "../units";
import type { Drawing } from "./drawing";
import type { Theme } from "./theme";

export const eventColors: Record<RunEvent["kind"], string> = { fault: "#cc3311", scaling: "#0072b2", change: "#332288" };

export const pinsTop = 5;

export function eventName(event: RunEvent): string {
  const nodes = (event.nodes ?? 0) > 1 ? ` (${plural(event.nodes ?? 0, "node")})` : "";
  return `${event.action}${event.target ? ` of ${event.target}` : ""}${nodes}`;
}

/** Those that struck in a period, or were still to be noticed in it. */
export const eventsIn = (events: RunEvent[], period: Period): RunEvent[] =>
  events.filter((event) => event.struck_ms <= period.to && Math.max(event.struck_ms, event.noticed_ms) >= period.from);

/** Faults come first, from the one that cost most, and scaling last. */
export const byWeight = (events: RunEvent[]): RunEvent[] =>
  largestFirst(events, (event) => event.containers + { fault: 0.5, change: 0.25, scaling: 0 }[event.kind]);

/** Each is a pin along the top, which hides nothing. The weightiest few are lines with their names too, and a fault is shaded until it was noticed. */
export function marks(events: RunEvent[], period: Period, theme: Theme, drawing: Drawing): LineSeriesOption {
  const [mostLines, mostPins] = [5, 300];
  const shown = byWeight(eventsIn(events, period)).slice(0, mostPins);
  const lines = (shown.length <= mostLines ? shown : shown.filter((event) => event.kind !== "scaling")).slice(0, mostLines);
  const colorOf = (event: RunEvent): string => theme.paint(eventColors[event.kind]);
  const isClear = (event: RunEvent, i: number): boolean =>
    lines.slice(0, i).every((other) => Math.abs(other.struck_ms - event.struck_ms) > length(period) / 3);
  return {
    id: "marks",
    type: "line",
    silent: true,
    markPoint: {
      symbol: "triangle",
      symbolRotate: 180,
      symbolSize: 7,
      data: shown
        .toReversed()
        .filter((event) => event.struck_ms >= period.from)
        .map((event) => ({ name: eventName(event), xAxis: event.struck_ms, y: pinsTop, itemStyle: { color: colorOf(event) } })),
    },
    markLine: {
      symbol: "none",
      data: lines.map((event, i) => ({
        xAxis: event.struck_ms,
        lineStyle: { color: colorOf(event), type: "dashed" },
        label: {
          position: drawing.option.yAxis[0].data ? "start" : "end", // named lanes run downwards
          show: !drawing.isLow && isClear(event, i),
          formatter: () => eventName(event).slice(0, 40),
          color: colorOf(event),
          fontSize: 11,
          distance: 2,
          ...(event.struck_ms < period.from + 0.6 * length(period) ? { align: "left" } : { align: "right" }),
        },
      })),
    },
    markArea: {
      data: lines
        .filter((event) => event.kind === "fault" && event.noticed_ms > event.struck_ms)
        .map((event) => [{ xAxis: event.struck_ms, itemStyle: { color: colorOf(event), opacity: 0.1 } }, { xAxis: event.noticed_ms }]),
    },
  };
}
