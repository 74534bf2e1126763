// The small things that every view is made of.
import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import type { Column, Note, Unit } from "../document";
import { type Place, toHash } from "../place";
import { usePage } from "../state";

export const col = (name: string, unit: Unit = ""): Column => ({ name, unit });

export function Brand({ isDark }: { isDark: Signal<boolean> }): JSX.Element {
  const toggleTheme = (): void => {
    isDark.value = !isDark.value;
  };
  return (
    <p class="brand">
      yarnsim
      <button type="button" aria-pressed={isDark.value} onClick={toggleTheme}>
        Dark theme
      </button>
    </p>
  );
}

/** With one of these keys held, a click on a link asks for another tab or window. */
export const wantsAnotherTab = (event: MouseEvent): boolean => event.ctrlKey || event.metaKey || event.shiftKey;

export function Link({ to, children }: { to: Place; children: ComponentChildren }): JSX.Element {
  const page = usePage();
  const follow = (event: MouseEvent): void => {
    if (wantsAnotherTab(event)) return;
    event.preventDefault();
    page.follow(to);
  };
  return (
    <a href={toHash(page.resolve(to))} onClick={follow}>
      {children}
    </a>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section>
      <h2 tabIndex={-1}>{title}</h2>
      {children}
    </section>
  );
}

export function Findings({ notes }: { notes: Note[] }): JSX.Element | null {
  const { host } = usePage();
  if (notes.length === 0) return null;
  const wordsFor = (link: Place): string => (link.app === undefined ? "See the evidence" : "See this application");
  return (
    <ul class="findings">
      {notes.map((note, i) => (
        <li key={i} class={note.tone}>
          {note.text} {note.link && <Link to={note.link}>{wordsFor(note.link)}</Link>}
          {host?.afterFinding(note)}
        </li>
      ))}
    </ul>
  );
}

export function Figures({ figures }: { figures: [label: string, value: string][] }): JSX.Element {
  return (
    <dl class="figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Menu(props: { label: string; choices: string[]; chosen: number; choose: (index: number) => void }): JSX.Element {
  const id = useId();
  return (
    <span class="menu">
      <label for={id}>{props.label}</label>
      <select id={id} value={props.chosen} onChange={(event) => props.choose(event.currentTarget.selectedIndex)}>
        {props.choices.map((choice, i) => (
          <option key={i} value={i}>
            {choice}
          </option>
        ))}
      </select>
    </span>
  );
}
