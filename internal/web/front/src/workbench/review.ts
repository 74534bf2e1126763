// What the server makes of the draft.
import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { checkDraft, messageOf } from "./api";
import { trouble } from "./bench";
import type { Draft, Finding, Review } from "./contract";
import { draft } from "./draft";

export const review: Signal<Review | undefined> = signal();
/** Those of the review, or why there is none. */
export const findings: Signal<Finding[]> = signal([]);
const checked: Signal<Draft | undefined> = signal();

export const isChecking: ReadonlySignal<boolean> = computed(() => checked.value !== draft.value);
export const mistakes: ReadonlySignal<number> = computed(() => findings.value.filter(({ level }) => level === "error").length);

/** Only one check is on its way at a time, so replies come in order, and a drag is followed as fast as the server can. */
export function checkAsItChanges(): void {
  const isAsking = signal(false);
  effect(() => {
    if (trouble.value) checked.value = undefined; // to check again when the server is back
    if (trouble.value || isAsking.value || !isChecking.value) return;
    isAsking.value = true;
    void check(draft.value).then(() => {
      isAsking.value = false;
    });
  });
}

async function check(asked: Draft): Promise<void> {
  const reply = await checkDraft(asked).catch(messageOf);
  batch(() => {
    if (typeof reply === "string") {
      findings.value = [{ level: "error", message: reply }];
    } else {
      review.value = reply;
      findings.value = reply.findings;
    }
    checked.value = asked;
  });
}
