// What the pointer and the keys do on a chart.
import type { ECharts } from "echarts";
import type { Period } from "../period";

export interface Listener {
  /** It is told where along the x axis the reader points, if anywhere. */
  point: (x?: number) => void;
  /** It is told of a drag across a chart of time. Other charts have none. */
  drag?: (period: Period) => void;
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
  listenToKeys(chart, signal);
}

/** The left and right arrows step through the values of the first series. */
function listenToKeys(chart: ECharts, signal: AbortSignal): void {
  let dataIndex = -1;
  const step = (event: KeyboardEvent): void => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const count = (chart.getOption()?.series as { data?: unknown[] }[] | undefined)?.[0]?.data?.length ?? 0;
    dataIndex = Math.max(0, Math.min(count - 1, dataIndex + direction * (event.shiftKey ? 10 : 1)));
    chart.dispatchAction({ type: "showTip", seriesIndex: 0, dataIndex });
  };
  chart.getDom().addEventListener("keydown", step, { signal });
  chart.getDom().addEventListener("blur", () => chart.dispatchAction({ type: "hideTip" }), { signal });
}
