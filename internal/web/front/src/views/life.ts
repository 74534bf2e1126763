// The charts of one application's life.
import { type Box, boxes, boxSeries, type Drawing, line, overTime, type Point, pile } from "../chart/drawing";
import type { Clock } from "../clock";
import { groupBy, search } from "../lists";
import { length, type Period } from "../period";
import type { Stretch } from "../run/parts";
import type { App, Episode, Holding, Run } from "../run/run";
import { duration, plural } from "../units";
import { backlogName, colors } from "./use";

export function askedAndHeld(run: Run, app: App, resource: number, period: Period): Drawing {
  // Areas stack only if they have their points at the same moments.
  const ends = [...app.holdings, ...app.asks, period].flatMap(({ from, to }) => [from, to]);
  const moments = [...new Set(ends)].sort((a, b) => a - b);
  const pointsOf = (holdings: Holding[]): Point[] => {
    const amounts = moments.map(() => 0);
    for (const { from, to, amounts: held } of holdings) {
      for (let i = search(moments, (at) => at >= from); (moments[i] ?? to) < to; i++)
        amounts[i] = (amounts[i] ?? 0) + (held[resource] ?? 0);
    }
    return moments.map((at, i) => [at, amounts[i] ?? 0]);
  };
  const { name, unit } = run.resource(resource);
  const series = [line("held", colors.used, "area", pointsOf(app.holdings)), line(backlogName, colors.backlog, "area", pointsOf(app.asks))];
  return overTime(`Its ${name}`, unit, series);
}

/** A bar is as thick as its part's share of that time. */
export function partsChart({ spans }: Stretch, clock: Clock): Drawing {
  const lanes = [...groupBy(spans, (span) => span.part.name)];
  const series = lanes.map(([name, own], lane) => {
    const drawn = own.map(({ from, to, length: had, part }): Box => {
      const tip = (): string[] => [name, clock.between({ from, to }), `for ${duration(had)}`, part.setting ?? ""];
      return { from, to, lane, height: 0.15 + (0.7 * had) / (to - from), tip };
    });
    return boxSeries(name, own[0]?.part.color ?? "", drawn);
  });
  return boxes(
    "Its time, from when it was due",
    lanes.map(([name]) => name),
    series,
  );
}

export function episodeName({ kind, name, count }: Episode): string {
  const ending = name === "am" ? "failure of the AM" : name;
  if (kind === "attempt") return `attempt ${count}: ${ending || "still running"}`;
  return kind === "stage" ? `stage ${name}`.trim() : `loss: ${ending}`;
}

const episodeColors = { attempt: "#332288", stage: "#44aa99", loss: "#cc3311" };

/** Each has a lane with its name, unless there are too many. */
export function episodesChart(episodes: Episode[], period: Period, clock: Clock): Drawing {
  const mostLanes = 19;
  const names = [...new Set(episodes.map(episodeName))];
  const lanes = new Map(names.map((name, lane) => [name, lane]));
  const all = episodes.map((episode): Box & Episode => {
    const amount = { attempt: "", stage: plural(episode.count, "task"), loss: plural(episode.count, "container") }[episode.kind];
    return { ...episode, lane: lanes.get(episodeName(episode)) ?? 0, tip: () => [episodeName(episode), clock.between(episode), amount] };
  });
  const series = [...groupBy(all, ({ kind }) => kind)].map(([kind, own]) => boxSeries(kind, episodeColors[kind], own));
  return boxes("Its stages, attempts and losses", names.length > mostLanes ? pile(all, length(period) / 500) : names, series);
}
