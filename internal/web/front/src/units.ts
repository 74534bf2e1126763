// Amounts, written as the Go package human writes them.
import type { Unit } from "./document";
import { hour, minute, second } from "./period";

const formats = [0, 1, 2].map((places) => new Intl.NumberFormat("en-US", { maximumFractionDigits: places }));
const decimals = (x: number, places: 0 | 1 | 2): string => formats[places]?.format(x) ?? "";

export const count = (x: number): string => decimals(x, 0);

export const plural = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

function number(x: number): string {
  if (Math.abs(x) >= 100) return count(x);
  return decimals(x, Math.abs(x) >= 10 ? 1 : 2);
}

export function duration(exact: number): string {
  const ms = Math.round(exact);
  const twoUnits = (n: number, per: number, large: string, small: string): string =>
    count(Math.floor(n / per)) + large + (n % per ? (n % per) + small : "");
  if (ms < 0) return `-${duration(-ms)}`;
  if (ms === 0) return "0s";
  if (ms < second) return `${ms}ms`;
  if (ms < 59_950) return `${decimals(ms / second, 1)}s`;
  if (Math.round(ms / second) < 3600) return twoUnits(Math.round(ms / second), 60, "m", "s");
  if (Math.round(ms / minute) < 48 * 60) return twoUnits(Math.round(ms / minute), 60, "h", "m");
  return twoUnits(Math.round(ms / hour), 24, "d", "h");
}

export function memory(mb: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, Math.abs(mb))) / 10));
  return `${decimals(mb / 1024 ** power, 2)} ${["MiB", "GiB", "TiB", "PiB"][power]}`;
}

/** It never rounds something to nothing, or a part to the whole. */
export function percent(share: number): string {
  const x = Math.round(share * 1e6) / 1e4;
  if (x > 0 && x < 0.1) return "<0.1%";
  if (x > 99.9 && x < 100) return ">99.9%";
  return `${decimals(x, Math.abs(x) < 10 || (x > 99 && x < 100) ? 1 : 0)}%`;
}

const writers: Record<Unit, (x: number) => string> = {
  "": number,
  number,
  count,
  duration,
  memory,
  percent,
  moment: duration,
  ratio: (x) => `${number(x)}×`,
};

export const format = (x: number | null, unit: Unit): string => (x === null || !Number.isFinite(x) ? "-" : writers[unit](x));
