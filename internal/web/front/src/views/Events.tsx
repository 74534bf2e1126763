import type { JSX } from "preact";
import { eventColors, eventName, eventsIn } from "../chart/marks";
import type { Cell, Note } from "../document";
import { minute, type Period } from "../period";
import type { RunEvent } from "../run/data";
import { label, never, type Run } from "../run/run";
import { usePage } from "../state";
import { count } from "../units";
import { col, Section } from "./pieces";
import { Table } from "./Table";

const title = "Faults, scaling and refreshes";

function whom(event: RunEvent, run: Run): Note {
  const most = 8;
  const scenario = run.name || undefined;
  const queues = event.queues.map((queue) => ({ text: queue, link: { queue, scenario } }));
  const apps = event.apps.slice(0, most).map((id) => {
    const app = run.byID.get(id);
    return app ? { text: label(app), link: { app: id, scenario } } : { text: id };
  });
  const more = event.apps_hit - apps.length;
  const pieces = [...queues, ...apps, ...(more > 0 ? [{ text: `and ${count(more)} more` }] : [])];
  return { text: pieces.map(({ text }) => text).join(", "), pieces };
}

/** Lists the events of some runs in a period. With `keep` it lists only some. */
export function Events({ runs, period, keep }: { runs: Run[]; period: Period; keep?: (event: RunEvent) => boolean }): JSX.Element | null {
  const { clock } = usePage();
  const eventsOf = (run: Run): RunEvent[] => (keep ? run.events.filter(keep) : run.events);
  if (runs.every((run) => eventsOf(run).length === 0)) return null;
  const columns = [
    ...[col("event"), col("struck", "moment"), col("noticed", "moment"), col("lasts", "duration")],
    ...[col("containers lost", "count"), col("whom it hit"), ...(runs.length > 1 ? [col("under")] : [])],
  ];
  const rows = runs.flatMap((run) =>
    eventsIn(eventsOf(run), period).map((event): Cell[] => {
      const [struck, noticed] = [event.struck_ms, event.noticed_ms];
      const around = Math.max(noticed - struck, Math.min(15 * minute, Math.round(clock.end / 10)));
      const link = { from: Math.max(0, struck - around), to: Math.max(struck, noticed) + around, section: "Use and backlog" };
      const name = { text: eventName(event), color: eventColors[event.kind], link };
      return [
        name,
        struck,
        noticed === never || event.kind === "scaling" ? null : noticed,
        event.lasts_ms || null,
        event.containers,
        whom(event, run),
        run.name,
      ];
    }),
  );
  return (
    <Section title={title}>
      <p>
        {rows.length
          ? "The charts of time mark each with ▼, in the colour that it has here. A click on a row shows the time around it."
          : "There was none in this range."}
      </p>
      <Table title={title} searchable columns={columns} rows={rows.map((row) => row.slice(0, columns.length))} />
    </Section>
  );
}
