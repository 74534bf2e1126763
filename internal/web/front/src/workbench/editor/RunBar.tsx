import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { plural } from "../../units";
import type { Order } from "../contract";
import { changes, draft, load } from "../draft";
import { Progress } from "../jobs/pieces";
import { awaited, refusal, start } from "../orders";
import { isChecking, mistakes } from "../review";
import { Text } from "./fields";
import { isDrawerOpen, revealMistake } from "./reveal";

const kinds: [Order["kind"], string, string][] = [
  ["run", "Run", "Run the draft, and set it against the baseline (Ctrl+Enter)"],
  ["plan", "Plan", "Find the fewest nodes that meet the targets"],
  ["tune", "Tune", "Find settings that meet the targets"],
];

export function RunBar(): JSX.Element {
  const [name, setName] = useState("");
  const order = async (kind: Order["kind"]): Promise<void> => {
    // A draft that has changed since its check goes to the server, which checks it too.
    if (mistakes.value > 0 && !isChecking.value) return revealMistake();
    isDrawerOpen.value = false;
    await start({ kind, name: name.trim() || undefined, draft: draft.value });
    if (!refusal.value) setName("");
  };
  // There may be hundreds of fields between the keyboard and Run.
  useLayoutEffect(() => {
    const runByKeys = (event: KeyboardEvent): void => {
      const isOnLink = event.target instanceof HTMLAnchorElement; // there they open another tab
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat && !isOnLink) void order("run");
    };
    addEventListener("keydown", runByKeys);
    return () => removeEventListener("keydown", runByKeys);
  });
  const toggleDrawer = (): void => {
    isDrawerOpen.value = !isDrawerOpen.value;
  };
  return (
    <div class="runbar">
      {awaited.value && <Progress job={awaited.value} />}
      <div class="line">
        <button type="button" class="fold drawer" aria-expanded={isDrawerOpen.value} onClick={toggleDrawer}>
          Edit
        </button>
        <output class="name">
          {changes.value === 0 ? "No changes" : plural(changes.value, "change")}
          {mistakes.value > 0 && <span class="bad">, {plural(mistakes.value, "mistake")} to mend</span>}
        </output>
        <button type="button" class="undo" aria-disabled={changes.value === 0} onClick={() => load()}>
          Reset draft
        </button>
      </div>
      <div class="line">
        {kinds.map(([kind, label, title]) => (
          <button key={kind} type="button" class={kind} title={title} aria-disabled={mistakes.value > 0} onClick={() => order(kind)}>
            {label}
          </button>
        ))}
        <Text aria-label="Name of the job" placeholder="Name (optional)" value={name} change={setName} />
      </div>
    </div>
  );
}
