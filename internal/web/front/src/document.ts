// What the Go package page writes. A file has it in a script element, and a server can send the same.
import type { Drawing } from "./chart/drawing";
import type { Place } from "./place";
import type { PackedRun } from "./run/data";

/** The empty unit is for text. A moment is milliseconds from the start of the run. */
export type Unit = "" | "count" | "number" | "duration" | "memory" | "percent" | "ratio" | "moment";

export interface Note {
  text: string;
  tone?: "good" | "bad" | "doubt";
  link?: Place;
  /** The number in the text. */
  value?: number | null;
  /** A share of 1, by which a cell is shaded. */
  heat?: number | null;
  /** The colour that stands for it in charts. */
  color?: string;
  /** Its text in pieces, each with a link of its own. */
  pieces?: Note[];
  /** What a finding proposes. */
  remedy?: Remedy;
  /** The application or range that a finding is about, where the reader is there already and needs no link. */
  about?: Place;
}

/** Changes that the workbench can lay over a draft. */
export interface Remedy {
  text: string;
  settings?: Record<string, string>;
  what_if?: string[];
  nodes?: string;
}

export type Cell = string | number | null | Note;

export interface Column {
  name: string;
  unit: Unit;
}

export interface TableData {
  columns: Column[];
  rows: Cell[][];
  /** Whether it can be searched, sorted and paged through. */
  searchable: boolean;
}

export interface ChartGroup {
  label: string;
  choices: { name: string; drawings: Drawing[] }[];
}

/** A block has one of its fields. */
export interface Block {
  heading?: string;
  text?: string;
  list?: string[];
  findings?: Note[];
  code?: string;
  table?: TableData;
  charts?: ChartGroup;
  runs?: PackedRun[];
}

export interface PageDocument {
  title: string;
  subtitle: string;
  colors: string[];
  blocks: Block[];
}
