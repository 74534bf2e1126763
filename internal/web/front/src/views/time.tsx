// Where the time went.
import type { JSX } from "preact";
import { bar, bars, type Drawing, line, overTime, stepped } from "../chart/drawing";
import { groupBy, largestFirst, sum } from "../lists";
import { length, type Period } from "../period";
import { lost, type PartTotal, type Stretch } from "../run/parts";
import type { Run, Span } from "../run/run";
import { gridFor, spread } from "../run/series";
import { partCell } from "./cells";
import { col } from "./pieces";
import { Table } from "./Table";

/** The spans of lost time, by the name of their part, the longest first. */
function losses(stretches: Stretch[]): { name: string; color: string; spans: Span[] }[] {
  const spans = stretches.flatMap((stretch) => stretch.spans.filter((span) => span.part.isLoss));
  const named = [...groupBy(spans, (span) => span.part.name)].map(([name, spans]) => ({ name, color: spans[0]?.part.color ?? "", spans }));
  return largestFirst(named, ({ spans }) => sum(spans, (span) => span.length));
}

export function lossesOverTime(run: Run, stretches: Stretch[], range: Period): Drawing {
  const grid = gridFor(run, range);
  const series = losses(stretches).map(({ name, color, spans }) => {
    return line(
      name,
      color,
      "area",
      stepped(
        grid,
        spread(grid, [spans], (span) => span.length / length(span)),
      ),
    );
  });
  return overTime("Applications that were losing time", "number", series);
}

export function lossBars(title: string, sets: [name: string, stretches: Stretch[]][]): Drawing {
  const series = losses(sets.flatMap(([, stretches]) => stretches)).map(({ name, color }) => {
    const lostToIt = ({ spans }: Stretch): number => sum(spans, (span) => (span.part.name === name ? span.length : 0));
    return bar(
      name,
      color,
      sets.map(([, stretches]) => sum(stretches, lostToIt)),
      "lost",
    );
  });
  return bars(
    title,
    "duration",
    sets.map(([name]) => name),
    series,
  );
}

export function lossesByQueue(stretches: Stretch[]): Drawing {
  const most = 12;
  const queues = largestFirst(
    groupBy(stretches, ({ app }) => app.queue || "no queue"),
    ([, own]) => sum(own, lost),
  );
  return lossBars(queues.length > most ? `Time lost in the ${most} queues that lost most` : "Time lost by queue", queues.slice(0, most));
}

export function PartsTable({ title, parts }: { title: string; parts: PartTotal[] }): JSX.Element {
  const all = sum(parts, (total) => total.length);
  const rows = parts.map(({ part, length }) => [partCell(part), length, length / all, part.setting ?? ""]);
  return (
    <Table title={title} searchable columns={[col("part"), col("time", "duration"), col("share", "percent"), col("setting")]} rows={rows} />
  );
}
