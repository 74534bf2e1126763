import type { JSX } from "preact";
import { Charts } from "../chart/Chart";
import { bar, bars, type Drawing, line, overTime, stepped } from "../chart/drawing";
import { groupBy, largestFirst, sum } from "../lists";
import { countOf, Distribution, submittedIn } from "../run/measures";
import { bySuffering, lost, type Stretch } from "../run/parts";
import type { Measured, Run } from "../run/run";
import { amounts, gridFor, utilisation } from "../run/series";
import { type PageState, usePage } from "../state";
import { appCell, appColumns, useQueueCell } from "./cells";
import { distributions } from "./durations";
import { Events } from "./Events";
import { col, Section } from "./pieces";
import { Table } from "./Table";
import { lossBars } from "./time";

interface Side {
  run: Run;
  submitted: Measured[];
  stretches: Stretch[];
}

/** Several runs of one workload in the page's range. */
export function Comparison(): JSX.Element {
  const page = usePage();
  const range = page.range.value;
  const sides = page.runs.map((run) => ({
    run,
    submitted: submittedIn(run, run.root, range),
    stretches: bySuffering(run, run.root, range),
  }));
  const curves = distributions(
    sides.map((_, i) => page.color(i)),
    sides.map(({ run, submitted }) => [run.name, submitted]),
  );
  const losses = lossBars(
    "Time lost by scenario",
    sides.map(({ run, stretches }) => [run.name, stretches]),
  );
  return (
    <>
      <Section title="In this range">
        <p class="aside">
          This and what follows is of each scenario's first seed. Starts and durations are of the applications that were submitted in the
          range.
        </p>
        <FiguresTable sides={sides} />
      </Section>
      <Section title="Use and backlog">
        <Charts drawings={[overAll(page, "used", "Use"), overAll(page, "pending", "Backlog")]} />
      </Section>
      <Events runs={page.runs} period={range} />
      <Section title="Durations">
        <Charts drawings={curves} />
        <Charts drawings={[durationsByQueue(page, sides), losses]} />
      </Section>
      <Section title="Applications">
        <p>A click on a row opens that application, under any scenario.</p>
        <AppsTable sides={sides} />
      </Section>
    </>
  );
}

function overAll(page: PageState, what: "used" | "pending", title: string): Drawing {
  const resource = page.resource.value;
  const series = page.runs.map((run, i) => {
    const grid = gridFor(run, page.range.value);
    return line(run.name, page.color(i), "line", stepped(grid, amounts(run, run.root, what, resource, grid)));
  });
  const { name, unit } = (page.runs[0] as Run).resource(resource);
  return overTime(`${title} of ${name}`, unit, series);
}

function FiguresTable({ sides }: { sides: Side[] }): JSX.Element {
  const page = usePage();
  const resource = page.resource.value;
  const rows = sides.map(({ run, submitted, stretches }) => {
    const [starts, durations] = [new Distribution(submitted, "start"), new Distribution(submitted, "duration")];
    return [
      ...[run.name, countOf(submitted), countOf(submitted.filter((app) => app.duration === null))],
      ...[starts.percentile(95), durations.mean, durations.percentile(95), sum(stretches, lost)],
      utilisation(run, page.range.value, resource)(run.root),
    ];
  });
  const columns = [
    ...[col("scenario"), col("submitted", "count"), col("incomplete", "count")],
    ...["start p95", "duration mean", "duration p95", "time lost"].map((name) => col(name, "duration")),
    col(`${sides[0]?.run.resource(resource).name} in use`, "percent"),
  ];
  return <Table title="In this range" searchable columns={columns} rows={rows} />;
}

/** It keeps each application in the queue that it had in the first scenario, since FIFO has but one. */
function durationsByQueue(page: PageState, sides: Side[]): Drawing {
  const most = 10;
  const [base] = sides;
  const queueOf = (app: Measured): string => base?.run.byID.get(app.id ?? "")?.queue ?? app.queue;
  const stretchesOf = groupBy(base?.stretches ?? [], ({ app }) => app.queue);
  const queues = largestFirst(stretchesOf, ([, own]) => sum(own, lost)).flatMap(([name]) => (name ? [name] : []));
  const shown = queues.slice(0, most);
  const series = sides.map(({ run, submitted }, i) => {
    const byQueue = groupBy(submitted, queueOf);
    return bar(
      run.name,
      page.color(i),
      shown.map((queue) => new Distribution(byQueue.get(queue) ?? [], "duration").mean),
    );
  });
  return bars(
    queues.length > most ? `Mean duration in the ${most} queues that lost most` : "Mean duration by queue",
    "duration",
    shown,
    series,
  );
}

function AppsTable({ sides }: { sides: Side[] }): JSX.Element {
  const queueCell = useQueueCell();
  const ids = new Set(sides.flatMap(({ stretches }) => stretches.map(({ app }) => app.id)));
  const rows = [...ids].flatMap((id) => {
    const apps = sides.map(({ run }) => run.byID.get(id));
    const first = apps.find((app) => app);
    const durations = apps.map((app) => (app ? (app.duration ?? { text: "incomplete", tone: "bad" as const }) : null));
    return first ? [[appCell(first), first.name ?? "", queueCell(first.queue), first.user, ...durations]] : [];
  });
  return (
    <Table
      title="Applications"
      searchable
      columns={[...appColumns, ...sides.map(({ run }) => col(`duration, ${run.name}`, "duration"))]}
      rows={rows}
    />
  );
}
