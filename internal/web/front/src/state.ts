import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { Clock } from "./clock";
import type { Note, PageDocument } from "./document";
import type { Period } from "./period";
import type { Place } from "./place";
import { Run } from "./run/run";
import { prefersDark } from "./scheme";

/** What a larger page, such as the workbench, gives to one that it shows. */
export interface Host {
  isDark: Signal<boolean>;
  afterFinding: (note: Note) => ComponentChildren;
  code: (text: string) => JSX.Element;
}

/** All that the views of a page share. They read nothing else, so a page may come from a file or from a server. */
export class PageState {
  readonly runs: Run[];
  readonly clock: Clock;
  readonly place: Signal<Place> = signal({});
  readonly isDark: Signal<boolean>;
  readonly isPrinting: Signal<boolean> = signal(false);
  /** The place from which the reader opened an application. */
  cameFrom: Place = {};
  /** These keep how the reader left each table, and how far each view was scrolled, for when they come back. */
  readonly tables = new Map<string, object>();
  readonly scrolls = new Map<string, number>();
  private readonly given = new Map<string, Map<string, number>>();

  /** The range of time that was chosen, within the run, if any. */
  readonly chosen: ReadonlySignal<Period | undefined>;
  /** The chosen range, or else the whole run. */
  readonly range: ReadonlySignal<Period>;
  /** An index into the resources of the first run. */
  readonly resource: ReadonlySignal<number>;

  constructor(
    readonly document: PageDocument,
    readonly host?: Host,
  ) {
    this.isDark = host?.isDark ?? signal(prefersDark());
    this.runs = document.blocks.flatMap((block) => block.runs ?? []).map((packed) => new Run(packed));
    const end = Math.max(1, ...this.runs.map((run) => run.end));
    this.clock = new Clock(this.runs[0]?.packed.origin ?? 0, end);
    const from = computed(() => Math.max(0, this.place.value.from ?? 0));
    const to = computed(() => Math.min(end, this.place.value.to ?? end));
    this.chosen = computed(() => (from.value < to.value && to.value - from.value < end ? { from: from.value, to: to.value } : undefined));
    this.range = computed(() => this.chosen.value ?? { from: 0, to: end });
    this.resource = computed(() => Math.max(0, this.runs[0]?.packed.resources.indexOf(this.place.value.resource ?? "") ?? 0));
  }

  /** Where a link leads. It keeps the choice of a resource and of a scenario. */
  resolve(link: Place): Place {
    const { resource, scenario } = this.place.value;
    return { resource, scenario, ...link };
  }

  /** A large report leaves out some applications that its tables name. */
  leadsSomewhere(link?: Place): link is Place {
    return link !== undefined && (link.app === undefined || this.runs.some((run) => run.byID.has(link.app ?? "")));
  }

  follow(link: Place): void {
    if (this.place.value.app === undefined) this.cameFrom = this.place.value;
    this.place.value = this.resolve(link);
  }

  change(changes: Place): void {
    this.place.value = { ...this.place.value, section: undefined, ...changes };
  }

  choose(period?: Period): void {
    this.change({ from: period?.from, to: period?.to });
  }

  /** A queue or a user keeps the colour that it first had, unless another in the same chart has that one. */
  colorsOf(kind: string, names: string[]): string[] {
    const given = this.given.get(kind) ?? new Map<string, number>();
    this.given.set(kind, given);
    const taken = new Set<number>();
    const { length } = this.document.colors;
    return names.map((name) => {
      let index = given.get(name) ?? given.size % length;
      given.set(name, index);
      while (taken.has(index) && taken.size < length) index = (index + 1) % length;
      taken.add(index);
      return this.color(index);
    });
  }

  color(index: number): string {
    return this.document.colors[index % this.document.colors.length] ?? "";
  }
}

export const PageContext = createContext<PageState | undefined>(undefined);

export function usePage(): PageState {
  const page = useContext(PageContext);
  if (!page) throw new Error("a view is outside its page");
  return page;
}
