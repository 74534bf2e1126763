import { effect, type Signal } from "@preact/signals";

/** Has a signal's value outlast a reload of this tab. Where the browser stores nothing, it lasts as long as the page. */
export function keepInTab<T>(key: string, kept: Signal<T | undefined>): void {
  try {
    kept.value = JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
    effect(() => sessionStorage.setItem(key, JSON.stringify(kept.value ?? null)));
  } catch {
    kept.value = undefined;
  }
}
