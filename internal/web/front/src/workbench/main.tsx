import { effect } from "@preact/signals";
import { render } from "preact";
import { showScheme } from "../scheme";
import { App } from "./App";
import { followHistory } from "./address";
import { bench, canRun, refresh } from "./bench";
import type { Workbench } from "./contract";
import { edited } from "./draft";
import { isDark } from "./jobs/host";
import { showJobsAsTheyEnd } from "./orders";
import { checkAsItChanges } from "./review";
import { keepInTab } from "./storage";

function begin({ title, folder }: Workbench): void {
  document.title = `${title} · yarnsim`;
  // Another workbench may be served on this port later.
  keepInTab(`draft of ${title} in ${folder}`, edited);
  showJobsAsTheyEnd(`job of ${title} in ${folder}`);
  if (canRun.value) checkAsItChanges();
}

const root = document.getElementById("page") as HTMLElement;
root.replaceChildren();
effect(() => showScheme(isDark.value));
bench.subscribe((opened) => opened && begin(opened));
followHistory();
addEventListener("focus", refresh); // another tab may have started a job
render(<App />, root);
void refresh();
