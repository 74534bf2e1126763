// What the workbench adds to the views of a report.
import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Note, Remedy } from "../../document";
import { prefersDark } from "../../scheme";
import type { Host } from "../../state";
import { canRun, jobOf } from "../bench";
import type { Order, View } from "../contract";
import { apply, isApplied } from "../draft";
import { revealRemedy } from "../editor/reveal";
import { start } from "../orders";
import { Code } from "./Code";

export const isDark: Signal<boolean> = signal(prefersDark());

export function hostFor(job: number, view: View): Host {
  return {
    isDark,
    afterFinding: (note) => view === "report" && canRun.value && <FindingButtons job={job} note={note} />,
    code: (text) => <Code text={text} />,
  };
}

/** The application or the range that a finding is about. A link leaves out a start of 0. */
function subjectOf({ about, link }: Note): Partial<Order> | undefined {
  const { app, from = 0, to } = about ?? link ?? {};
  if (app !== undefined) return { app };
  if (to !== undefined) return { from_ms: Math.round(from), to_ms: Math.round(to) };
  return from > 0 ? { from_ms: Math.round(from) } : undefined;
}

function FindingButtons({ job, note }: { job: number; note: Note }): JSX.Element | null {
  const subject = subjectOf(note);
  if (!subject && !note.remedy && note.tone !== "bad") return null;
  return (
    <span class="buttons">
      <button type="button" onClick={() => start({ kind: "try", of: job, ...subject })}>
        Try remedies
      </button>
      {note.remedy && <ApplyButton job={job} remedy={note.remedy} />}
    </span>
  );
}

export function ApplyButton({ job, remedy }: { job: number; remedy: Remedy }): JSX.Element {
  const isDone = isApplied(remedy);
  const applyAndReveal = (): void => {
    apply(remedy, jobOf(job)?.draft ?? {});
    revealRemedy(remedy);
  };
  return (
    <button type="button" title={remedy.text} aria-disabled={isDone} onClick={applyAndReveal}>
      {isDone ? "In the draft" : "Apply to draft"}
    </button>
  );
}
