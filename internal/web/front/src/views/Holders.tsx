import type { JSX } from "preact";
import { groupBy, largestFirst, sum } from "../lists";
import type { Holder, Holders } from "../run/holders";
import type { Run } from "../run/run";
import { usePage } from "../state";
import { percent } from "../units";
import { appCell, appColumns, useQueueCell } from "./cells";
import { col, Section } from "./pieces";
import { Table } from "./Table";

const title = "Who held the room";

export function HoldersSection({ run, holders }: { run: Run; holders: Holders }): JSX.Element {
  const queueCell = useQueueCell();
  const resource = usePage().resource.value;
  const { unit } = run.resource(resource);
  const columns = [
    ...appColumns,
    col("share", "percent"),
    col("idle", "percent"),
    col("at most", unit),
    col("at", "moment"),
    col("its queue was"),
  ];
  const rows = holders.apps.map((holder) => {
    const { app, share, idle, peak, peakAt } = holder;
    return [
      appCell(app),
      app.name ?? "",
      queueCell(app.queue),
      app.user,
      share,
      idle / share,
      peak[resource] ?? 0,
      peakAt,
      guaranteeWords(run, holder),
    ];
  });
  return (
    <Section title={title}>
      {rows.length === 0 && holders.own === 0 ? (
        <p>No wait was for room that an application held.</p>
      ) : (
        <p>
          {rows.length > 0 && "These held what was lacking, while it was waited for. "}
          The waiting application itself held {percent(holders.own)}.
          {rows.length > 1 && ` By queue: ${largestShares(holders, "queue")}. By user: ${largestShares(holders, "user")}.`}
        </p>
      )}
      <Table title={title} searchable columns={columns} rows={rows} />
    </Section>
  );
}

function largestShares({ apps }: Holders, by: "queue" | "user"): string {
  const shares = [...groupBy(apps, ({ app }) => app[by])].map(([name, own]) => ({ name, share: sum(own, (holder) => holder.share) }));
  return largestFirst(shares, ({ share }) => share)
    .slice(0, 3)
    .map(({ name, share }) => `${name || "others"} ${percent(share)}`)
    .join(", ");
}

/** It looks at the holder's queue in the interval of the holder's peak. */
function guaranteeWords(run: Run, { app, peakAt }: Holder): string {
  const columns = run.queues.get(app.queue);
  if (!columns) return "";
  const then = (values?: number[]): number => values?.[Math.min(values.length - 1, Math.floor(peakAt / run.packed.interval))] ?? 0;
  return then(columns.used_memory_mb_peak) > then(columns.guarantee_memory_mb) ? "over its guarantee" : "within its guarantee";
}
