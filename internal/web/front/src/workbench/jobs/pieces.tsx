import { computed, type ReadonlySignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { wantsAnotherTab } from "../../views/pieces";
import { address, addressOf, show } from "../address";
import { bench } from "../bench";
import type { Job, View } from "../contract";
import { cancel } from "../orders";

export const shownID: ReadonlySignal<number | undefined> = computed(() => address.value.job ?? bench.value?.first);

export function JobLink(props: { job: number; view?: View; isCurrent?: boolean; children: ComponentChildren }): JSX.Element {
  const follow = (event: MouseEvent): void => {
    if (wantsAnotherTab(event)) return;
    event.preventDefault();
    show(props.job, props.view);
  };
  return (
    <a href={addressOf(props.job, props.view)} aria-current={props.isCurrent || undefined} onClick={follow}>
      {props.children}
    </a>
  );
}

export function Progress({ job }: { job: Job }): JSX.Element {
  return (
    <div class="progress">
      <progress aria-label={`Progress of job ${job.id}`} value={job.progress ?? 0} />
      <button type="button" onClick={() => cancel(job)}>
        Cancel
      </button>
      <span class="hint">
        Job {job.id}: {job.doing || job.state}
      </span>
    </div>
  );
}
