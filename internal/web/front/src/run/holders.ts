// Who held the room, by the rules of results.Holders: what each application held, weighed by how much waiting went on meanwhile.
import { groupBy, largestFirst, search, sum } from "../lists";
import { length, type Period } from "../period";
import type { Room } from "./data";
import type { Stretch } from "./parts";
import type { App, Holding, Run, Span } from "./run";

export interface Holder {
  app: App;
  share: number;
  /** The part of that share that ran no task. */
  idle: number;
  /** What it held of each resource when it held the most memory during the waits, and from when. */
  peak: number[];
  peakAt: number;
}

export interface Holders {
  /** The largest is first. What a waiting application held itself is not in it, but in `own`. */
  apps: Holder[];
  own: number;
}

const mostRooms = 20;

export function holders(run: Run, stretches: Stretch[]): Holders {
  const waits = stretches.flatMap(({ app, spans }) => spans.filter((span) => span.room).map((span) => ({ app, span })));
  const waitedIn = (list: Wait[]): number => sum(list, (wait) => wait.span.length);
  const rooms = largestFirst(
    groupBy(waits, (wait) => wait.span.room as Room),
    ([, list]) => waitedIn(list),
  ).slice(0, mostRooms);
  const waited = sum(rooms, ([, list]) => waitedIn(list));
  const found = new Map<App, Holder>();
  let own = 0;
  for (const [room, list] of rooms) {
    const blames = blamesFor(run, room, list);
    const scale = waitedIn(list) / waited / sum(blames, (blame) => blame.share + blame.own);
    for (const blame of blames) {
      const holder = found.get(blame.app) ?? { app: blame.app, share: 0, idle: 0, peak: [], peakAt: 0 };
      holder.share += scale * blame.share;
      holder.idle += scale * blame.idle;
      if ((blame.peak[0] ?? 0) > (holder.peak[0] ?? 0)) Object.assign(holder, { peak: blame.peak, peakAt: blame.peakAt });
      own += scale * blame.own;
      if (holder.share > 0) found.set(blame.app, holder);
    }
  }
  return { apps: largestFirst(found.values(), (holder) => holder.share), own };
}

type Blame = Holder & { own: number };

interface Wait {
  app: App;
  span: Span;
}

function blamesFor(run: Run, room: Room, waits: Wait[]): Blame[] {
  const all = new Load(waits);
  const byApp = groupBy(waits, (wait) => wait.app);
  const isUnder = (app: App): boolean => (!room.user || app.user === room.user) && (!room.queue || run.isWithin(app.queue, room.queue));
  return run.everything.filter(isUnder).flatMap((app) => {
    const own = new Load((app.id && byApp.get(app)) || []);
    const blame: Blame = { app, share: 0, idle: 0, peak: [], peakAt: 0, own: 0 };
    for (const holding of app.holdings) {
      const [amount, waited] = [amountIn(room, holding), all.during(holding)];
      if (amount === 0 || waited < 1) continue;
      const itself = own.during(holding);
      const byOthers = waited - itself < 1 ? 0 : waited - itself; // less is what is left of the rounding
      const memory = holding.amounts[0] ?? 0;
      blame.own += amount * itself;
      blame.share += amount * byOthers;
      if (!room.counts && memory > 0) blame.idle += (amount * byOthers * holding.idle) / memory;
      if (byOthers > 0 && memory > (blame.peak[0] ?? 0))
        Object.assign(blame, { peak: holding.amounts, peakAt: all.firstFrom(holding.from) });
    }
    return blame.share + blame.own > 0 ? [blame] : [];
  });
}

function amountIn(room: Room, holding: Holding): number {
  if (room.counts === "apps") return Math.min(1, holding.am);
  if (!room.partitions.includes(holding.partition)) return 0;
  return room.counts === "ams" ? holding.am : (holding.amounts[room.resource] ?? 0);
}

/** How much waiting there had been up to each moment at which its pace changes. */
class Load {
  private readonly steps: { at: number; pace: number; before: number }[];

  constructor(waits: Wait[]) {
    this.steps = waits.flatMap(({ span }) => [
      { at: span.from, pace: span.length / length(span), before: 0 },
      { at: span.to, pace: -span.length / length(span), before: 0 },
    ]);
    this.steps.sort((a, b) => a.at - b.at);
    let last = { at: 0, pace: 0, before: 0 };
    for (const step of this.steps) {
      step.before = last.before + last.pace * (step.at - last.at);
      step.pace += last.pace;
      last = step;
    }
  }

  during(period: Period): number {
    const isOutside = period.to <= (this.steps[0]?.at ?? Infinity) || period.from >= (this.steps.at(-1)?.at ?? 0);
    return isOutside ? 0 : this.upTo(period.to) - this.upTo(period.from);
  }

  /** The first moment, from one on, at which something waits. */
  firstFrom(moment: number): number {
    const next = search(this.steps, ({ at }) => at > moment);
    return (this.steps[next - 1]?.pace ?? 0) > 1e-9 ? moment : (this.steps[next]?.at ?? moment);
  }

  private upTo(moment: number): number {
    const step = this.steps[search(this.steps, ({ at }) => at > moment) - 1];
    return step ? step.before + step.pace * (moment - step.at) : 0;
  }
}
