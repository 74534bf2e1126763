/** The time from one moment until before another, in milliseconds from the start of the run. */
export interface Period {
  from: number;
  to: number;
}

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

export const length = (period: Period): number => period.to - period.from;

/** How much time two periods share. */
export const overlap = (a: Period, b: Period): number => Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));

export const roundDurations: number[] = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 30].map((n) => n * second),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * minute),
  ...[1, 2, 3, 6, 12].map((n) => n * hour),
  ...[1, 2, 7, 14, 28, 56, 91, 182, 364].map((n) => n * day),
];

/** The shortest round duration that is at least so long. */
export const roundUp = (ms: number): number => roundDurations.find((round) => round >= ms) ?? Math.ceil(ms / (364 * day)) * 364 * day;
