import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { mount } from "../../mount";
import { getView } from "../api";
import type { View } from "../contract";
import { useReply } from "../reply";
import { hostFor } from "./host";

/** One page of a job, in the views of a report. */
export function JobView({ job, view }: { job: number; view: View }): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const { value: page, refusal, isWaiting } = useReply(`${job} ${view}`, () => getView(job, view));
  useLayoutEffect(() => page && mount(root.current as HTMLDivElement, page, hostFor(job, view)), [page]);
  return (
    <>
      {isWaiting && <p class="hint">Loading…</p>}
      {refusal && <p class="finding error">{refusal}</p>}
      <div ref={root} class="view" data-job={job} data-view={view} aria-busy={isWaiting} />
    </>
  );
}
