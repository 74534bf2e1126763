import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { groupBy } from "../../lists";
import { count } from "../../units";
import { Menu } from "../../views/pieces";
import type { Queue } from "../contract";
import { Text } from "./fields";
import { QueueRow } from "./QueueRow";

/** A larger tree begins folded, and can be searched. */
const smallTree = 20;
const mostFound = 50;

function poolOf({ subcluster, partition }: Queue): string {
  return [subcluster, partition || "the default partition"].filter(Boolean).join(": ");
}

/** The tree of one partition at a time. */
export function Queues({ queues }: { queues: Queue[] }): JSX.Element {
  const [chosen, choose] = useState("");
  const [query, setQuery] = useState("");
  const pools = useMemo(() => groupBy(queues, poolOf), [queues]);
  const names = [...pools.keys()];
  const at = Math.max(0, names.indexOf(chosen));
  const pool = pools.get(names[at] ?? "") ?? [];
  const families = groupBy(pool, ({ parent }) => parent);
  const isLarge = pool.length > smallTree;
  const wanted = isLarge ? query.trim().toLowerCase() : "";
  const found = pool.filter(({ path }) => path.toLowerCase().includes(wanted));
  return (
    <>
      {names.length > 1 && <Menu label="Partition" choices={names} chosen={at} choose={(i) => choose(names[i] ?? "")} />}
      {isLarge && <Text class="search" aria-label="Find a queue" placeholder="Find a queue" value={query} change={setQuery} />}
      {wanted ? <Found found={found} families={families} /> : <Branches parent="" families={families} beginsOpen={!isLarge} />}
    </>
  );
}

type Families = Map<string, Queue[]>;

function Found({ found, families }: { found: Queue[]; families: Families }): JSX.Element {
  return (
    <>
      <ul class="queues">
        {found.slice(0, mostFound).map((queue) => (
          <li key={queue.path}>
            <QueueRow queue={queue} families={families} name={queue.path} />
          </li>
        ))}
      </ul>
      {found.length === 0 && <p class="hint">No queue has that in its path.</p>}
      {found.length > mostFound && <p class="hint">{count(found.length - mostFound)} more have that in their paths.</p>}
    </>
  );
}

function Branches({ parent, families, beginsOpen }: { parent: string; families: Families; beginsOpen: boolean }): JSX.Element {
  return (
    <ul class="queues">
      {families.get(parent)?.map((queue) => (
        <Branch key={queue.path} queue={queue} families={families} beginsOpen={beginsOpen} />
      ))}
    </ul>
  );
}

function Branch({ queue, families, beginsOpen }: { queue: Queue; families: Families; beginsOpen: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(beginsOpen || queue.parent === "");
  const hasChildren = families.has(queue.path);
  const name = queue.parent ? queue.path.slice(queue.parent.length + 1) : queue.path;
  const fold = (
    <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      {name}
    </button>
  );
  return (
    <li>
      <QueueRow queue={queue} families={families} name={hasChildren ? fold : name} />
      {hasChildren && isOpen && <Branches parent={queue.path} families={families} beginsOpen={beginsOpen} />}
    </li>
  );
}
