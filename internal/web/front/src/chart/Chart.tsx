import type { ECharts } from "echarts";
import { createContext, type JSX } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { groupBy } from "../lists";
import { paperWidth } from "../paper";
import { length, type Period, roundUp } from "../period";
import type { RunEvent } from "../run/data";
import { type PageState, usePage } from "../state";
import { type Drawing, isTimed, type Series } from "./drawing";
import { echarts } from "./echarts";
import { type Frame, heightOf, optionOf, shownSeries } from "./option";
import { savePicture } from "./picture";
import { type Listener, listen } from "./pointing";
import { cancel, schedule } from "./schedule";
import { type Theme, themeOf } from "./theme";

/** The events that the charts of time mark. */
export const EventsContext = createContext<RunEvent[]>([]);

export function useTheme(): Theme {
  const page = usePage();
  return themeOf(page.isDark.value && !page.isPrinting.value);
}

/** Two stand abreast where the screen is wide. */
export function Charts({ drawings }: { drawings: Drawing[] }): JSX.Element {
  return (
    <div class="charts">
      {drawings.map((drawing, i) => (
        <Chart key={i} drawing={drawing} />
      ))}
    </div>
  );
}

export function Chart({ drawing, highlight }: { drawing: Drawing; highlight?: Period }): JSX.Element {
  const page = usePage();
  const theme = useTheme();
  const [hidden, setHidden] = useState(new Set<string>());
  const pointer = useRef<Frame["pointer"]>({}).current;
  const period = drawing.period ?? page.range.value;
  const frame: Frame = { period, highlight, clock: page.clock, events: useContext(EventsContext), theme, width: 0, hidden, pointer };
  const toggle = (name: string): void =>
    setHidden(new Set(hidden.has(name) ? [...hidden].filter((other) => other !== name) : [...hidden, name]));
  return (
    <figure>
      <figcaption>
        <span class="title">{drawing.title}</span>
        <span class="tools">
          {(["svg", "png"] as const).map((kind) => (
            <button
              key={kind}
              type="button"
              aria-label={`Save ${drawing.title} as ${kind.toUpperCase()}`}
              onClick={() => savePicture(drawing, frame, kind)}
            >
              {kind.toUpperCase()}
            </button>
          ))}
        </span>
      </figcaption>
      <Legend series={drawing.option.series ?? []} hidden={hidden} toggle={toggle} />
      {drawing.scale && (
        <p class="scale">
          {drawing.scale.map(({ name, color }) => (
            <span key={name}>
              <span class="swatch" style={{ borderColor: color }} />
              {name}
            </span>
          ))}
        </p>
      )}
      <Plot drawing={drawing} frame={frame} />
    </figure>
  );
}

/** It is HTML, so that the keyboard reaches it, and it wraps on a narrow screen instead of covering the chart. */
function Legend({ series, hidden, toggle }: { series: Series[]; hidden: Set<string>; toggle: (name: string) => void }): JSX.Element {
  const { paint } = useTheme();
  const entries = [...groupBy(series, ({ name }) => name).values()].flatMap(([first]) => (first?.name ? [first] : []));
  const stroke = ({ type, lineStyle }: Series): string => (type === "line" && lineStyle?.opacity !== 0 ? (lineStyle?.type ?? "solid") : "");
  return (
    <div class="legend">
      {entries.map((entry) => (
        <button key={entry.name} type="button" aria-pressed={!hidden.has(entry.name)} onClick={() => toggle(entry.name)}>
          <span class={`swatch ${stroke(entry)}`} style={{ borderColor: paint(entry.itemStyle.color) }} />
          {entry.name}
        </button>
      ))}
    </div>
  );
}

/** A drag ends on round moments, so that a whole hour is easy to pick. */
function chooseRound(page: PageState, dragged: Period, shown: Period): void {
  const step = roundUp(length(shown) / 200);
  const [from = 0, to = 0] = [dragged.from, dragged.to].map((at) => Math.max(shown.from, Math.min(shown.to, page.clock.round(at, step))));
  page.choose({ from: Math.min(from, shown.to - step), to: Math.max(to, from + step) });
}

function Plot({ drawing, frame }: { drawing: Drawing; frame: Frame }): JSX.Element {
  const page = usePage();
  const isPrinting = page.isPrinting.value;
  const element = useRef<HTMLDivElement>(null);
  const band = useRef<HTMLDivElement>(null);
  const own = useRef<{ chart?: ECharts; draw?: () => void; listener: Listener }>({ listener: { point: () => {} } }).current;
  const height = heightOf(drawing);

  own.listener.point = (x) => Object.assign(frame.pointer, { x });
  own.listener.isSeries = drawing.kind === "time";
  own.listener.drag = isTimed(drawing) ? (dragged) => chooseRound(page, dragged, frame.period) : undefined;

  useLayoutEffect(() => {
    const box = element.current as HTMLDivElement;
    const chart = echarts.init(box, null, { width: 1, height: 1 });
    const listening = new AbortController();
    const resizes = new ResizeObserver(() => {
      if (box.clientWidth !== chart.getWidth() && !box.ariaBusy) own.draw?.();
    });
    own.chart = chart;
    resizes.observe(box);
    listen(chart, band.current as HTMLDivElement, own.listener, listening.signal);
    return () => {
      cancel(box);
      resizes.disconnect();
      listening.abort();
      chart.dispose();
    };
  }, [own]);

  useLayoutEffect(() => {
    const [box, chart] = [element.current as HTMLDivElement, own.chart as ECharts];
    own.draw = () => {
      const width = isPrinting ? paperWidth : box.clientWidth;
      if (width !== chart.getWidth() || height !== chart.getHeight()) {
        chart.clear();
        chart.resize({ width, height });
      }
      frame.pointer.x = undefined;
      chart.dispatchAction({ type: "hideTip" });
      chart.setOption(optionOf(drawing, { ...frame, width }), { notMerge: true });
      chart.off("click").on("click", ({ seriesIndex = 0, dataIndex }) => {
        const link = shownSeries(drawing, frame.hidden)[seriesIndex]?.boxes?.[dataIndex]?.link;
        if (link) page.follow(link);
      });
    };
    schedule(box, own.draw, isPrinting);
  });

  return (
    <div class={`plot ${isTimed(drawing) ? "timed" : ""}`}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys step through its values */}
      <div ref={element} class="chart" role="img" aria-label={drawing.title} tabIndex={0} style={{ height: `${height}px` }} />
      <div ref={band} class="band" hidden />
    </div>
  );
}
