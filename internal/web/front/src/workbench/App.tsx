import type { JSX } from "preact";
import { Brand } from "../views/pieces";
import { bench, canRun, trouble } from "./bench";
import { Editor } from "./editor/Editor";
import { isDark } from "./jobs/host";
import { JobList } from "./jobs/JobList";
import { ShownJob } from "./jobs/ShownJob";
import { isOrdering, refusal } from "./orders";

export function App(): JSX.Element {
  const opened = bench.value;
  return (
    <div class={`workbench ${canRun.value ? "editable" : ""}`}>
      <header class="masthead">
        <Brand isDark={isDark} />
        <p class="opened" title={opened && `${opened.title}. Its jobs are kept in ${opened.folder}.`}>
          {opened?.title.split(/[/\\]/).findLast(Boolean)}
        </p>
      </header>
      {opened && canRun.value && <Editor bench={opened} />}
      <main aria-busy={!opened && !trouble.value}>
        <Alerts />
        {opened?.read_only && <p class="finding warning">Nothing can be changed or run here: {opened.read_only}</p>}
        {opened && <JobList />}
        {opened && <ShownJob />}
      </main>
    </div>
  );
}

/** They float, since the button that was refused may be far down the page. */
function Alerts(): JSX.Element {
  const dismiss = (): void => {
    refusal.value = "";
  };
  return (
    <div class="alerts" role="alert" aria-busy={isOrdering.value}>
      {trouble.value && <p class="finding error">{trouble.value}</p>}
      {!trouble.value && refusal.value && (
        <p class="finding error">
          <span>{refusal.value}</span>
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
