import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Chart, Charts, useTheme } from "../chart/Chart";

import { groupBy, largestFirst, sum } from "../lists";

import { holders } from "../run/holders";
import { countOf, Distribution, submittedIn } from "../run/measures";
import { bySuffering, lost, type Stretch, totals } from "../run/parts";
import type { Measured, Run } from "../run/run";
import { gridFor, utilisation } from "../run/series";
import { usePage } from "../state";
import { count, duration, format } from "../units";
import { Applications } from "./Applications";
import { lossCell, useQueueCell } from "./cells";
import { distributions } from "./durations";
import { Events } from "./Events";
import { rangeFindings } from "./findings";
import { HoldersSection } from "./Holders";
import { nodeCount, nodeMap } from "./nodes";
import { col, Figures, Findings, Menu, Section } from "./pieces";
import { Table } from "./Table";
import { lossesByQueue, lossesOverTime, PartsTable } from "./time";
import { stacked, stackings, useAndBacklog } from "./use";

interface Scope {
  run: Run;
  queue: string;
}

/** One queue in the page's range. The root is the whole cluster. */
export function Overview({ run, queue }: Scope): JSX.Element {
  const page = usePage();
  const [range, resource] = [page.range.value, page.resource.value];
  const stretches = bySuffering(run, queue, range);
  const submitted = submittedIn(run, queue, range);

  const [starts, durations] = [new Distribution(submitted, "start"), new Distribution(submitted, "duration")];
  const nodes = [nodeCount(run), nodeMap(page, run, useTheme())].filter((drawing) => drawing !== undefined);
  const hasSpans = run.packed.keepsSpans;
  const hasFindings = hasSpans && (page.chosen.value || queue !== run.root); // else the page has opened with them
  return (
    <>
      <Figures
        figures={[
          ["applications submitted", count(countOf(submitted))],
          ["start, p95", format(starts.percentile(95), "duration")],
          ["duration, p50", format(durations.percentile(50), "duration")],
          ["duration, p95", format(durations.percentile(95), "duration")],
          [`${run.resource(resource).name} in use`, format(utilisation(run, range, resource)(queue), "percent")],
          [hasSpans ? "time lost" : "time waited", duration(sum(stretches, lost))],
        ]}
      />
      {hasFindings && <Findings notes={rangeFindings(run, stretches, range, page.clock)} />}
      <Use run={run} queue={queue} />
      <Events runs={[run]} period={range} />
      <Section title="Where the time went">
        <Charts drawings={[...(hasSpans ? [lossesOverTime(run, stretches, range)] : []), lossesByQueue(stretches)]} />
        <PartsTable title="Where the time went" parts={totals(stretches)} />
      </Section>
      {hasSpans && <HoldersSection run={run} holders={holders(run, stretches)} />}
      <Queues run={run} queue={queue} submitted={submitted} stretches={stretches} />
      <Applications run={run} stretches={stretches.filter(({ app }) => app.id)} />
      {nodes.length > 0 && queue === run.root && (
        <Section title="Nodes">
          <p class="aside">A node that has died counts as active, with all that it held, until the ResourceManager notices.</p>
          {nodes.map((drawing) => (
            <Chart key={drawing.kind} drawing={drawing} />
          ))}
        </Section>
      )}
    </>
  );
}

function Use({ run, queue }: Scope): JSX.Element {
  const page = usePage();
  const range = page.range.value;
  const grid = gridFor(run, range);
  const isLeaf = run.everything.every((app) => app.queue === queue || !run.isWithin(app.queue, queue));
  const [by, setBy] = useState(isLeaf ? 1 : 0);
  return (
    <Section title="Use and backlog">
      <p class="aside">
        Means over each {duration(grid.step)}.
        {grid.isFine && queue !== run.root && ` The guarantee and the maximum are means over each ${duration(run.packed.interval)}.`}
      </p>
      <Charts drawings={useAndBacklog(run, queue, page.resource.value, range)} />
      {run.packed.keepsSpans && (
        <>
          <Menu label="Stack by" choices={[...stackings]} chosen={by} choose={setBy} />
          <Chart drawing={stacked(page, run, queue, stackings[by] ?? "queue")} />
        </>
      )}
    </Section>
  );
}

function Queues({ run, queue, submitted, stretches }: Scope & { submitted: Measured[]; stretches: Stretch[] }): JSX.Element {
  const mostCurves = 6;
  const page = usePage();
  const queueCell = useQueueCell();
  const resource = page.resource.value;
  const shareOf = utilisation(run, page.range.value, resource);
  const submittedTo = groupBy(submitted, (app) => app.queue);
  const stretchesOf = groupBy(stretches, ({ app }) => app.queue);
  const appsOf = groupBy(run.everything, (app) => app.queue);
  const names = largestFirst(new Set([...stretchesOf.keys(), ...submittedTo.keys()]), (name) => sum(stretchesOf.get(name) ?? [], lost));
  const rows = names.filter(Boolean).map((name) => {
    const [apps, own] = [submittedTo.get(name) ?? [], stretchesOf.get(name) ?? []];
    const [starts, durations] = [new Distribution(apps, "start"), new Distribution(apps, "duration")];
    return [
      ...[queueCell(name), countOf(apps), countOf(apps.filter((app) => app.duration === null))],
      ...[starts.percentile(50), starts.percentile(95), durations.percentile(50), durations.percentile(95), durations.percentile(100)],
      ...[shareOf(name, appsOf.get(name) ?? []), sum(own, lost), lossCell(totals(own).find(({ part }) => part.isLoss)?.part)],
    ];
  });
  const columns = [
    ...[col("queue"), col("submitted", "count"), col("incomplete", "count")],
    ...["start p50", "start p95", "duration p50", "duration p95", "duration max"].map((name) => col(name, "duration")),
    ...[col(run.resource(resource).name, "percent"), col("lost", "duration"), col("mostly to")],
  ];
  const busiest = largestFirst(submittedTo, ([name, apps]) => (name ? countOf(apps) : 0)).filter(([name]) => name);
  const all: [string, Measured[]][] = busiest.length > mostCurves ? [[queue === run.root ? "all queues" : queue, submitted]] : [];
  const sets = [...all, ...busiest.slice(0, mostCurves)];
  return (
    <Section title="Queues">
      <Table title="Queues" searchable columns={columns} rows={rows} />
      <p class="aside">Starts and durations are of the applications that were submitted in the range.</p>
      <Charts
        drawings={distributions(
          page.colorsOf(
            "queue",
            sets.map(([name]) => name),
          ),
          sets,
        )}
      />
    </Section>
  );
}
