import { day, hour, length, minute, type Period, roundUp, second } from "./period";

const unitLengths: Record<string, number> = { d: day, h: hour, m: minute, s: second, ms: 1 };

/** Writes and reads the moments of a run. If its trace has dates they are in UTC, and otherwise times since the start. */
export class Clock {
  constructor(
    /** The epoch time of the start, or 0. */
    readonly origin: number,
    readonly end: number,
  ) {}

  get isDated(): boolean {
    return this.origin !== 0;
  }

  timestamp(at: number): string {
    return new Date(this.origin + at).toISOString();
  }

  /** A moment to the second, in a form that `read` takes. */
  write(at: number): string {
    return this.isDated ? this.timestamp(at).slice(0, 19).replace("T", " ") : sinceStart(at < second ? at : this.round(at, second));
  }

  between(period: Period): string {
    const [from, to] = [this.write(period.from), this.write(period.to)];
    if (!this.isDated) return `from ${from} to ${to}`;
    return `from ${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to} UTC`;
  }

  /** Reads a time since the start, a timestamp or a time of day, which is the first at or after a moment. */
  read(typed: string, after: number): number | undefined {
    const text = typed.trim().replace(/\s*(UTC|Z)$/i, "");
    if (/^(0|(\d+(\.\d+)?\s*(ms|[dhms])\s*)+)$/i.test(text)) {
      const amounts = [...text.toLowerCase().matchAll(/([\d.]+)\s*(ms|[dhms])/g)];
      return Math.round(amounts.reduce((sum, [, amount, unit]) => sum + Number(amount) * (unitLengths[unit ?? ""] ?? 0), 0));
    }
    const [, date, time] = text.match(/^(\d{4}-\d\d-\d\d)?[T ]*(\d?\d:\d\d(?::\d\d(?:\.\d+)?)?)?$/) ?? [];
    if (!this.isDated || !(date || time)) return undefined;
    const at = Date.parse(`${date ?? this.timestamp(after).slice(0, 10)}T${(time ?? "0:00").replace(/^\d:/, "0$&")}Z`) - this.origin;
    if (Number.isNaN(at)) return undefined;
    return date || at >= after ? at : at + day;
  }

  /** The nearest moment that is a multiple of a step, on the calendar if there is one. */
  round(at: number, step: number): number {
    return Math.round((this.origin + at) / step) * step - this.origin;
  }

  /** At most so many round moments of a period, with their labels. The first of each day has the date. */
  ticks(period: Period, most: number): Map<number, string> {
    const step = roundUp(length(period) / most);
    const labels = new Map<number, string>();
    let date = "";
    for (let at = this.round(period.from + step / 2 - 0.25, step); at <= period.to; at += step) {
      if (this.isDated) {
        const stamp = this.timestamp(at);
        const time = stamp.slice(11, step < second ? 23 : step < minute ? 19 : 16);
        labels.set(at, stamp.slice(0, 10) === date ? time : `${time}\n${stamp.slice(5, 10)}`);
        date = stamp.slice(0, 10);
      } else {
        labels.set(at, sinceStart(at));
      }
    }
    return labels;
  }
}

/** Unlike a duration it has every unit, so that neighbouring moments differ. */
function sinceStart(at: number): string {
  let text = "";
  let left = Math.round(at);
  for (const [unit, size] of Object.entries(unitLengths)) {
    if (left >= size) text += Math.floor(left / size) + unit;
    left %= size;
  }
  return text || "0s";
}
