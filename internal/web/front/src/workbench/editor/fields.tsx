// The small things that the editor is made of.
import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { Setting } from "../contract";
import { draft, edit, given, isChanged, set, type TextField, textOf, undo } from "../draft";
import { Findings, type Ties, tiesTo, useFieldFindings } from "./findings";

/** What is folded away is not drawn, so its findings go to the top. */
export function Part({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(true);
  return (
    <section aria-label={`${title} of the draft`}>
      <h2>
        <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {title}
        </button>
      </h2>
      {isOpen && children}
    </section>
  );
}

interface TextProps extends Ties {
  value: string;
  change: (text: string) => void;
  id?: string;
  name?: string;
  class?: string;
  title?: string;
  list?: string;
  placeholder?: string;
  "aria-label"?: string;
}

export function Text({ change, ...attributes }: TextProps): JSX.Element {
  return <input type="text" autocomplete="off" spellcheck={false} {...attributes} onInput={(event) => change(event.currentTarget.value)} />;
}

/** It keeps its room while there is nothing to undo, so that a slider does not change its length under the hand. */
export function Undo({ what, isNeeded, act }: { what: string; isNeeded: boolean; act: () => void }): JSX.Element {
  const undoAndStay = (event: Event): void => {
    (event.currentTarget as Element).closest(".field")?.querySelector<HTMLElement>("input[type=text], select")?.focus();
    act();
  };
  return (
    <button type="button" class={`undo ${isNeeded ? "" : "spare"}`} aria-label={`Undo ${what}`} onClick={undoAndStay}>
      Undo
    </button>
  );
}

/** A field of the draft that is one text, typed or chosen. Empty leaves it as it was given. */
export function PlainField(props: { field: TextField; label: string; unchanged: string; choices?: string[] }): JSX.Element {
  const { field, label, unchanged, choices } = props;
  const placed = useFieldFindings(field);
  const id = useId();
  const value = draft.value[field];
  const isEdited = value !== given.value[field];
  const change = (text: string): void => edit({ [field]: text });
  return (
    <div class={`field ${isEdited ? "changed" : ""}`}>
      <div class="line">
        <label for={id}>{label}</label>
        {choices ? (
          <select id={id} name={field} value={value} {...tiesTo(placed)} onChange={(event) => change(event.currentTarget.value)}>
            <option value="">{unchanged}</option>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <Text id={id} name={field} value={value} placeholder={unchanged} {...tiesTo(placed)} change={change} />
        )}
        <Undo what={label} isNeeded={isEdited} act={() => change(given.value[field])} />
      </div>
      <Findings {...placed} />
    </div>
  );
}

export function SettingField({ setting, label }: { setting: Setting; label: string }): JSX.Element {
  const field = `settings.${setting.key}`;
  const placed = useFieldFindings(field);
  const id = useId();
  const isEdited = isChanged(setting);
  return (
    <div class={`field setting ${isEdited ? "changed" : ""}`}>
      <label for={id}>{label}</label>
      <div class="line">
        <Text id={id} name={field} value={textOf(setting)} {...tiesTo(placed)} change={(text) => set([[setting, text]])} />
        <Undo what={setting.key} isNeeded={isEdited} act={() => undo([setting])} />
      </div>
      <Findings {...placed} />
      <Meaning setting={setting} />
    </div>
  );
}

const caveats: Partial<Record<Setting["status"], string>> = {
  approximated: "yarnsim approximates it.",
  ignored: "yarnsim ignores it.",
  "no-effect": "It has no effect on a run.",
};

export function Meaning({ setting }: { setting: Setting }): JSX.Element {
  const pieces = setting.meaning.split("`").map((piece, i) => (i % 2 === 1 ? <code key={i}>{piece}</code> : piece));
  const facts = [
    setting.default && `Default: ${setting.default}.`,
    isChanged(setting) && setting.base && `Was: ${setting.base}.`,
    caveats[setting.status],
  ];
  return (
    <p class="hint">
      {pieces} {facts.filter(Boolean).join(" ")}
    </p>
  );
}
