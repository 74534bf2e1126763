// A finding stands beside its field if that is on screen, or else beside its queue, or else at the top.
import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import type { Finding } from "../contract";
import { findings } from "../review";

/** The fields and the queues that now show findings. A setting may be on screen twice, and is then here twice. */
const fields: Signal<string[]> = signal([]);
const queues: Signal<string[]> = signal([]);

function useClaim(claims: Signal<string[]>, name: string, hasFindings: boolean): void {
  useLayoutEffect(() => {
    if (!hasFindings) return;
    claims.value = [...claims.peek(), name];
    return () => {
      claims.value = claims.peek().toSpliced(claims.peek().indexOf(name), 1);
    };
  }, [claims, name, hasFindings]);
}

const lacksField = ({ field = "" }: Finding): boolean => !fields.value.includes(field);

/** Some findings, and the id of the element that shows them. */
export interface Placed {
  id: string;
  found: Finding[];
}

export function useFieldFindings(field: string): Placed {
  const found = findings.value.filter((finding) => finding.field === field);
  useClaim(fields, field, found.length > 0);
  return { id: useId(), found };
}

export function queueFindings(path: string): Placed {
  const found = findings.value.filter((finding) => finding.queue === path && lacksField(finding));
  return { id: `findings-of-${encodeURIComponent(path)}`, found };
}

/** The attributes that tie a control to its findings. */
export interface Ties {
  "aria-describedby"?: string;
  "aria-invalid"?: true;
}

export function tiesTo(...places: Placed[]): Ties {
  const filled = places.filter(({ found }) => found.length > 0);
  const isWrong = filled.some(({ found }) => found.some(({ level }) => level === "error"));
  return { "aria-describedby": filled.map(({ id }) => id).join(" ") || undefined, "aria-invalid": isWrong || undefined };
}

const levelNames: Record<Finding["level"], string> = { error: "Mistake", warning: "Warning", note: "Note" };

export function Findings({ id, found }: Placed): JSX.Element | null {
  if (found.length === 0) return null;
  return (
    <div id={id}>
      {found.map(({ level, message }, i) => (
        <p key={i} class={`finding ${level}`}>
          <b>{levelNames[level]}:</b> {message}
        </p>
      ))}
    </div>
  );
}

export function QueueFindings({ path }: { path: string }): JSX.Element {
  const placed = queueFindings(path);
  useClaim(queues, path, placed.found.length > 0);
  return <Findings {...placed} />;
}

export function OtherFindings(): JSX.Element {
  const found = findings.value.filter((finding) => lacksField(finding) && !queues.value.includes(finding.queue ?? ""));
  return <Findings id="other-findings" found={found} />;
}
