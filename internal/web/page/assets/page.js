// Draws the charts and searchable tables of a page from the JSON beside them.
// Users' text reaches the document only through textContent or a canvas.
"use strict";

// Units, written as the Go package human writes them.

const digits = (x, places) => x.toLocaleString("en-US", { maximumFractionDigits: places });
const number = (x) => digits(x, Math.abs(x) >= 100 ? 0 : Math.abs(x) >= 10 ? 1 : 2);

function duration(ms) {
  const twoUnits = (n, per, large, small) => digits(Math.floor(n / per), 0) + large + (n % per ? (n % per) + small : "");
  if (ms < 0) return "-" + duration(-ms);
  if (ms < 1000) return ms < 0.5 ? "0s" : Math.round(ms) + "ms";
  if (ms < 59950) return digits(ms / 1000, 1) + "s";
  if (ms < 3599500) return twoUnits(Math.round(ms / 1e3), 60, "m", "s");
  if (ms < 48 * 36e5) return twoUnits(Math.round(ms / 6e4), 60, "h", "m");
  return twoUnits(Math.round(ms / 36e5), 24, "d", "h");
}

function memory(mb) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, Math.abs(mb))) / 10));
  return digits(mb / 1024 ** power, 2) + " " + ["MiB", "GiB", "TiB", "PiB"][power];
}

const units = {
  duration, memory,
  count: (x) => digits(x, 0),
  percent: (x) => x > 0 && x < 0.0005 ? "<0.1%" : digits(100 * x, Math.abs(x) < 0.1 ? 1 : 0) + "%",
  ratio: (x) => number(x) + "×",
};

function format(value, unit) {
  if (value === null || value === undefined) return "-";
  return typeof value === "string" ? value : (units[unit] || number)(value);
}

function element(tag, text, className) {
  return Object.assign(document.createElement(tag), { textContent: text || "", className: className || "" });
}

// Charts.

const zoom = { start: 0, end: 100, charts: new Set() };
const roundDurations = [1, 10, 100, 300, 1e3, 3e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5, 108e5, 216e5, 432e5, 864e5, 2592e5, 6048e5];

function moment(at, clock, withDate) {
  if (!clock.origin) return duration(at);
  const text = new Date(at).toISOString();
  if (withDate) return text.slice(0, 10) + " " + text.slice(11, 19);
  return at % 864e5 === 0 ? text.slice(5, 10) : text.slice(11, at % 6e4 ? 19 : 16);
}

function tip(lines) {
  return element("div", lines.join("\n"), "tip");
}

// durationTicks falls back on the ends and the middle of a range that is too narrow for round numbers.
function durationTicks(values) {
  const positive = values.filter((x) => x > 0);
  const [least, most] = [positive.reduce((a, b) => Math.min(a, b), Infinity), positive.reduce((a, b) => Math.max(a, b), 0)];
  const round = roundDurations.filter((x) => x >= least && x <= most);
  return round.length > 1 || !positive.length ? round : [least, Math.sqrt(least * most), most];
}

function styleAxis(axis, scale, values) {
  axis.axisLabel = { hideOverlap: true };
  if (axis.type === "category") {
    Object.assign(axis.axisLabel, { width: 130, overflow: "truncate" });
    axis.axisTick = { show: false };
  } else if (axis.type === "log" && scale.unit === "duration") {
    const customValues = durationTicks(values());
    Object.assign(axis.axisLabel, { customValues, formatter: duration });
    Object.assign(axis, { min: "dataMin", max: "dataMax", axisTick: { customValues }, splitLine: { show: false } });
  } else {
    const named = scale.unit === "duration" || scale.unit === "memory"; // the axis's name has the unit
    axis.axisLabel.formatter = (x) => (named ? number(x) : format(x, scale.unit));
    if (scale.unit === "count") axis.minInterval = 1;
  }
}

function addClock(option, clock) {
  Object.assign(option.xAxis[0], {
    type: "time", min: clock.origin, max: clock.origin + Math.max(clock.end, 1000), splitNumber: 5,
    name: clock.origin ? "time (UTC)" : "simulated time",
    axisLabel: { hideOverlap: true, formatter: (at) => moment(at, clock) },
  });
  option.grid.bottom = 66;
  option.dataZoom = [{
    type: "slider", start: zoom.start, end: zoom.end, filterMode: "none", height: 14, bottom: 6,
    showDetail: false, showDataShadow: false, brushSelect: false,
  }];
}

// box draws from one moment to another, with its middle at y. It is never thinner than a pixel.
function box(api, from, to, y, share) {
  const [left, middle] = api.coord([from, y]);
  const height = Math.max(1, api.size([0, 1])[1] * share);
  const shape = { x: left, y: middle - height / 2, width: Math.max(1, api.coord([to, y])[0] - left + 0.5), height };
  return { type: "rect", shape, style: { fill: api.visual("color") } };
}

// numbers unpacks a text in which each number ends in a comma, and an empty one repeats the one before.
function numbers(text) {
  let last;
  return text.split(",").slice(0, -1).map((item) => (last = item ? JSON.parse(item) : last));
}

// Each kind unpacks its series, sets its tooltip, and returns its height.
const kinds = {
  lines({ option, clock, steps, x, y }) {
    option.series.forEach((series, i) => {
      const [xs, ys] = series.data.map(numbers);
      series.data = ys.map((value, at) => [(clock ? clock.origin : 0) + (steps[i] ? at * steps[i] : xs[at]), value]);
      if (steps[i] && ys.length) {
        series.step = "end";
        series.data.push([clock.origin + Math.min(clock.end, ys.length * steps[i]), ys.at(-1)]);
      }
    });
    if (!clock && option.xAxis[0].type === "value") option.xAxis[0].scale = true;
    option.tooltip.trigger = "axis";
    option.tooltip.formatter = (points) => tip([
      clock ? moment(points[0].value[0], clock, true) : format(points[0].value[0] * x.factor, x.unit),
      ...points.filter((p) => p.value[1] !== null).map((p) => `${p.seriesName}: ${format(p.value[1] * y.factor, y.unit)}`),
    ]);
    return 270;
  },

  bars({ option, x, rows }) {
    option.series.forEach((series) => Object.assign(series, { data: numbers(series.data), barMaxWidth: 22 }));
    Object.assign(option.tooltip, { trigger: "axis", axisPointer: { type: "shadow" } });
    option.tooltip.formatter = (bars) => tip([
      bars[0].name, ...bars.filter((b) => b.value).map((b) => `${b.seriesName}: ${format(b.value * x.factor, x.unit)}`),
    ]);
    option.grid.top = 8;
    return 64 + 28 * rows;
  },

  heat({ option, clock, steps: [step], rows }) {
    const series = option.series[0];
    series.data = series.data.flatMap((shares, row) =>
      numbers(shares).map((share, at) => [clock.origin + at * step, row, share]).filter((cell) => cell[2] !== null));
    Object.assign(series, { clip: true, encode: { x: 0, y: 1 }, renderItem: (_, api) => box(api, api.value(0), api.value(0) + step, api.value(1), 1.04) });
    Object.assign(option.visualMap[0], { min: 0, dimension: 2, orient: "horizontal", top: 0, right: 16, padding: 0, itemWidth: 10, hoverLink: false });
    option.tooltip.formatter = ({ value: [at, row, share] }) => tip([option.yAxis[0].data[row], moment(at, clock, true), share + "% in use"]);
    return 104 + Math.min(400, 18 * rows);
  },

  spans({ option, clock, rows }) {
    for (const series of option.series) {
      series.data = series.data.map(([from, to, lane, label]) => ({ value: [clock.origin + from, clock.origin + to, lane + 0.5], label: { text: label } }));
      Object.assign(series, { clip: true, encode: { x: [0, 1], y: 2 }, renderItem: (_, api) => box(api, api.value(0), api.value(1), api.value(2), 0.8) });
    }
    option.tooltip.formatter = (span) => tip([span.data.label.text, span.seriesName]);
    option.grid.top = 8;
    return 84 + Math.min(380, 14 * Math.max(rows, 2));
  },
};

// The legend is HTML, so that it wraps on a narrow screen instead of covering the chart.
function legendEntry(chart, series) {
  const stroke = series.type === "line" && !series.areaStyle ? series.lineStyle.type || "solid" : "";
  const swatch = element("span", "", "swatch " + stroke);
  swatch.style.borderColor = series.itemStyle.color;
  const button = element("button", series.name);
  button.prepend(swatch);
  button.ariaPressed = "true";
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed === "false");
    chart.dispatchAction({ type: "legendToggleSelect", name: series.name });
  });
  return button;
}

function shareZoom(chart) {
  zoom.charts.add(chart);
  chart.on("datazoom", ({ start, end }) => {
    Object.assign(zoom, { start, end });
    for (const other of zoom.charts) {
      if (other !== chart) other.dispatchAction({ type: "dataZoom", start, end }, { silent: true });
    }
  });
}

function draw(drawing, figure) {
  const option = Object.assign(drawing.option, {
    animation: false, useUTC: true, title: [], toolbox: [], legend: { show: false }, tooltip: { confine: true },
    grid: { left: 48, right: 20, top: 30, bottom: 46 }, textStyle: { fontFamily: "system-ui, sans-serif" },
  });
  option.series = option.series || [];
  for (const series of option.series) series.progressive = 0; // or a large one is drawn in slow instalments, again at each zoom
  const values = (dimension) => () => option.series.flatMap((series) => numbers(series.data[dimension])); // only lines have a log axis
  styleAxis(Object.assign(option.xAxis[0], { nameLocation: "middle", nameGap: 26 }), drawing.x, values(0));
  styleAxis(Object.assign(option.yAxis[0], { nameTextStyle: { align: "left" } }), drawing.y, values(1));
  if (drawing.clock) addClock(option, drawing.clock);
  const legend = element("div", "", "legend");
  const canvas = element("div", "", "chart");
  canvas.style.height = kinds[drawing.kind](drawing) + "px";
  Object.assign(canvas, { role: "img", ariaLabel: drawing.title });
  figure.append(element("figcaption", drawing.title), legend, canvas);

  const chart = echarts.init(canvas);
  chart.setOption(option);
  if (drawing.kind !== "heat") legend.append(...option.series.filter((series) => series.name).map((series) => legendEntry(chart, series)));
  if (drawing.clock) shareZoom(chart);
  return chart;
}

function setUpCharts(group) {
  const [grid, menu] = [group.querySelector(".grid"), group.querySelector("select")];
  let charts = [];
  const show = () => {
    for (const chart of charts) {
      zoom.charts.delete(chart);
      chart.dispose();
    }
    const drawings = JSON.parse(group.querySelectorAll("script")[menu ? menu.selectedIndex : 0].textContent);
    grid.replaceChildren(...drawings.map(() => element("figure")));
    charts = drawings.map((drawing, i) => draw(drawing, grid.children[i]));
  };
  show();
  menu?.addEventListener("change", show);
  new ResizeObserver(() => {
    for (const chart of charts) if (chart.getWidth() !== chart.getDom().clientWidth) chart.resize();
  }).observe(grid);
}

// Tables.

const pageRows = 15;
const collator = new Intl.Collator("en", { numeric: true });

function compareCells(a, b) {
  if (typeof a !== typeof b) return typeof a === "string" ? 1 : -1; // "for ever" is longer than any number
  return typeof a === "string" ? collator.compare(a, b) : a - b;
}

function setUpTable(box) {
  const { columns, rows } = JSON.parse(box.querySelector("script").textContent);
  const [search, head, body, previous, next, count] =
    ["input", "thead tr", "tbody", ".previous", ".next", ".pager span"].map((selector) => box.querySelector(selector));
  let found = rows;
  let offset = 0;

  const show = (from) => {
    offset = from;
    body.replaceChildren(...found.slice(from, from + pageRows).map((row) => {
      const line = element("tr");
      line.append(...columns.map(({ unit }, i) => element("td", format(row[i], unit), unit && "number")));
      for (const cell of line.children) cell.title = cell.textContent;
      return line;
    }));
    previous.disabled = from === 0;
    next.disabled = from + pageRows >= found.length;
    count.textContent = found.length ? `${number(from + 1)} to ${number(from + body.children.length)} of ${number(found.length)}` : "Nothing matches";
  };
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (row, word) => row.some((cell) => typeof cell === "string" && cell.toLowerCase().includes(word));
    found = rows.filter((row) => words.every((word) => has(row, word)));
    show(0);
  };
  const sortBy = (i) => {
    const heading = head.children[i];
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : columns[i].unit !== "";
    for (const other of head.children) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    rows.sort((a, b) => (a[i] === null || b[i] === null ? (a[i] === null) - (b[i] === null) : compareCells(a[i], b[i]) * (descending ? -1 : 1)));
    filter();
  };

  columns.forEach(({ name, unit }, i) => {
    const heading = head.appendChild(element("th", "", unit && "number"));
    heading.append(element("button", name));
    heading.addEventListener("click", () => sortBy(i));
  });
  search.addEventListener("input", filter);
  previous.addEventListener("click", () => show(offset - pageRows));
  next.addEventListener("click", () => show(offset + pageRows));
  show(0);
}

document.querySelectorAll(".searchable").forEach(setUpTable);
document.querySelectorAll(".charts").forEach(setUpCharts);
