import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { draft, edit, given, type Item, includes, type ListField, spell } from "../draft";
import { Text, Undo } from "./fields";
import { Findings, type Ties, tiesTo, useFieldFindings } from "./findings";

/** What the controls of one item get. */
export interface Controls<T> {
  item: T;
  /** Such as targets.0 and "target 1". */
  name: string;
  label: string;
  ties: Ties;
  change: (item: T) => void;
}

interface Props<T> {
  field: ListField;
  noun: string;
  blank: T;
  controls: (props: Controls<T>) => ComponentChildren;
}

/** One of the draft's lists. What it has lost of the given one is shown struck out, so that this can be undone too. */
export function List<T extends Item>(props: Props<T>): JSX.Element {
  const { field, noun, blank } = props;
  const box = useRef<HTMLDivElement>(null);
  const [items, before] = [draft.value[field] as T[], given.value[field] as T[]];
  const put = (next: T[]): void => edit({ [field]: next });
  const isLost = (item?: T): boolean => item !== undefined && !includes(items, item);
  const isNew = (item?: T): boolean => item !== undefined && !includes(before, item);
  const add = (): void => {
    put([...items, blank]);
    requestAnimationFrame(() => box.current?.querySelectorAll(".item")[items.length]?.querySelector<HTMLElement>("input, select")?.focus());
  };
  const remove = (at: number): void => {
    put(items.toSpliced(at, 1));
    box.current?.querySelector<HTMLElement>(".add")?.focus();
  };
  return (
    <div ref={box}>
      {items.map((item, at) => (
        <Entry
          key={at}
          list={props}
          at={at}
          item={item}
          isEdited={isNew(item)}
          original={isNew(item) && isLost(before[at]) ? before[at] : undefined}
          change={(next) => put(items.with(at, next))}
          remove={() => remove(at)}
        />
      ))}
      {before.map(
        (item, at) =>
          isLost(item) &&
          !isNew(items[at]) && (
            <div key={at} class="field line changed">
              <del class="name">{spell(item)}</del>
              <Undo what={`the removal of ${spell(item)}`} isNeeded act={() => put(items.toSpliced(at, 0, item))} />
            </div>
          ),
      )}
      <button type="button" class="add" onClick={add}>
        Add {noun}
      </button>
    </div>
  );
}

interface EntryProps<T> {
  list: Props<T>;
  at: number;
  item: T;
  isEdited: boolean;
  /** The given item that it was made from. */
  original?: T;
  change: (item: T) => void;
  remove: () => void;
}

function Entry<T extends Item>({ list, at, item, isEdited, original, change, remove }: EntryProps<T>): JSX.Element {
  const [name, label] = [`${list.field}.${at}`, `${list.noun} ${at + 1}`];
  const placed = useFieldFindings(name);
  return (
    <div class={`field item ${isEdited ? "changed" : ""}`}>
      <div class="line">
        {list.controls({ item, name, label, ties: tiesTo(placed), change })}
        {original !== undefined && <Undo what={label} isNeeded act={() => change(original)} />}
        <button type="button" class="undo" aria-label={`Remove ${label}`} onClick={remove}>
          Remove
        </button>
      </div>
      <Findings {...placed} />
    </div>
  );
}

export function TextList({ field, noun, example }: { field: "what_if" | "targets"; noun: string; example: string }): JSX.Element {
  const controls = ({ item, name, label, ties, change }: Controls<string>): JSX.Element => (
    <Text name={name} aria-label={label} placeholder={example} value={item} {...ties} change={change} />
  );
  return <List<string> field={field} noun={noun} blank="" controls={controls} />;
}
