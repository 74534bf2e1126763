import type { JSX } from "preact";
import { Chart, EventsContext } from "../chart/Chart";

import { length, overlap, type Period, second } from "../period";
import type { RunEvent } from "../run/data";
import { holders } from "../run/holders";
import { behind, criticalPath, lost, mainLoss, type Stretch, totals, withUpstream } from "../run/parts";
import { type App, label, never, type Run } from "../run/run";
import { usePage } from "../state";
import { count, duration, format, plural } from "../units";
import { appCell, lossCell, momentCell, partCell, stateCell, useQueueCell } from "./cells";
import { Events } from "./Events";
import { appFindings, hasHit } from "./findings";
import { HoldersSection } from "./Holders";
import { askedAndHeld, episodeName, episodesChart, partsChart } from "./life";
import { col, Figures, Findings, Link, Section } from "./pieces";
import { RangeBar } from "./RangeBar";
import { Table } from "./Table";
import { PartsTable } from "./time";

interface Props {
  run: Run;
  app: App;
  period: Period;
}

/** One application's life, or the part of it that lies in the range. */
export function AppView({ run, id }: { run: Run; id: string }): JSX.Element {
  const page = usePage();
  const app = run.byID.get(id);
  if (!app) return <Unknown run={run} id={id} />;
  const began = Math.max(0, app.due);
  const life = { from: began, to: Math.max(app.until, began + second) };
  const period = page.chosen.value ?? life;
  const own = withUpstream(run, app, period);
  const path = behind(run, app, period);

  const blamed = holders(run, path);
  const hasSpans = run.packed.keepsSpans;
  return (
    <EventsContext value={[...run.events.filter((event) => event.kind !== "scaling" || hasHit(event, app)), ...deadlineOf(app)]}>
      <Section title={`Application ${label(app)}`}>
        <Facts run={run} app={app} period={life} />
        <Findings notes={appFindings(run, app, path, blamed, period, page.clock)} />
      </Section>
      <RangeBar all={life} allName="Its whole life" />
      {hasSpans && <Held run={run} app={app} period={period} />}
      <Section title="Where its time went">
        {hasSpans && <Chart drawing={{ ...partsChart(own, page.clock), period }} />}
        <PartsTable title="Where its time went" parts={totals([own])} />
      </Section>
      <Waits stretch={own} hasSpans={hasSpans} />
      {hasSpans && <HoldersSection run={run} holders={blamed} />}
      {hasSpans && <Episodes run={run} app={app} period={period} />}
      <Events runs={[run]} period={period} keep={(event) => hasHit(event, app)} />
      <Upstream run={run} app={app} path={path} />
    </EventsContext>
  );
}

/** The charts mark a deadline as they do a change. */
function deadlineOf({ deadline }: App): RunEvent[] {
  const nothing = { noticed_ms: never, lasts_ms: 0, containers: 0, apps_hit: 0, apps: [], queues: [] };
  return deadline === undefined ? [] : [{ kind: "change", action: "deadline", struck_ms: deadline, ...nothing }];
}

function Unknown({ run, id }: { run: Run; id: string }): JSX.Element {
  const named = run.apps.filter((app) => app.name === id);
  const rows = named.map((app) => [appCell(app), stateCell(app), momentCell(app.submitted), app.duration]);
  return (
    <Section title={`Application ${id}`}>
      <p>
        {named.length ? "These applications have that name." : "This report has no application with that id or name."}
        {run.packed.rest && " It lists only some, and 'yarnsim explain' tells of any."}
      </p>
      <Table
        title="Applications"
        searchable
        columns={[col("application"), col("state"), col("submitted", "moment"), col("duration", "duration")]}
        rows={rows}
      />
    </Section>
  );
}

function Facts({ app, period }: Props): JSX.Element {
  const { clock } = usePage();
  const state = stateCell(app);
  const figures: [string, string][] = [
    ["state", typeof state === "object" ? (state?.text ?? "") : String(state)],
    ["start", format(app.start, "duration")],
    ["duration", format(app.duration, "duration")],
    ["slowdown", format(app.slowdown, "ratio")],
    ["containers", count(app.containers ?? 0)],
  ];
  if (app.lateness !== null && app.lateness <= 0) figures.push(["before its deadline", duration(-app.lateness)]);
  return (
    <>
      <p>
        Its user is {app.user}, and its type {app.type}.{" "}
        {app.queue && (
          <>
            Its queue is <Link to={{ queue: app.queue, ...period }}>{app.queue}</Link>.{" "}
          </>
        )}
        {app.subCluster && `Its home is the sub-cluster ${app.subCluster}. `}
        {app.submitted === never ? "It was never submitted." : `It ran ${clock.between({ from: app.submitted, to: app.until })}.`}
        {app.deadline !== undefined && ` Its deadline was ${clock.write(app.deadline)}.`}
        {app.warmUp && " It is outside the window, so no figure counts it."}{" "}
        <Link to={{ ...period, section: "Use and backlog" }}>See the cluster in that time</Link>
      </p>
      <Figures figures={figures} />
    </>
  );
}

function Held({ run, app, period }: Props): JSX.Element {
  const page = usePage();
  const hasBorrowed = app.type === "tez" && app.start !== null && !app.containers;
  return (
    <Section title="What it asked for and held">
      {hasBorrowed ? (
        <p>
          It ran in a session of HiveServer2's pool, which asked for and held its containers. That session may be among the holders below.
        </p>
      ) : (
        <>
          <Chart drawing={{ ...askedAndHeld(run, app, page.resource.value, period), period }} />
          <p class="aside">Means over a minute or more.</p>
        </>
      )}
    </Section>
  );
}

function Waits({ stretch, hasSpans }: { stretch: Stretch; hasSpans: boolean }): JSX.Element {
  const title = "Each wait";
  const columns = [
    col("from", "moment"),
    col("to", "moment"),
    col("time", "duration"),
    col("cause"),
    col("setting"),
    col("a second limit"),
  ];
  const all = hasSpans ? stretch.spans.filter(({ part }) => part.isLoss).sort((a, b) => a.from - b.from) : [];
  const spans = all.filter((span) => span.length >= second);
  const rows = spans.map(({ from, to, length, part }) => [from, to, length, partCell(part), part.setting ?? "", part.also ?? ""]);
  const { waits = [] } = stretch.app;
  return (
    <Section title={title}>
      {waits.length > 0 && <p>Over its whole life: {waits.join(" ")}</p>}
      {all.length + waits.length === 0 && <p>It did not wait itself.</p>}
      {all.length > 0 && (
        <p class="aside">
          Causes may take turns between two moments, so a row's time can be shorter than that.
          {all.length > spans.length && ` The table leaves out ${plural(all.length - spans.length, "wait")} of under a second.`}
        </p>
      )}
      <Table title={title} searchable columns={columns} rows={rows} />
    </Section>
  );
}

function Episodes({ app, period }: Props): JSX.Element {
  const title = "Stages, attempts and losses";
  const { clock } = usePage();
  const episodes = app.episodes.filter((episode) => overlap({ from: episode.from, to: episode.to + 1 }, period) > 0);
  const columns = [
    col("what"),
    col("from", "moment"),
    col("to", "moment"),
    col("time", "duration"),
    col("tasks begun", "count"),
    col("containers lost", "count"),
  ];
  const rows = episodes.map((episode) => [
    episode.kind === "loss" ? { text: episodeName(episode), tone: "bad" as const } : episodeName(episode),
    ...[episode.from, episode.to, episode.kind === "loss" ? null : length(episode)],
    ...[episode.kind === "stage" ? episode.count : null, episode.kind === "loss" ? episode.count : null],
  ]);
  return (
    <Section title={title}>
      {rows.length ? (
        <Chart drawing={{ ...episodesChart(episodes, period, clock), period }} />
      ) : (
        <p>It had none of its own in this time.</p>
      )}
      <Table title={title} searchable columns={columns} rows={rows} />
    </Section>
  );
}

function Upstream({ run, app, path }: { run: Run; app: App; path: Stretch[] }): JSX.Element | null {
  const title = "Its workflow";
  const queueCell = useQueueCell();
  const critical = criticalPath(run, app);
  const follows = (other: App): boolean => other.parent === app.id || (other.after ?? []).includes(app.id);
  const upstream = [...(app.after ?? []), app.parent ?? ""].flatMap((id) => run.byID.get(id) ?? []);
  const roles: [string, App[]][] = [
    ["on its critical path", critical],
    ["upstream", upstream.filter((other) => !critical.includes(other))],
    ["downstream", run.apps.filter((other) => follows(other) && !critical.includes(other))],
  ];
  const rows = roles.flatMap(([role, apps]) =>
    apps.map((other) => {
      const stretch = path.find((step) => step.app === other);
      return [
        ...[appCell(other), other.name ?? "", other === app ? "itself" : role, queueCell(other.queue)],
        ...[
          momentCell(other.submitted),
          momentCell(other.finished),
          stretch ? lost(stretch) : null,
          lossCell(stretch && mainLoss(stretch)),
        ],
      ];
    }),
  );
  if (rows.length < 2) return null;
  const columns = [
    col("application"),
    col("name"),
    col("is"),
    col("queue"),
    col("submitted", "moment"),
    col("ended", "moment"),
    col("lost", "duration"),
    col("mostly to"),
  ];
  return (
    <Section title={title}>
      <Table title={title} searchable columns={columns} rows={rows} />
    </Section>
  );
}
