// What the views say in words of a range, and of one application.
import { eventName, eventsIn } from "../chart/marks";
import type { Clock } from "../clock";
import type { Note } from "../document";
import { largestFirst, sum } from "../lists";
import { length, type Period } from "../period";
import type { RunEvent } from "../run/data";
import { type Holders, holders } from "../run/holders";
import { behind, lost, type Stretch, totals } from "../run/parts";
import { type App, label, never, type Run } from "../run/run";
import { count, duration, percent, plural } from "../units";

/** An event names only the first of those that it hit. */
export function hasHit(event: RunEvent, app: App): boolean {
  const isUnnamed = event.containers > 0 && event.apps_hit > event.apps.length;
  return event.apps.includes(app.id) || (isUnnamed && app.episodes.some(({ struck }) => struck === event.struck_ms));
}

/** The stretches begin with that of the application that suffered most. */
export function rangeFindings(run: Run, stretches: Stretch[], range: Period, clock: Clock): Note[] {
  const app = stretches.find((stretch) => stretch.app.id)?.app;
  if (!app) return [{ text: "No application was due or running in this range." }];
  const path = behind(run, app, range);
  const failure = app.failed && app.finished <= range.to ? "did not complete, and " : "";
  const miss = app.misses && !failure ? "missed a target or its deadline, and " : "";
  const command = `yarnsim explain RESULT --from ${clock.flag(range.from)} --to ${clock.flag(range.to)}`;
  return [
    { text: `Here ${label(app)} suffered most: it ${failure}${miss}${losses(app, path)}`, link: { app: app.id } },
    ...topHolder(holders(run, path)),
    ...worstFaults(eventsIn(run.events, range), clock),
    ...(sum(path, lost) > 0 && length(range) < run.end ? [{ text: `For what to change in this time, run: ${command}`, about: range }] : []),
  ];
}

export function appFindings(run: Run, app: App, path: Stretch[], blamed: Holders, period: Period, clock: Clock): Note[] {
  const faults = eventsIn(run.events, period).filter((event) => path.some((step) => hasHit(event, step.app)));
  return [
    ...(app.diagnostics ? [{ text: app.diagnostics, tone: app.failed ? ("bad" as const) : undefined, about: { app: app.id } }] : []),
    { text: `It ${losses(app, path)}`, about: sum(path, lost) > 0 ? { app: app.id } : undefined },
    ...topHolder(blamed),
    ...worstFaults(faults, clock),
  ];
}

/** It follows "it". */
function losses(app: App, path: Stretch[]): string {
  const named = 3;
  const worst = totals(path).find(({ part }) => part.isLoss);
  if (!worst) return "lost no time.";
  const apps = [...worst.apps];
  const more = apps.length > named ? ` and ${count(apps.length - named)} more` : "";
  const who = apps.length === 1 && apps[0] === app ? "it" : apps.slice(0, named).map(label).join(", ") + more;
  const did = apps.length > 1 ? worst.part.did.replace(/^was /, "were ") : worst.part.did;
  return `lost ${duration(sum(path, lost))}${path.length > 1 ? " along its workflow" : ""}. For ${duration(worst.length)} ${who} ${did}.`;
}

function topHolder({ apps: [top], own }: Holders): Note[] {
  if (!top) return [];
  const itself = own > top.share ? ` The application that waited held ${percent(own)} itself.` : "";
  const text = `Of the room that it lacked, ${label(top.app)} held ${percent(top.share)}, and no other held more.${itself}`;
  return [{ text, link: top.app.id ? { app: top.app.id } : undefined }];
}

function worstFaults(events: RunEvent[], clock: Clock): Note[] {
  const costly = events.filter((event) => event.containers > 0);
  return largestFirst(costly, (event) => event.containers)
    .slice(0, 2)
    .map((event) => {
      const noticed = event.noticed_ms === never ? "" : `, and was noticed at ${clock.write(event.noticed_ms)}`;
      const cost = `It cost ${plural(event.containers, "container")} of ${plural(event.apps_hit, "application")}.`;
      return { text: `The ${eventName(event)} struck at ${clock.write(event.struck_ms)}${noticed}. ${cost}`, tone: "bad" };
    });
}
