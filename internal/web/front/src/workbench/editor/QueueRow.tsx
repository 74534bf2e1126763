import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { count, percent } from "../../units";
import type { Queue } from "../contract";
import { isChanged, undo } from "../draft";
import { SettingField } from "./fields";
import { QueueFindings } from "./findings";
import { Share, shareOf } from "./Share";

/** The families are the children of each queue, by its path. */
export function QueueRow({
  queue,
  families,
  name,
}: {
  queue: Queue;
  families: Map<string, Queue[]>;
  name: ComponentChildren;
}): JSX.Element {
  const [showsMore, setShowsMore] = useState(false);
  const share = shareOf(queue);
  const others = queue.settings.filter((setting) => setting !== share);
  const movedBelow = (families.get(queue.path) ?? []).flatMap((child) => shareOf(child) ?? []).filter(isChanged);
  return (
    <div class="queue" data-path={queue.path}>
      <div class="line">
        <b class="name">{name}</b>
        {movedBelow.length > 1 && (
          <button type="button" class="undo" aria-label={`Undo shares under ${queue.path}`} onClick={() => undo(movedBelow)}>
            Undo shares
          </button>
        )}
        {others.length > 0 && (
          <button
            type="button"
            class={`fold more ${others.some(isChanged) ? "changed" : ""}`}
            aria-label={`More settings of ${queue.path}`}
            aria-expanded={showsMore}
            onClick={() => setShowsMore(!showsMore)}
          >
            More
          </button>
        )}
      </div>
      {share && <Share queue={queue} share={share} family={families.get(queue.parent) ?? []} />}
      <Amounts queue={queue} />
      <QueueFindings path={queue.path} />
      {showsMore && others.map((setting) => <SettingField key={setting.key} setting={setting} label={setting.name} />)}
    </div>
  );
}

function Amounts({ queue }: { queue: Queue }): JSX.Element {
  // Memory and vcores get a line each. What it was gets one in all, so that no row grows during a drag.
  const amounts = [
    [queue.was ? `was ${queue.was.split(", ")[0]}` : "guarantee", queue.guarantee],
    ["maximum", queue.maximum],
    ["one user", queue.user_maximum],
    ["AMs", queue.ams === undefined ? undefined : count(queue.ams)],
  ].filter(([, amount]) => amount);
  return (
    <dl class="amounts" title={`Its guarantee is ${percent(queue.share)} of the memory.`}>
      {amounts.map(([label, amount], i) => (
        <div key={i} class={i === 0 && queue.was ? "moved" : ""}>
          <dt>{label}</dt>
          <dd>{amount?.replaceAll(", ", "\n")}</dd>
        </div>
      ))}
    </dl>
  );
}
