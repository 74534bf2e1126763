// ECharts is a script of its own in the page, so that ours stays small and quick to build.
import type * as library from "echarts";

export const echarts = (globalThis as unknown as { echarts: typeof library }).echarts;
