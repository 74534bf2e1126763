import type { JSX } from "preact";
import type { Note } from "../document";
import type { Holders } from "../run/holders";
import { label } from "../run/run";
import { percent } from "../units";
import { appCell, useQueueCell } from "./cells";
import { col, Section } from "./pieces";
import { Table } from "./Table";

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
