import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address } from "../address";
import { downloadAddress } from "../api";
import { bench, canRun, isActive, jobOf } from "../bench";
import type { Job, View } from "../contract";
import { load } from "../draft";
import { remove } from "../orders";
import { Code } from "./Code";
import { ApplyButton } from "./host";
import { JobView } from "./JobView";
import { JobLink, Progress, shownID } from "./pieces";

const viewNames: Record<View, string> = { comparison: "Comparison", report: "Report", answer: "Answer", takeaway: "Take away" };

export function ShownJob(): JSX.Element {
  const job = jobOf(shownID.value);
  if (!job) return <h1>There is no such job. It may have been deleted.</h1>;
  const view = job.views.find((name) => name === address.value.view) ?? job.views[0];
  return (
    <div key={job.id} class="job">
      <Toolbar job={job} view={view} />
      <Origin job={job} />
      {job.outdated && <p class="finding warning">This job was made from other files or flags than the workbench has now.</p>}
      {!view && <h1>{job.name}</h1>}
      {isActive(job) && <Progress job={job} />}
      {job.state === "cancelled" && <p class="finding note">This job was cancelled.</p>}
      {job.state === "failed" && <p class="finding error">This job has failed: {job.error}</p>}
      {view === "answer" && canRun.value && <Remedies job={job} />}
      {view && <JobView key={view} job={job.id} view={view} />}
    </div>
  );
}

function Toolbar({ job, view }: { job: Job; view?: View }): JSX.Element {
  const [isSure, setSure] = useState(false);
  const canDelete = !isActive(job) && job.id !== bench.value?.first;
  return (
    <div class="toolbar">
      <nav aria-label="Views">
        {job.views.map((name) => (
          <JobLink key={name} job={job.id} view={name} isCurrent={name === view}>
            {viewNames[name]}
          </JobLink>
        ))}
      </nav>
      <span class="buttons">
        {canRun.value && (
          <button type="button" title="Put this job's draft in the editor, in place of yours" onClick={() => load(job.draft)}>
            Load its draft
          </button>
        )}
        {canDelete && (
          <button type="button" onClick={() => (isSure ? remove(job) : setSure(true))} onBlur={() => setSure(false)}>
            {isSure ? "Delete for good?" : "Delete"}
          </button>
        )}
      </span>
    </div>
  );
}

/** Where a job comes from, and what can be taken from it. */
function Origin({ job }: { job: Job }): JSX.Element {
  const [showsCommand, setShowsCommand] = useState(false);
  const other = job.of ?? job.baseline;
  return (
    <div class="origin">
      <p>
        {other !== undefined && (
          <JobLink job={other}>
            {job.of === undefined ? "Against" : "Of"} job {other}
          </JobLink>
        )}
        {job.downloads.length > 0 && <span class="hint">Download:</span>}
        {job.downloads.map((name) => (
          <a key={name} href={downloadAddress(job.id, name)} download={name}>
            {name}
          </a>
        ))}
        {job.command && (
          <button type="button" class="fold" aria-expanded={showsCommand} onClick={() => setShowsCommand(!showsCommand)}>
            Command line
          </button>
        )}
      </p>
      {showsCommand && job.command && <Code text={job.command} />}
    </div>
  );
}

function Remedies({ job: { id, remedies = [] } }: { job: Job }): JSX.Element | null {
  if (remedies.length === 0) return null;
  return (
    <ul class="findings remedies" aria-label="Remedies, the best first">
      {remedies.map((remedy, i) => (
        <li key={i} class="good">
          <span>{remedy.text}</span>
          <ApplyButton job={id} remedy={remedy} />
        </li>
      ))}
    </ul>
  );
}
