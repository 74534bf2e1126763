import type { JSX } from "preact";
import { count } from "../../units";
import { trouble } from "../bench";
import type { Review, Workbench } from "../contract";
import { draft } from "../draft";
import { isChecking, review } from "../review";
import { Part, PlainField } from "./fields";
import { OtherFindings } from "./findings";
import { Incidents } from "./Incidents";
import { TextList } from "./List";
import { Queues } from "./Queues";
import { RunBar } from "./RunBar";
import { isDrawerOpen } from "./reveal";
import { Settings } from "./Settings";

export function Editor({ bench }: { bench: Workbench }): JSX.Element {
  return (
    <aside class={`editor ${isDrawerOpen.value ? "open" : ""}`} aria-label="Draft" aria-busy={isChecking.value && !trouble.value}>
      <div class="parts">
        <OtherFindings />
        {review.value && <Parts bench={bench} review={review.value} />}
      </div>
      <RunBar />
    </aside>
  );
}

function Parts({ bench, review }: { bench: Workbench; review: Review }): JSX.Element {
  const asGiven = (isGiven: boolean, inForce: string): string => (isGiven ? `${inForce}, as given` : "as given");
  const { scheduler, nodes, node_memory, node_vcores } = draft.value;
  return (
    <>
      <Part title="Queues">
        <PlainField field="scheduler" label="Scheduler" unchanged={asGiven(!scheduler, review.scheduler)} choices={bench.schedulers} />
        <div class={review.ok ? "" : "doubtful"}>
          <Queues queues={review.queues} />
        </div>
        {!review.ok && <p class="hint">Until the mistakes are mended, these amounts may leave out your changes.</p>}
      </Part>
      <Part title="Targets">
        <TextList field="targets" noun="target" example="root.etl: p95(start) < 60s" />
      </Part>
      <Part title="Settings">
        <Settings review={review} />
      </Part>
      <Part title="Nodes">
        <p class="hint">{review.cluster}</p>
        <PlainField field="nodes" label="Count" unchanged={asGiven(!nodes, count(review.nodes))} />
        {review.nodes_listed && !node_memory && !node_vcores ? (
          <p class="hint">Your list of nodes gives their sizes. It keeps its mix as it grows and shrinks.</p>
        ) : (
          <>
            <PlainField field="node_memory" label="Memory of each" unchanged="as given" />
            <PlainField field="node_vcores" label="Vcores of each" unchanged="as given" />
          </>
        )}
      </Part>
      <Part title="What-ifs">
        <TextList field="what_if" noun="what-if" example="user=ann: load=1.3" />
      </Part>
      <Part title="Faults">
        <Incidents actions={bench.actions} racks={review.racks ?? []} />
      </Part>
    </>
  );
}
