// The scenario that this tab edits.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Remedy } from "../document";
import { sum } from "../lists";
import { bench } from "./bench";
import type { Draft, Incident, Setting } from "./contract";

export const textFields = ["scheduler", "nodes", "node_memory", "node_vcores"] as const;
export const listFields = ["what_if", "targets", "timeline", "faults"] as const;
export type TextField = (typeof textFields)[number];
export type ListField = (typeof listFields)[number];
export type Item = string | Incident;

/** The server leaves out what is empty. */
function whole(part: Partial<Draft> = {}): Draft {
  const texts = { scheduler: "", nodes: "", node_memory: "", node_vcores: "" };
  return { ...texts, settings: {}, what_if: [], targets: [], timeline: [], faults: [], ...part };
}

/** What the workbench was started with. */
export const given: ReadonlySignal<Draft> = computed(() => whole(bench.value?.draft));
/** There is none until something is changed. */
export const edited: Signal<Draft | undefined> = signal();
export const draft: ReadonlySignal<Draft> = computed(() => edited.value ?? given.value);

/** A list that it leaves out stays as it was given. Without a draft, all does. */
export function load(next?: Partial<Draft>): void {
  edited.value = next && { ...given.value, ...next };
}

export const edit = (changes: Partial<Draft>): void => load({ ...draft.value, ...changes });

export const textOf = ({ key, base }: Setting): string => draft.value.settings[key] ?? base;
export const isChanged = ({ key }: Setting): boolean => key in draft.value.settings;

/** A setting that is back at its base leaves the draft. */
export function set(values: [Setting, string][]): void {
  const settings = { ...draft.value.settings };
  for (const [{ key, base }, value] of values) {
    if (value === base) delete settings[key];
    else settings[key] = value;
  }
  edit({ settings });
}

export const undo = (settings: Setting[]): void => set(settings.map((setting) => [setting, setting.base]));

/** It is the same for equal items, and empty for a blank one. */
export function spell(item: Item): string {
  if (typeof item === "string") return item.trim();
  const filled = Object.entries(item).filter(([, value]) => value);
  const words = filled.map(([key, value]) => `${key} ${value}`);
  return words.sort().join(", ");
}

export function includes(items: Item[], item: Item): boolean {
  const spelled = spell(item);
  return items.some((other) => spell(other) === spelled);
}

function changesIn(list: ListField): number {
  const lacking = (items: Item[], among: Item[]): number => items.filter((item) => spell(item) && !includes(among, item)).length;
  const [now, before] = [draft.value[list], given.value[list]];
  return Math.max(lacking(now, before), lacking(before, now)); // an item that is edited is one change
}

export const changes: ReadonlySignal<number> = computed(() => {
  const texts = textFields.filter((field) => draft.value[field] !== given.value[field]);
  return texts.length + Object.keys(draft.value.settings).length + sum(listFields, changesIn);
});

export function isApplied({ settings = {}, what_if = [], nodes }: Remedy): boolean {
  const now = draft.value;
  const hasSettings = Object.entries(settings).every(([key, value]) => now.settings[key] === value);
  return hasSettings && what_if.every((item) => includes(now.what_if, item)) && (!nodes || nodes === now.nodes);
}

export function apply({ settings, what_if = [], nodes }: Remedy): void {
  const now = draft.value;
  edit({
    settings: { ...now.settings, ...settings },
    what_if: [...now.what_if, ...what_if.filter((item) => !includes(now.what_if, item))],
    nodes: nodes || now.nodes,
  });
}
