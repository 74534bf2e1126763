// Where the time went, by the rules of the Go package results. Browser tests hold both to the same figures.
import { largestFirst, sum } from "../lists";
import { length, overlap, type Period } from "../period";
import type { Part } from "./data";
import { type App, never, type Run, type Span } from "./run";

/** Some of an application's life, and the spans that lie in it. */
export interface Stretch {
  app: App;
  spans: Span[];
}

/** Where parts took turns, it takes them as evenly spread. */
export function stretchOf(app: App, period: Period): Stretch {
  const spans: Span[] = [];
  for (const span of app.spans) {
    const inside = overlap(span, period);
    if (inside === length(span)) {
      spans.push(span);
    } else if (inside > 0) {
      const from = Math.max(span.from, period.from);
      spans.push({ ...span, from, to: from + inside, length: Math.round((span.length * inside) / length(span)) });
    }
  }
  return { app, spans };
}

export const lost = ({ spans }: Stretch): number => sum(spans, (span) => (span.part.isLoss ? span.length : 0));

/** The counted applications of a queue that were due or running in a range, from the one that suffered most. */
export function bySuffering(run: Run, queue: string, range: Period): Stretch[] {
  const isWhole = run.isAllOf(range);
  const isThere = (app: App): boolean => isWhole || (app.due !== never && app.due < range.to && app.until >= range.from);
  const rank = (app: App): number => {
    if (app.failed && app.submitted !== never && (isWhole || app.finished < range.to)) return 0;
    return app.misses ? 1 : 2;
  };
  // As much of a wait for room as the application held of the cluster itself does not count.
  const lostToOthers = (stretch: Stretch): number =>
    lost(stretch) - (stretch.app.ownShare ?? 0) * sum(stretch.spans, (span) => (span.part.lacksRoom ? span.length : 0));
  const apps = run.everything.filter((app) => !app.warmUp && isThere(app) && run.isWithin(app.queue, queue));
  const stretches = apps.map((app) => stretchOf(app, range));
  return largestFirst(stretches, lostToOthers).sort((a, b) => rank(a.app) - rank(b.app));
}

export interface PartTotal {
  part: Part;
  length: number;
  apps: Set<App>;
}

/** The longest part is first. */
export function totals(stretches: Stretch[]): PartTotal[] {
  const byPart = new Map<Part, PartTotal>();
  const byWords = new Map<string, PartTotal>(); // parts that differ only in their second limit are one
  for (const { app, spans } of stretches) {
    for (const { part, length } of spans) {
      let total = byPart.get(part);
      if (!total) {
        const words = `${part.name}\n${part.did}\n${part.setting}`;
        total = byWords.get(words) ?? { part, length: 0, apps: new Set() };
        byWords.set(words, total);
        byPart.set(part, total);
      }
      total.length += length;
      total.apps.add(app);
    }
  }
  return largestFirst(byWords.values(), (total) => total.length);
}

export function mainLoss(stretch: Stretch): Part | undefined {
  return totals([{ app: stretch.app, spans: stretch.spans.filter((span) => span.part.isLoss) }])[0]?.part;
}

/** Its own stretch, after the time from when it was due until it was submitted. */
export function withUpstream(run: Run, app: App, period: Period): Stretch {
  const upstream = { from: app.due, to: app.submitted === never ? run.end : app.submitted };
  const waited = app.due === never ? [] : [{ ...upstream, length: length(upstream), part: run.packed.parts[0] as Part }];
  const { spans } = stretchOf({ ...app, spans: [...waited, ...app.spans] }, period);
  return { app, spans: spans.filter((span) => span.length > 0) };
}

/** The chain that decided when an application ended: each is the last of those that the next one needed. */
export function criticalPath(run: Run, last: App): App[] {
  const walk: App[] = [];
  const seen = new Set<string>();
  let app: App | undefined = last;
  for (let isEnd = true; app && !seen.has(`${isEnd} ${app.id}`); ) {
    seen.add(`${isEnd} ${app.id}`);
    walk.push(app);
    const child: string | undefined = isEnd ? app.endedBy : undefined;
    isEnd = child !== undefined || app.atItsEnd === true;
    app = run.byID.get(child ?? app.submittedBy ?? "");
  }
  return [...new Set(walk.reverse())];
}

/** The stretches of a critical path. Each counts until the next was submitted, but for that of the application itself. */
export function behind(run: Run, app: App, period: Period): Stretch[] {
  return criticalPath(run, app).map((step, i, path) => {
    const next = step === app ? never : (path[i + 1]?.submitted ?? never);
    return stretchOf(step, { from: period.from, to: next === never ? period.to : Math.min(period.to, next) });
  });
}
