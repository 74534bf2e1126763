// A run as the Go package reports packs it. Times are milliseconds from the start, and -1 is a moment that never came.

/** The mean of each interval, by the column's name in the result's tables. A column that never moves has one value. */
export type Columns = Record<string, number[] | undefined>;

/** One of the things that an application's time goes on. */
export interface Part {
  name: string;
  /** It follows an application's name, as "waited for the AM limit of root.etl" does. */
  did: string;
  color: string;
  setting?: string;
  /** The setting of a second limit that refused at the same time. */
  also?: string;
  isWait?: boolean;
  /** Whether a change to the cluster or to a setting could win the time back. */
  isLoss?: boolean;
  lacksRoom?: boolean;
}

/** What a wait lacked: some partitions, or the part of them that lies under a limit. */
export interface Room {
  /** These are empty for any. */
  queue: string;
  user: string;
  /** Whether the limit counts applications, the memory of AMs, or else all that is held of the resource. */
  counts: "apps" | "ams" | "";
  resource: number;
  partitions: number[];
}

export interface PackedApp {
  /** It is empty for a sum of applications that the report leaves out. */
  id: string;
  name?: string;
  queue: string;
  user: string;
  /** Its home, in a federation. */
  subCluster?: string;
  type?: string;
  state?: string;
  diagnostics?: string;
  times: [due: number, submitted: number, finished: number];
  measures: (number | null)[];
  deadline?: number;
  containers?: number;
  /** Of the cluster, over its life. */
  ownShare?: number;
  failed?: boolean;
  /** A target or its deadline. */
  misses?: boolean;
  /** It takes its room, and no figure counts it. */
  warmUp?: boolean;
  after?: string[];
  parent?: string;
  /** These are the next step back along its critical path. */
  endedBy?: string;
  submittedBy?: string;
  atItsEnd?: boolean;
  /** A sentence for each cause and setting, with the numbers that decided. */
  waits?: string[];
  /** Rows of: the time since the row before began, the time to its end, what other parts had of that, the part, the room or -1. */
  spans?: number[];
  /** Rows of: the time since the row before began, the time to its end, the partition, AM memory, idle memory, each resource. */
  holdings?: number[];
  asks?: number[];
  episodes?: [kind: EpisodeKind, name: string, from: number, length: number, count: number, struck: number][];
}

export type EpisodeKind = "attempt" | "stage" | "loss";

/** A row of the events table. */
export interface RunEvent {
  kind: "fault" | "scaling" | "change";
  action: string;
  target?: string;
  nodes?: number;
  struck_ms: number;
  noticed_ms: number;
  lasts_ms: number;
  containers: number;
  apps_hit: number;
  apps: string[];
  queues: string[];
}

export interface PackedNodes {
  rows: string[];
  /** By resource, row and interval. Null is a time in which the nodes were not active. */
  percents: (number | null)[][][];
}

export interface PackedRun {
  name: string;
  origin: number;
  end: number;
  interval: number;
  measureFrom: number;

  /** Without spans it has only the total of each wait, spread over the application's life. */
  keepsSpans: boolean;
  resources: string[];
  /** Rows of: the time since the row before, the nodes that are active and paid for, and then both amounts of each resource. */
  sizes?: number[];
  /** The root is the first. */
  queues?: { name: string; columns: Columns }[];
  nodes?: PackedNodes;
  events?: RunEvent[];
  /** The first is the wait for upstream applications. */
  parts: Part[];
  rooms: Room[];
  apps?: PackedApp[];
  rest?: PackedApp[];
  /** Rows of: the time since the submission before, the queue, start, duration. Each stands for `weight` of the rest. */
  sample?: { weight: number; queues: string[]; rows: (number | null)[] };
  leftOut?: string[];
}
