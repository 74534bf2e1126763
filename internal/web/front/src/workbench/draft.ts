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

const added = <T extends Item>(list: T[], before: T[]): T[] => list.filter((item) => spell(item) && !includes(before, item));

function changesIn(list: ListField): number {
  const [now, before] = [draft.value[list], given.value[list]];
  return Math.max(added<Item>(now, before).length, added<Item>(before, now).length); // an item that is edited is one change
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

/** Adds to a list the items that another has, and the given one has not. */
const joined = <T extends Item>(now: T[], then: T[], first: T[]): T[] => [...now, ...added(then, [...first, ...now])];

/** A remedy holds only with the changes of the draft that it was found for, so those come with it. */
export function apply({ settings, what_if = [], nodes }: Remedy, foundFor: Partial<Draft>): void {
  const [now, then, first] = [draft.value, whole(foundFor), given.value];
  edit({
    ...Object.fromEntries(textFields.map((field) => [field, then[field] || now[field]])),
    ...(nodes && { nodes }),
    settings: { ...now.settings, ...then.settings, ...settings },
    what_if: joined(joined(now.what_if, then.what_if, first.what_if), what_if, []),
    targets: joined(now.targets, then.targets, first.targets),
    timeline: joined(now.timeline, then.timeline, first.timeline),
    faults: joined(now.faults, then.faults, first.faults),
  });
}
