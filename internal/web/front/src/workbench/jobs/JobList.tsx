import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { percent } from "../../units";
import { jobs } from "../bench";
import type { Job } from "../contract";
import { JobLink, shownID } from "./pieces";

export function JobList(): JSX.Element {
  const list = useRef<HTMLElement>(null);
  const shown = shownID.value;
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [shown]);
  return (
    <nav ref={list} class="jobs" aria-label="Jobs">
      {jobs.value.map((job) => (
        <JobLink key={job.id} job={job.id} view={job.views[0]} isCurrent={job.id === shown}>
          <span class="name" title={job.name}>
            {job.name}
          </span>
          <span class="hint">
            {job.id} · {job.kind} · <Outcome job={job} />
            {job.outdated && " · outdated"}
          </span>
        </JobLink>
      ))}
    </nav>
  );
}

function Outcome({ job: { state, targets, progress = 0 } }: { job: Job }): JSX.Element {
  if (state === "running") return <span>running, {percent(progress)}</span>;
  if (state !== "done" || !targets) return <span class={state === "failed" ? "bad" : ""}>{state}</span>;
  if (targets === "cannot tell") return <span>targets in doubt</span>;
  return <span class={targets === "met" ? "good" : "bad"}>targets {targets}</span>;
}
