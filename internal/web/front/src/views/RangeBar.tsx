import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { length, type Period } from "../period";
import { type PageState, usePage } from "../state";
import { duration } from "../units";
import { Menu } from "./pieces";

/** Shows the range and lets the reader type one. `all` is what is shown without one: the run, or an application's life. */
export function RangeBar({ all, allName }: { all: Period; allName: string }): JSX.Element {
  const page = usePage();
  const { clock } = page;
  const chosen = page.chosen.value;
  const { from, to } = chosen ?? all;
  const [typed, setTyped] = useState({ from: "", to: "" });
  const [problem, setProblem] = useState("");
  useLayoutEffect(() => {
    setTyped({ from: clock.write(from), to: clock.write(to) });
    setProblem("");
  }, [clock, from, to]);

  const apply = (event: Event): void => {
    event.preventDefault();
    const read = readRange(page, typed, { from, to });
    setProblem(typeof read === "string" ? read : "");
    if (typeof read !== "string") page.choose(read);
  };
  /** It keeps its length at the ends of the run. */
  const move = (begin: number, lasts: number): void => {
    const first = Math.max(0, Math.min(clock.end - lasts, Math.round(begin)));
    page.choose({ from: first, to: first + lasts });
  };
  const field = (name: "from" | "to", label: string): JSX.Element => (
    <label>
      {label}
      <input
        name={name}
        value={typed[name]}
        size={clock.isDated ? 17 : 9}
        onInput={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })}
      />
    </label>
  );
  const lasts = to - from;
  const run = page.runs[0];
  const resources = run?.packed.resources ?? [];
  return (
    <form class={`range ${chosen ? "chosen" : ""}`} aria-label="Range of time" onSubmit={apply}>
      <span class="controls">
        {field("from", "From")}
        {field("to", "to")}
        <button type="submit">Show</button>
      </span>
      <span class="controls">
        <button type="button" onClick={() => move(from - lasts, lasts)}>
          Earlier
        </button>
        <button type="button" onClick={() => move(to, lasts)}>
          Later
        </button>
        <button type="button" onClick={() => move(from - lasts / 2, 2 * lasts)}>
          Wider
        </button>
        <button type="button" aria-disabled={!chosen} onClick={() => page.choose()}>
          Reset
        </button>
      </span>
      <Menu
        label="Resource"
        choices={resources.map((_, i) => run?.resource(i).name ?? "")}
        chosen={page.resource.value}
        choose={(i) => page.change({ resource: i === 0 ? undefined : resources[i] })}
      />
      <output class={problem && "bad"}>
        {problem || `${chosen ? "A range" : allName}: ${duration(length({ from, to }))}, ${clock.between({ from, to })}.`}
        {!problem && !chosen && <span class="hint"> Drag across a chart of time to choose a range.</span>}
      </output>
    </form>
  );
}

/** Returns the range that was typed, or else what is wrong with it. A time of day is on the day that is shown. */
function readRange({ clock }: PageState, typed: { from: string; to: string }, shown: Period): Period | string {
  const read = (name: "from" | "to", after: number, otherwise: number): number | undefined => {
    if (typed[name] === clock.write(shown[name])) return shown[name];
    return typed[name].trim() ? clock.read(typed[name], after) : otherwise;
  };
  const midnight = clock.isDated ? (clock.read(clock.write(shown.from).slice(0, 10), 0) ?? 0) : 0;
  const isWeekday = /^\s*[a-z]/i.test(typed.from);
  const from = read("from", isWeekday ? 0 : Math.max(0, midnight), 0);
  const to = read("to", (from ?? 0) + 1, clock.end);
  if (from === undefined || to === undefined) {
    const forms = clock.isDated ? `a time of day such as 01:00 or Tue 01:00, a timestamp such as ${clock.write(0).slice(0, 16)}, or ` : "";
    return `Cannot read "${from === undefined ? typed.from : typed.to}". Write ${forms}a time since the start such as 1h30m.`;
  }
  if (to <= from) return "The end must be later than the start.";
  if (from >= clock.end || to <= 0) return `That is outside the run, which lasts ${clock.between({ from: 0, to: clock.end })}.`;
  return { from, to };
}
