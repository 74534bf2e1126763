// What this tab has the server do.
import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { show } from "./address";
import { cancelJob, deleteJob, messageOf, startJob } from "./api";
import { bench, isActive, jobOf, jobs, refresh } from "./bench";
import type { Job, Order } from "./contract";
import { keepInTab } from "./storage";

/** Why the last order was refused. */
export const refusal: Signal<string> = signal("");
/** Whether an order is on its way. */
export const isOrdering: Signal<boolean> = signal(false);

const awaitedID: Signal<number | undefined> = signal();

/** The job that this tab started last, or its baseline if only that is left to do. */
export const awaited: ReadonlySignal<Job | undefined> = computed(() => {
  const job = jobOf(awaitedID.value);
  const baseline = job?.state === "done" ? jobOf(job.baseline) : undefined;
  return [job, baseline].find(isActive);
});

export function showJobsAsTheyEnd(key: string): void {
  keepInTab(key, awaitedID);
  effect(() => {
    const job = jobOf(awaitedID.value);
    if (!job || awaited.value) return;
    awaitedID.value = undefined;
    show(job.id, job.views[0]);
  });
}

async function send(request: () => Promise<void>): Promise<void> {
  if (isOrdering.value) return; // a double click
  isOrdering.value = true;
  refusal.value = "";
  try {
    await request();
  } catch (error) {
    refusal.value = messageOf(error);
  }
  void refresh();
  isOrdering.value = false;
}

export function start(order: Order): Promise<void> {
  return send(async () => {
    const job = await startJob(order);
    if (!jobOf(job.id)) jobs.value = [job, ...jobs.value];
    awaitedID.value = job.id;
  });
}

export const cancel = (job: Job): Promise<void> => send(() => cancelJob(job.id));

export function remove(job: Job): Promise<void> {
  return send(async () => {
    await deleteJob(job.id);
    jobs.value = jobs.value.filter(({ id }) => id !== job.id);
    if (bench.value) show(bench.value.first);
  });
}
