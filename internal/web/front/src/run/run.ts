import type { Unit } from "../document";
import type { Period } from "../period";
import type { Columns, EpisodeKind, PackedApp, PackedRun, Part, Room, RunEvent } from "./data";

export const never = -1;

/** The time that one part had within a period. That is all of it, unless parts took turns there. */
export interface Span extends Period {
  length: number;
  part: Part;
  room?: Room;
}

/** What an application held, or had asked for, on average. */
export interface Holding extends Period {
  partition: number;
  am: number;
  idle: number;
  amounts: number[];
}

export interface Episode extends Period {
  kind: EpisodeKind;
  name: string;
  count: number;
  /** The time of the event behind a loss. */
  struck: number;
}

/** What figures and distributions need of an application. */
export interface Measured {
  id?: string;
  queue: string;
  submitted: number;
  start: number | null;
  duration: number | null;
  /** How many applications it stands for. */
  weight: number;
}

export interface App extends Measured, Omit<PackedApp, "spans" | "holdings" | "asks" | "episodes"> {
  id: string;
  due: number;
  finished: number;
  /** Its finish, or else the end of the run. */
  until: number;
  slowdown: number | null;
  lateness: number | null;
  spans: Span[];
  holdings: Holding[];
  asks: Holding[];
  episodes: Episode[];
}

/** What the cluster had: the nodes first, and then each resource. */
export interface Size extends Period {
  active: number[];
  paid: number[];
}

export class Run {
  readonly name: string;
  readonly end: number;
  readonly root: string;
  readonly events: RunEvent[];
  readonly sizes: Size[];
  readonly apps: App[];
  /** The applications, and the sums of those that are left out. Together they hold all that is in use. */
  readonly everything: App[];
  readonly measured: Measured[];
  readonly byID: Map<string, App>;
  readonly queues: Map<string, Columns>;

  constructor(readonly packed: PackedRun) {
    this.name = packed.name;
    this.end = packed.end;
    this.root = packed.queues?.[0]?.name ?? "root";
    this.events = packed.events ?? [];
    this.sizes = unpackSizes(packed);
    this.apps = (packed.apps ?? []).map((app) => unpackApp(app, packed));
    this.everything = this.apps.concat((packed.rest ?? []).map((app) => unpackApp(app, packed)));
    this.measured = unpackSample(packed).concat(this.apps.filter((app) => !app.warmUp));
    this.byID = new Map(this.apps.map((app) => [app.id, app]));
    this.queues = new Map(packed.queues?.map((queue) => [queue.name, queue.columns]));
  }

  /** Whether it has the holdings of every application. */
  get isWhole(): boolean {
    return this.packed.keepsSpans && !this.packed.rest;
  }

  /** Whether a range has all of the run. */
  isAllOf(range: Period): boolean {
    return range.from === 0 && range.to >= this.end;
  }

  resource(index: number): { column: string; name: string; unit: Unit } {
    const column = this.packed.resources[index] ?? "";
    return index === 0 ? { column, name: "memory", unit: "memory" } : { column, name: column, unit: "number" };
  }

  /** Whether a queue is another or lies below it. The root has even the applications that no queue took. */
  isWithin(queue: string, parent: string): boolean {
    return parent === this.root || queue === parent || (queue.startsWith(parent) && queue[parent.length] === ".");
  }
}

/** How a sentence names an application. */
export function label(app: App): string {
  if (!app.id) return `the unlisted applications of ${[app.user, app.queue].filter(Boolean).join(" in ") || "other queues"}`;
  return app.name && app.name !== app.id ? `${app.id} (${app.name})` : app.id;
}

/** Takes rows of a width apart. Each begins with the time since the row before began. */
function unpackRows<T>(cells: (number | null)[] = [], width: number, make: (from: number, row: number[]) => T): T[] {
  const rows: T[] = [];
  let from = 0;
  for (let at = 0; at < cells.length; at += width) {
    from += cells[at] ?? 0;
    rows.push(make(from, cells.slice(at + 1, at + width) as number[]));
  }
  return rows;
}

function unpackApp(app: PackedApp, run: PackedRun): App {
  const [due, submitted, finished] = app.times;
  const [start = null, duration = null, slowdown = null, lateness = null] = app.measures;
  const holdings = (cells?: number[]): Holding[] =>
    unpackRows(cells, 5 + run.resources.length, (from, [lasts = 0, partition = 0, am = 0, idle = 0, ...amounts]) => {
      return { from, to: from + lasts, partition, am, idle, amounts };
    });
  const spans = unpackRows(app.spans, 5, (from, [lasts = 0, others = 0, part = 0, room = -1]): Span => {
    return { from, to: from + lasts, length: lasts - others, part: run.parts[part] as Part, room: run.rooms[room] };
  });
  return {
    ...app,
    ...{ due, submitted, finished, start, duration, slowdown, lateness, spans },
    until: finished === never ? run.end : finished,
    weight: 1,
    holdings: holdings(app.holdings),
    asks: holdings(app.asks),
    episodes: (app.episodes ?? []).map(([kind, name, from, lasts, count, struck]) => ({
      kind,
      name,
      from,
      to: from + lasts,
      count,
      struck,
    })),
  };
}

function unpackSizes({ sizes, resources, end }: PackedRun): Size[] {
  const rows = unpackRows(sizes, 3 + 2 * resources.length, (from, row) => ({ from, row }));
  return rows.map(({ from, row }, i) => ({
    from,
    to: rows[i + 1]?.from ?? end,
    active: row.filter((_, at) => at % 2 === 0),
    paid: row.filter((_, at) => at % 2 === 1),
  }));
}

function unpackSample({ sample }: PackedRun): Measured[] {
  if (!sample) return [];
  return unpackRows(sample.rows, 4, (submitted, [queue = 0, start = null, duration = null]) => {
    return { submitted, queue: sample.queues[queue] ?? "", start, duration, weight: sample.weight };
  });
}
