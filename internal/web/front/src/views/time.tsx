// Where the time went, and who held the room.
import type { JSX } from "preact";
import { bar, bars, type Drawing, line, overTime, stepped } from "../chart/drawing";
import type { Cell, Note } from "../document";
import { groupBy, largestFirst, sum } from "../lists";
import { length, type Period } from "../period";
import type { Part } from "../run/data";
import type { Holders } from "../run/holders";
import { lost, type PartTotal, type Stretch } from "../run/parts";
import { type App, label, type Run, type Span } from "../run/run";
import { gridFor, spread } from "../run/series";
import { usePage } from "../state";
import { percent } from "../units";
import { col, Section } from "./pieces";
import { Table } from "./Table";

export const appCell = (app: App): Note => (app.id ? { text: app.id, link: { app: app.id } } : { text: label(app) });

export const partCell = (part?: Part): Cell => (part ? { text: part.name, color: part.color } : "");

/** For a table without a column for the setting, it has the end of the name of an application's own. */
export function lossCell(part?: Part): Cell {
  const isOwn = part?.setting && !part.isWait;
  return isOwn ? { text: `held back: ${part.setting?.split(".").slice(-2).join(".")}`, color: part.color } : partCell(part);
}

/** Returns what makes a cell that opens a queue in the same range. */
export function useQueueCell(): (queue: string) => Cell {
  const chosen = usePage().chosen.value;
  return (queue) => (queue ? { text: queue, link: { queue, ...chosen } } : "");
}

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

/** A finding, unless nobody held what was waited for. */
export function topHolder({ apps: [top], own }: Holders): Note[] {
  if (!top) return [];
  const itself = own > top.share ? ` The waiting application itself held ${percent(own)}.` : "";
  const text = `Of the room that was lacking, ${label(top.app)} held ${percent(top.share)}, and no other held more.${itself}`;
  return [{ text, link: top.app.id ? { app: top.app.id } : undefined }];
}

export function HoldersSection({ holders }: { holders: Holders }): JSX.Element {
  const title = "Who held the room";
  const queueCell = useQueueCell();
  const columns = [
    col("application"),
    col("name"),
    col("queue"),
    col("user"),
    col("share", "percent"),
    col("idle", "percent"),
    col("at most", "memory"),
  ];
  const rows = holders.apps.map(({ app, share, idle, peak }) => [
    appCell(app),
    app.name ?? "",
    queueCell(app.queue),
    app.user,
    share,
    idle / share,
    peak,
  ]);
  return (
    <Section title={title}>
      {rows.length === 0 && holders.own === 0 ? (
        <p>No wait was for room that an application held.</p>
      ) : (
        <p>
          {rows.length > 0 && "These held most of what was lacking, while it was waited for. "}
          The waiting application itself held {percent(holders.own)}.
        </p>
      )}
      <Table title={title} searchable columns={columns} rows={rows} />
    </Section>
  );
}
