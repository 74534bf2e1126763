// The job and the view that are shown are in the address's query. What follows the # belongs to the view.
import { type Signal, signal } from "@preact/signals";
import type { View } from "./contract";

export interface Address {
  job?: number;
  view?: string;
}

function read(): Address {
  const query = new URLSearchParams(location.search);
  return { job: query.has("job") ? Number(query.get("job")) : undefined, view: query.get("view") ?? undefined };
}

export const address: Signal<Address> = signal(read());

export function followHistory(): void {
  addEventListener("popstate", () => {
    address.value = read();
  });
}

export const addressOf = (job: number, view?: View): string => `?job=${job}${view ? `&view=${view}` : ""}`;

export function show(job: number, view?: View): void {
  const next = addressOf(job, view);
  if (next === location.search + location.hash) return;
  history.pushState(null, "", next);
  address.value = read();
  dispatchEvent(new HashChangeEvent("hashchange")); // a view that stays must leave its place, and pushState tells it nothing
  scrollTo(0, 0);
}
