// What the server sends and takes. ../../../server/openapi.yaml says what each field means.
import type { Remedy } from "../document";

export interface Workbench {
  title: string;
  folder: string;
  first: number;
  read_only?: string;
  draft: Partial<Draft>;
  schedulers: string[];
  actions: Action[];
  jobs: Job[];
}

export interface Action {
  name: string;
  target: "nodes" | "application" | "other";
  takes_value: boolean;
  can_last: boolean;
}

/** An event of the timeline, or a random fault. */
export type Incident = Partial<Record<"at" | "action" | "target" | "value" | "lasts" | "every" | "per" | "from" | "until", string>>;

export interface Draft {
  scheduler: string;
  settings: Record<string, string>;
  nodes: string;
  node_memory: string;
  node_vcores: string;
  what_if: string[];
  targets: string[];
  timeline: Incident[];
  faults: Incident[];
}

export interface Review {
  ok: boolean;
  findings: Finding[];
  scheduler: string;
  nodes: number;
  cluster: string;
  nodes_listed?: boolean;
  racks?: string[];
  queues: Queue[];
  settings: Setting[];
}

export interface Finding {
  level: "error" | "warning" | "note";
  message: string;
  field?: string;
  queue?: string;
}

export interface Queue {
  path: string;
  parent: string;
  partition: string;
  subcluster?: string;
  leaf: boolean;
  guarantee: string;
  maximum: string;
  user_maximum?: string;
  ams?: number;
  share: number;
  was?: string;
  share_form?: "percent" | "weight" | "amounts";
  settings: Setting[];
}

export interface Setting {
  key: string;
  name: string;
  value: string;
  base: string;
  default: string;
  meaning: string;
  status: "modelled" | "approximated" | "ignored" | "no-effect" | "unknown";
}

export interface Order {
  kind: "run" | "plan" | "tune" | "try";
  name?: string;
  draft?: Draft;
  of?: number;
  app?: string;
  from_ms?: number;
  to_ms?: number;
}

export type View = "comparison" | "report" | "answer" | "takeaway";

export interface Job {
  id: number;
  kind: Order["kind"] | "result" | "baseline";
  name: string;
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
  progress?: number;
  doing?: string;
  error?: string;
  started: string;
  draft: Partial<Draft>;
  baseline?: number;
  of?: number;
  outdated?: boolean;
  command?: string;
  targets?: "met" | "missed" | "cannot tell";
  remedies?: Remedy[];
  views: View[];
  downloads: string[];
}
