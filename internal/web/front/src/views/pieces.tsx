// The small things that every view is made of.
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import type { Column, Note, Unit } from "../document";
import { type Place, toHash } from "../place";
import { usePage } from "../state";

export const col = (name: string, unit: Unit = ""): Column => ({ name, unit });

export function Link({ to, children }: { to: Place; children: ComponentChildren }): JSX.Element {
  const page = usePage();
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // the reader wants another tab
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
  if (notes.length === 0) return null;
  const wordsFor = (link: Place): string => (link.app === undefined ? "See the evidence" : "See this application");
  return (
    <ul class="findings">
      {notes.map(({ text, tone, link }, i) => (
        <li key={i} class={tone}>
          {text} {link && <Link to={link}>{wordsFor(link)}</Link>}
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
