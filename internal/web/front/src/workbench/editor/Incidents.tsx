import type { JSX } from "preact";
import type { Action, Incident } from "../contract";
import { Text } from "./fields";
import { type Controls, List } from "./List";

type Key = keyof Incident;

const examples: Incident = { at: "6h", every: "30d", lasts: "2h", per: "node or rack" };
const targetExamples: Record<Action["target"], string> = { nodes: "node or rack", application: "application id", other: "" };

/** Events at set times, and faults at random ones. */
export function Incidents({ actions, racks }: { actions: Action[]; racks: string[] }): JSX.Element {
  const controlsFor = (keys: Key[]) => (controls: Controls<Incident>) => <IncidentControls {...controls} keys={keys} actions={actions} />;
  const event: Key[] = ["at", "target", "value", "lasts"];
  const fault: Key[] = ["every", "target", "value", "lasts", "per", "from", "until"];
  return (
    <>
      <List<Incident> field="timeline" noun="timed event" blank={{}} controls={controlsFor(event)} />
      <List<Incident> field="faults" noun="random fault" blank={{}} controls={controlsFor(fault)} />
      <datalist id="racks">
        {racks.map((rack) => (
          <option key={rack} value={rack} />
        ))}
      </datalist>
    </>
  );
}

function IncidentControls({
  item,
  name,
  label,
  ties,
  change,
  keys,
  actions,
}: Controls<Incident> & { keys: Key[]; actions: Action[] }): JSX.Element {
  const action = actions.find((action) => action.name === item.action);
  const isOnNodes = action?.target === "nodes";
  const applies: Partial<Record<Key, boolean>> = { value: action?.takes_value === true, lasts: action?.can_last === true, per: isOnNodes };
  const shown = keys.filter((key) => item[key] !== undefined || (applies[key] ?? true)); // what was typed is never hidden
  const choices = new Set(["", ...actions.map((action) => action.name), item.action ?? ""]);
  return (
    <fieldset class="incident">
      <legend>{label}</legend>
      <label>
        action
        <select
          name={`${name}.action`}
          value={item.action ?? ""}
          {...ties}
          onChange={(event) => change({ ...item, action: event.currentTarget.value })}
        >
          {[...choices].map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      </label>
      {shown.map((key) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: Text is an input
        <label key={key}>
          {key}
          <Text
            name={`${name}.${key}`}
            list={key === "target" && isOnNodes ? "racks" : undefined}
            placeholder={key === "target" ? action && targetExamples[action.target] : examples[key]}
            value={item[key] ?? ""}
            {...ties}
            change={(text) => change({ ...item, [key]: text })}
          />
        </label>
      ))}
    </fieldset>
  );
}
