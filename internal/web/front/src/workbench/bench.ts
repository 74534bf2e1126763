// What the server has: it is polled, so that every tab sees every job.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { getWorkbench, messageOf, Refusal } from "./api";
import type { Job, Workbench } from "./contract";

/** In milliseconds: while a job waits or runs, and otherwise. */
const [quickly, slowly] = [100, 1500];

/** The first reply. Only the jobs change while a server runs. */
export const bench: Signal<Workbench | undefined> = signal();
export const jobs: Signal<Job[]> = signal([]);
/** Why the server cannot be reached, and what to do. */
export const trouble: Signal<string> = signal("");

export const isActive = (job?: Job): boolean => job?.state === "waiting" || job?.state === "running";
export const jobOf = (id?: number): Job | undefined => jobs.value.find((job) => job.id === id);
export const canRun: ReadonlySignal<boolean> = computed(() => bench.value !== undefined && !bench.value.read_only);

let latest = 0;
let timer = 0;

/** Asks at once, and goes on asking. */
export async function refresh(): Promise<void> {
  const turn = ++latest;
  clearTimeout(timer);
  try {
    const reply = await getWorkbench();
    if (turn !== latest) return;
    jobs.value = reply.jobs;
    bench.value ??= reply;
    trouble.value = "";
  } catch (error) {
    if (turn !== latest) return;
    trouble.value = troubleOf(error);
  }
  timer = window.setTimeout(refresh, !trouble.value && jobs.value.some(isActive) ? quickly : slowly);
}

function troubleOf(error: unknown): string {
  const kept = bench.value ? ` The jobs are kept in ${bench.value.folder}.` : "";
  if (!(error instanceof Refusal))
    return `The server has stopped. Start yarnsim serve again, and open the new address that it prints.${kept}`;
  if (error.status >= 500) return messageOf(error);
  return `The server has restarted, and this address no longer works. Open the new one that yarnsim serve has printed.${kept}`;
}
