import { day, hour, length, minute, type Period, roundUp, second } from "./period";

const weekdays = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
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

  /** It has the day of the week too. */
  name(at: number): string {
    return this.isDated ? `${this.weekday(at)} ${this.write(at)}` : this.write(at);
  }

  private weekday(at: number): string {
    return weekdays[new Date(this.origin + at).getUTCDay()] ?? "";
  }

  /** As the command line takes it. */
  flag(at: number): string {
    if (this.isDated) return `${this.timestamp(at).slice(0, 19)}Z`;
    const seconds = Math.round(at / second);
    return seconds % 60 ? `${seconds}s` : `${seconds / 60}m`;
  }

  between(period: Period): string {
    const [from, to] = [this.write(period.from), this.write(period.to)];
    if (!this.isDated) return `from ${from} to ${to}`;
    return `from ${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to} UTC`;
  }

  /** Reads a time since the start, a timestamp, or a time of day or of the week, which is the first at or after a moment. */
  read(typed: string, after: number): number | undefined {
    const text = typed.trim().replace(/\s*(UTC|Z)$/i, "");
    if (/^(0|(\d+(\.\d+)?\s*(ms|[dhms])\s*)+)$/i.test(text)) {
      const amounts = [...text.toLowerCase().matchAll(/([\d.]+)\s*(ms|[dhms])/g)];
      return Math.round(amounts.reduce((sum, [, amount, unit]) => sum + Number(amount) * (unitLengths[unit ?? ""] ?? 0), 0));
    }
    const form = /^(?:([a-z]{3})[a-z]*,?\s*)?(\d{4}-\d\d-\d\d)?[T ]*(\d?\d:\d\d(?::\d\d(?:\.\d+)?)?)?\s*([+-]\d\d:\d\d)?$/i;
    const [, weekday, date, time, zone = "Z"] = text.match(form) ?? [];
    if (!this.isDated || !(weekday || date || time)) return undefined;
    const clock = (time ?? "0:00").replace(/^\d:/, "0$&");
    const on = (when: string): number => Date.parse(`${when}T${clock}${zone}`) - this.origin;
    const days = Array.from({ length: 9 }, (_, i) => after + (i - 1) * day);
    const fitting = days.filter((at) => !weekday || this.weekday(at).toLowerCase() === weekday.toLowerCase());
    const at = date ? on(date) : fitting.map((at) => on(this.timestamp(at).slice(0, 10))).find((at) => at >= after);
    return Number.isNaN(at) ? undefined : at;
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
        labels.set(at, stamp.slice(0, 10) === date ? time : `${time}\n${this.weekday(at)} ${stamp.slice(5, 10)}`);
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
