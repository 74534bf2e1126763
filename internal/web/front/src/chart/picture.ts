import type { EChartsOption } from "echarts";
import { save } from "../save";
import { type Drawing, isTimed } from "./drawing";
import { echarts } from "./echarts";
import { pinsTop } from "./marks";
import { type Frame, heightOf, optionOf, shownSeries } from "./option";

const width = 960;

/** Saves a chart as a picture that can stand alone: with its title, its range and its legend. */
export function savePicture(drawing: Drawing, shown: Frame, kind: "svg" | "png"): void {
  const { theme, clock, period } = shown;
  const option = optionOf(drawing, { ...shown, width });
  const names = [...new Set(shownSeries(drawing, shown.hidden).map((series) => series.name))].filter(Boolean);
  const legendRows = Math.ceil(names.reduce((room, name) => room + 7 * name.length + 45, 0) / (0.75 * width));
  const top = 54 + 22 * legendRows;
  const whole: EChartsOption = {
    ...option,
    backgroundColor: theme.paper,
    title: {
      text: drawing.title,
      subtext: isTimed(drawing) ? clock.between(period) : "",
      ...{ left: 8, top: 4, itemGap: 8, textStyle: { color: theme.ink, fontSize: 15 }, subtextStyle: { color: theme.faint } },
    },
    legend: { data: names, left: 8, top: 50, textStyle: { color: theme.faint } },
    grid: { ...option.grid, top: top + 28 },
    series: (option.series as { markPoint?: { data: object[] } }[]).map((series) =>
      series.markPoint
        ? { ...series, markPoint: { ...series.markPoint, data: series.markPoint.data.map((pin) => ({ ...pin, y: top + pinsTop })) } }
        : series,
    ) as EChartsOption["series"],
  };
  const height = top + heightOf(drawing);
  if (kind === "svg") {
    const chart = echarts.init(null, null, { renderer: "svg", ssr: true, width, height });
    chart.setOption(whole);
    const text = chart.renderToSVGString().replace(/[^\n\P{Cc}]/gu, "\ufffd"); // XML has no place for control characters
    save(drawing.title, kind, new Blob([text], { type: "image/svg+xml" }));
    chart.dispose();
  } else {
    const canvas = document.createElement("canvas");
    const chart = echarts.init(canvas, null, { width, height, devicePixelRatio: 2 });
    chart.setOption(whole);
    canvas.toBlob((picture) => {
      if (picture) save(drawing.title, kind, picture);
      chart.dispose();
    });
  }
}
