import type { XAXisComponentOption } from "echarts";
import type { Clock } from "../clock";
import type { Unit } from "../document";
import { type Period, roundDurations, roundUp } from "../period";
import { format } from "../units";
import type { Axis } from "./drawing";
import type { Theme } from "./theme";

function styled(theme: Theme, more: object, axisLabel: object): XAXisComponentOption {
  return {
    nameTextStyle: { color: theme.faint },
    axisLine: { lineStyle: { color: theme.faint } },
    splitLine: { lineStyle: { color: theme.rule } },
    axisLabel: { color: theme.faint, hideOverlap: true, ...axisLabel },
    ...more,
  };
}

export function timeAxis(period: Period, clock: Clock, width: number, theme: Theme): XAXisComponentOption {
  const labels = clock.ticks(period, Math.max(2, width / 95));
  const customValues = [...labels.keys()];
  return styled(
    theme,
    { type: "time", min: period.from, max: period.to, axisTick: { show: true, customValues } },
    { customValues, lineHeight: 14, formatter: (at: number) => labels.get(at) ?? "" },
  );
}

export function categoryAxis(axis: Axis, width: number, theme: Theme): XAXisComponentOption {
  const room = Math.max(14, Math.min(36, Math.floor(width / 22)));
  // Names of one kind differ at their ends, as ids and the paths of queues do.
  const formatter = (name: string): string => (name.length > room ? `${name.slice(0, room / 3)}…${name.slice((-2 * room) / 3 + 1)}` : name);
  return styled(theme, { ...axis, inverse: true, axisTick: { show: false } }, { formatter });
}

/** Its ticks fall on round amounts of the unit, between the least and the most that it shows. */
export function valueAxis(axis: Axis, unit: Unit, least: number, most: number, theme: Theme): XAXisComponentOption {
  const formatter = (x: number): string => format(x, unit);
  if (axis.type === "log" && unit === "duration" && least < most) {
    const customValues = logTicks(least, most);
    return styled(
      theme,
      { ...axis, min: least, max: most, axisTick: { customValues }, splitLine: { show: false } },
      { customValues, formatter },
    );
  }
  if (axis.type === "log" || (unit !== "duration" && unit !== "memory")) {
    return styled(theme, { ...axis, minInterval: unit === "count" ? 1 : 0 }, { formatter });
  }
  const [low, high] = [Math.min(0, least), Math.max(most, unit === "memory" ? 1024 : 10)];
  const interval = unit === "memory" ? 2 ** Math.ceil(Math.log2((high - low) / 6)) : roundUp((high - low) / 5);
  const [min, max] = [Math.floor(low / interval) * interval, Math.ceil(high / interval) * interval];
  return styled(theme, { ...axis, interval, min, max }, { formatter });
}

/** It falls back on the ends of a range that is too narrow for round numbers. */
function logTicks(least: number, most: number): number[] {
  const apart = (most / least) ** (1 / 8);
  const ticks: number[] = [];
  for (const round of roundDurations) {
    if (round >= Math.max(least, (ticks.at(-1) ?? 0) * apart) && round <= most) ticks.push(round);
  }
  return ticks.length > 1 ? ticks : [least, most];
}
