// What the pointer and the keys do on a chart.
import type { ECharts } from "echarts";
import type { Period } from "../period";

export interface Listener {
  /** It is told where along the x axis the reader points, if anywhere. */
  point: (x?: number) => void;
  /** It is told of a drag across a chart of time. Other charts have none. */
  drag?: (period: Period) => void;
  /** Whether the chart has amounts over time. */
  isSeries?: boolean;
}

/** A move of fewer pixels is a click. */
const leastDrag = 5;

/** The band shows a drag while it lasts. */
export function listen(chart: ECharts, band: HTMLElement, listener: Listener, signal: AbortSignal): void {
  const element = chart.getDom();
  const pixelOf = (event: PointerEvent): number => event.clientX - element.getBoundingClientRect().left;
  const valueAt = (pixel: number): number => chart.convertFromPixel({ xAxisIndex: 0 }, pixel);
  let began: number | undefined;

  const press = (event: PointerEvent): void => {
    if (listener.drag && event.button === 0) began = pixelOf(event);
  };
  const move = (event: PointerEvent): void => {
    const pixel = pixelOf(event);
    listener.point(valueAt(pixel));
    if (began === undefined || (band.hidden && Math.abs(pixel - began) < leastDrag)) return;
    element.setPointerCapture(event.pointerId);
    band.hidden = false;
    Object.assign(band.style, { left: `${Math.min(began, pixel)}px`, width: `${Math.abs(pixel - began)}px` });
  };
  const cancel = (): void => {
    began = undefined;
    band.hidden = true;
    listener.point();
  };
  const release = (event: PointerEvent): void => {
    const ends = began === undefined || band.hidden ? [] : [began, pixelOf(event)].map(valueAt);
    began = undefined;
    band.hidden = true;
    if (ends.length) listener.drag?.({ from: Math.min(...ends), to: Math.max(...ends) });
  };
  element.addEventListener("pointerdown", press, { signal });
  element.addEventListener("pointermove", move, { signal });
  element.addEventListener("pointerup", release, { signal });
  element.addEventListener("pointercancel", cancel, { signal });
  element.addEventListener("pointerleave", cancel, { signal });
  listenToKeys(chart, listener, signal);
}

/** The left and right arrows step along the time axis, or else through the values of the first series. */
function listenToKeys(chart: ECharts, listener: Listener, signal: AbortSignal): void {
  const timeSteps = 60;
  let index = -1;
  const step = (event: KeyboardEvent): void => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const option = chart.getOption() as { series: { data?: unknown[] }[]; xAxis: { min: number; max: number }[] } | undefined;
    const count = listener.isSeries ? timeSteps : (option?.series[0]?.data?.length ?? 0);
    index = Math.max(0, Math.min(count - 1, index + direction * (event.shiftKey ? 10 : 1)));
    if (listener.isSeries) {
      const { min = 0, max = 0 } = option?.xAxis[0] ?? {};
      const at = min + ((index + 0.5) * (max - min)) / timeSteps;
      listener.point(at);
      chart.dispatchAction({ type: "showTip", x: chart.convertToPixel({ xAxisIndex: 0 }, at), y: chart.getHeight() / 2 });
    } else {
      listener.point();
      chart.dispatchAction({ type: "showTip", seriesIndex: 0, dataIndex: index });
    }
  };
  chart.getDom().addEventListener("keydown", step, { signal });
  chart.getDom().addEventListener("blur", () => chart.dispatchAction({ type: "hideTip" }), { signal });
}
