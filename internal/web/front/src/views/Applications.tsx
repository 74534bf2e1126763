import type { JSX } from "preact";
import { Chart } from "../chart/Chart";
import { type Box, boxes, boxSeries, type Drawing, pile } from "../chart/drawing";
import { groupBy } from "../lists";
import { length, type Period } from "../period";
import type { Part } from "../run/data";
import { lost, mainLoss, type Stretch } from "../run/parts";
import { type App, label, never, type Run } from "../run/run";
import { usePage } from "../state";
import { count, duration } from "../units";
import { appCell, appColumns, lossCell, momentCell, stateCell, useQueueCell } from "./cells";
import { col, Section } from "./pieces";
import { Table } from "./Table";

/** Those that were due or running in the range, from the one that suffered most. */
export function Applications({ run, stretches }: { run: Run; stretches: Stretch[] }): JSX.Element {
  const page = usePage();
  const queueCell = useQueueCell();
  const lives = stretches.map((stretch) => ({ app: stretch.app, lost: lost(stretch), part: mainLoss(stretch) }));
  const isFederated = stretches.some(({ app }) => app.subCluster);
  const columns = [
    ...appColumns,
    ...(isFederated ? [col("sub-cluster")] : []),
    col("state"),
    col("submitted", "moment"),
    ...["start", "duration", "lost"].map((name) => col(name, "duration")),
    col("mostly to"),
  ];
  const rows = lives.map(({ app, lost, part }) => [
    ...[appCell(app), app.name ?? "", queueCell(app.queue), app.user],
    ...(isFederated ? [app.subCluster ?? ""] : []),
    ...[stateCell(app), momentCell(app.submitted), app.start, app.duration, lost, lossCell(part)],
  ]);
  return (
    <Section title="Applications">
      <p>
        {rows.length
          ? "A click on a bar or a row opens that application. The table begins with those that suffered most."
          : "None was due or running in this range."}
      </p>
      <Chart drawing={timeline(lives, page.range.value, run)} />
      <Table title="Applications" searchable columns={columns} rows={rows} />
    </Section>
  );
}

function timeline(lives: { app: App; lost: number; part?: Part }[], range: Period, run: Run): Drawing {
  const most = 1500;
  const drawn = lives.filter(({ app }) => app.submitted !== never && app.submitted < range.to).slice(0, most);
  const all = drawn.map(({ app, lost, part }): Box & { part?: Part } => ({
    ...{ from: app.submitted, to: Math.min(app.until, run.end), lane: 0, part, name: app.name || app.id, link: { app: app.id } },
    tip: () => [
      label(app),
      `in ${app.queue}, of ${app.user}`,
      `took ${duration(app.until - app.submitted)}`,
      part ? `lost ${duration(lost)}, mostly to ${part.name}` : "lost no time",
    ],
  }));
  const lanes = pile(all, length(range) / 500);
  const series = [...groupBy(all, ({ part }) => part?.name ?? "no time lost")].map(([name, own]) =>
    boxSeries(name, own[0]?.part?.color ?? "#dfe4ea", own),
  );
  const which = drawn.length === most ? `The ${count(most)} applications that suffered most` : "Each application";
  return boxes(`${which}, coloured by what it lost most time to`, lanes, series);
}
