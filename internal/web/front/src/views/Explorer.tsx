import type { JSX } from "preact";
import { Chart, EventsContext } from "../chart/Chart";
import type { Run } from "../run/run";
import { usePage } from "../state";
import { AppView } from "./AppView";
import { Comparison } from "./Comparison";
import { Overview } from "./Overview";
import { Link, Menu, Section } from "./pieces";
import { RangeBar } from "./RangeBar";
import { strip } from "./use";

/** The views that follow the range: of the whole cluster, of a queue or of an application. */
export function Explorer(): JSX.Element | null {
  const page = usePage();
  const { app, queue, scenario } = page.place.value;
  const run = page.runs.find(({ name }) => name === scenario) ?? page.runs.find(({ byID }) => byID.has(app ?? "")) ?? page.runs[0];
  if (!run) return null;
  if (app === undefined && queue === undefined) {
    return <Ranged run={run} queue={run.root} content={page.runs.length > 1 ? <Comparison /> : <Overview run={run} queue={run.root} />} />;
  }
  const names = page.runs.map(({ name }) => name);
  const { from, to } = page.place.value;
  return (
    <EventsContext value={run.events}>
      <p class="back">
        <Link to={app === undefined ? { from, to } : page.cameFrom}>
          ← {app !== undefined && page.cameFrom.queue !== undefined ? page.cameFrom.queue : "The whole cluster"}
        </Link>
        {names.length > 1 && (
          <Menu label="Under" choices={names} chosen={names.indexOf(run.name)} choose={(i) => page.change({ scenario: names[i] })} />
        )}
      </p>
      {app === undefined ? <QueueView key={queue} run={run} queue={queue ?? ""} /> : <AppView key={app} run={run} id={app} />}
    </EventsContext>
  );
}

function QueueView({ run, queue }: { run: Run; queue: string }): JSX.Element {
  const isKnown = run.queues.has(queue) || run.measured.some((app) => run.isWithin(app.queue, queue));
  return (
    <Section title={`Queue ${queue}`}>
      {isKnown ? (
        <Ranged run={run} queue={queue} content={<Overview run={run} queue={queue} />} />
      ) : (
        <p>No application of this report ran in such a queue. Give its full path, such as root.etl.</p>
      )}
    </Section>
  );
}

function Ranged({ run, queue, content }: { run: Run; queue: string; content: JSX.Element }): JSX.Element {
  const page = usePage();
  const all = { from: 0, to: page.clock.end };
  const leftOut = page.runs.flatMap(({ name, packed }) => (packed.leftOut ? [name && `Under ${name}:`, ...packed.leftOut] : []));
  return (
    <>
      <RangeBar all={all} allName="The whole run" />
      <div class="strip">
        <Chart drawing={strip(run, queue, page.resource.value, all)} highlight={page.chosen.value} />
      </div>
      {leftOut.length > 0 && <p class="left-out">This report leaves some things out, to stay small. {leftOut.join(" ")}</p>}
      {content}
    </>
  );
}
