import Papa from "papaparse";
import type { Clock } from "./clock";
import type { Cell, Column, Unit } from "./document";

/** Has the browser save a file, under a name that is made of a title. */
export function save(title: string, extension: string, content: Blob): void {
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "yarnsim";
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: `${name.slice(0, 80)}.${extension}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const suffixes: Partial<Record<Unit, string>> = { duration: " (ms)", moment: " (ms)", memory: " (MiB)", percent: " (share of 1)" };

/** Numbers are saved as numbers. Text that a spreadsheet would run as a formula gains an apostrophe, as in a result's tables. */
export function saveTable(title: string, columns: Column[], rows: Cell[][], clock: Clock): void {
  const isDate = (unit?: Unit): boolean => unit === "moment" && clock.isDated;
  const plain = (cell: Cell, unit?: Unit): string | number | null => {
    if (typeof cell === "number") return isDate(unit) ? clock.timestamp(cell) : Number(cell.toFixed(4));
    if (cell === null || typeof cell === "string") return cell;
    return unit && cell.value !== undefined ? cell.value : cell.text;
  };
  const fields = columns.map(({ name, unit }) => name + (isDate(unit) ? "" : (suffixes[unit] ?? "")));
  const data = rows.map((row) => row.map((cell, i) => plain(cell, columns[i]?.unit)));
  const text = Papa.unparse([fields, ...data], { escapeFormulae: /^[=+\-@\t\r]/ });
  save(title, "csv", new Blob([`\ufeff${text}\r\n`], { type: "text/csv" })); // without the mark, Excel does not read UTF-8
}
