// The editor is longer than its panel, so what calls for attention is scrolled to.
import { type Signal, signal } from "@preact/signals";
import type { Remedy } from "../../document";
import { draft } from "../draft";

/** On a narrow window the editor is a drawer, which is shut at first. */
export const isDrawerOpen: Signal<boolean> = signal(false);

export function revealRemedy({ settings = {}, what_if = [] }: Remedy): void {
  const [key] = Object.keys(settings);
  const other = what_if.length > 0 ? `what_if.${draft.value.what_if.length - 1}` : "nodes";
  const name = key === undefined ? other : `settings.${key}`;
  requestAnimationFrame(() => document.getElementsByName(name)[0]?.closest(".field")?.scrollIntoView({ block: "nearest" }));
}

export function revealMistake(): void {
  isDrawerOpen.value = true;
  requestAnimationFrame(() => {
    document.querySelector<HTMLElement>(".editor [aria-invalid=true]")?.focus();
    document.querySelector(".editor .finding.error")?.scrollIntoView({ block: "nearest" });
  });
}
