// The cells that several tables have.
import type { Cell, Column, Note } from "../document";
import type { Part } from "../run/data";
import { type App, label, never } from "../run/run";
import { usePage } from "../state";
import { duration } from "../units";
import { col } from "./pieces";

export const momentCell = (at: number): Cell => (at === never ? null : at);

export function stateCell(app: App): Cell {
  if (app.submitted === never) return { text: "never submitted", tone: "bad" };
  const state = (app.lateness ?? 0) > 0 ? `${duration(app.lateness ?? 0)} late` : (app.state ?? "").toLowerCase();
  return app.failed || app.misses ? { text: state === "finished" ? "missed a target" : state, tone: "bad" } : state;
}

export const appColumns: Column[] = [col("application"), col("name"), col("queue"), col("user")];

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
