import { curves, type Drawing, line } from "../chart/drawing";
import { Distribution } from "../run/measures";
import type { Measured } from "../run/run";

/** How soon some sets of applications started and finished. */
export function distributions(colors: string[], sets: [name: string, apps: Measured[]][]): Drawing[] {
  const drawing = (title: string, measure: "start" | "duration"): Drawing =>
    curves(
      title,
      sets.map(([name, apps], i) => line(name, colors[i] ?? "", "line", new Distribution(apps, measure).curve())),
    );
  return [drawing("Share that started within", "start"), drawing("Share that finished within", "duration")];
}
