// What the tests ask of a page. It only looks and scrolls: clicks and keys come from the browser.
globalThis.probe = (() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const texts = (selector, within) => all(selector, within).map((element) => element.textContent);
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const chartOf = (box) => echarts.getInstanceByDom(box);
  const shapesOf = (box) => chartOf(box).getZr().storage.getDisplayList(true);
  const drawnSeries = (box) => chartOf(box).getOption().series.filter((series) => series.data?.length);

  // ECharts paints in the frame after it is told to, so the first frame is not enough.
  async function settled() {
    do await painted();
    while (document.querySelector("[aria-busy=true]"));
    await painted();
    return document.querySelector("[aria-busy=true]") ? settled() : true;
  }

  function find(selector, text = "") {
    const found = all(selector).find((element) => element.textContent.includes(text));
    if (!found) throw new Error(`no ${selector} has the text "${text}"`);
    return found;
  }

  // The limit only ends a test that hangs, and says what the page showed instead.
  async function appears(selector, text) {
    const limit = performance.now() + 90_000;
    while (!all(selector).some((element) => element.textContent.includes(text))) {
      if (performance.now() > limit) throw new Error(`no ${selector} came to have "${text}" in:\n${document.body.innerText.slice(0, 4000)}`);
      await painted();
    }
    return settled();
  }

  function titled(title) {
    const found = all(".chart").find((box) => box.ariaLabel.includes(title));
    if (!found) throw new Error(`no chart has the title "${title}"`);
    return found;
  }

  function scrollTo(element) {
    element.scrollIntoView({ block: "center", inline: "nearest" });
    return element.getClientRects()[0];
  }

  function middle(element) {
    const { left, top, width, height } = scrollTo(element);
    const [x, y] = [left + width / 2, top + height / 2];
    if (!element.contains(document.elementFromPoint(x, y))) throw new Error(`something covers ${element.outerHTML}`);
    return { x, y };
  }

  const reach = (selector, text) => middle(find(selector, text));

  /** Where a slider's thumb is, and where it would be at some shares of its way. */
  function slide(selector, shares) {
    const thumb = 16;
    const slider = find(selector);
    const { left, top, width, height } = scrollTo(slider);
    return [slider.value / slider.max, ...shares].map((share) => ({ x: left + thumb / 2 + share * (width - thumb), y: top + height / 2 }));
  }

  function moment(title, at) {
    const box = titled(title);
    const { left, top, height } = scrollTo(box);
    return { x: left + chartOf(box).convertToPixel({ xAxisIndex: 0 }, at), y: top + height / 2 };
  }

  function datum(index) {
    const box = all(".chart")[index];
    const { left, top } = scrollTo(box);
    const { min = -Infinity, max = Infinity } = chartOf(box).getOption().xAxis[0];
    const clamp = (x) => Math.max(min ?? x, Math.min(max ?? x, x));
    const data = drawnSeries(box).flatMap(({ type, data }) =>
      data.map((value, i) => {
        if (type === "bar") return { size: value, at: [value / 2, i] };
        if (type !== "custom") return { size: value[1], at: value };
        const [from, to] = [clamp(value[0]), clamp(value[1])];
        return { size: to - from, at: [(from + to) / 2, value[2]] };
      }),
    );
    const { at } = data.reduce((a, b) => (b.size > a.size ? b : a));
    const [x, y] = chartOf(box).convertToPixel({ gridIndex: 0 }, at);
    const plot = plotOf(box);
    const within = (value, least, room) => Math.max(least + 2, Math.min(least + room - 2, value));
    return { x: left + within(x, plot.x, plot.width), y: top + within(y, plot.y, plot.height) };
  }

  const plotOf = (box) => chartOf(box).getModel().getComponent("grid").coordinateSystem.getRect();

  // A tip is an element, which is there whether or not the browser goes on to give a frame.
  async function tipAt(x, y) {
    await Promise.race([painted(), new Promise((done) => setTimeout(done, 5000))]);
    return texts(".tip", document.elementFromPoint(x, y).closest(".chart")).join();
  }

  function stepsTo(label, entry) {
    const menu = find("label[for]", label).control;
    const index = [...menu.options].findIndex((option) => option.text === entry);
    if (index < 0) throw new Error(`the menu ${label} has no ${entry}`);
    menu.focus();
    return index - menu.selectedIndex;
  }

  function table(element) {
    const [around, heads] = [element.closest(".table"), all("thead tr > *", element)];
    const rows = all("tbody tr", element).map((row) => texts("td", row));
    const total = around.querySelector(".pager output")?.textContent.match(/of ([\d,]+)/)?.[1];
    return {
      title: element.ariaLabel,
      columns: heads.map((head) => head.textContent),
      isNumber: heads.map((head) => head.matches(".number")),
      rows,
      total: total ? Number(total.replaceAll(",", "")) : rows.length,
      leftOut: texts(".left-out", around).join(),
    };
  }

  const content = () => ({ theme: document.documentElement.dataset.theme, tables: all("table").map(table) });

  function chart(box) {
    const { xAxis, series } = chartOf(box).getOption();
    const isTimed = xAxis[0].type === "time";
    const lines = drawnSeries(box).filter(({ type }) => type === "line");
    return {
      title: box.ariaLabel,
      legend: texts(".legend button", box.closest("figure")),
      ...(isTimed && { isTimed, from: Math.round(xAxis[0].min), to: Math.round(xAxis[0].max) }),
      marks: Object.fromEntries(series.flatMap(({ markPoint }) => markPoint?.data ?? []).map((pin) => [pin.xAxis, pin.name])),
      peaks: Object.fromEntries(lines.map(({ name, data }) => [name, Math.max(...data.map((point) => point[1]))])),
      data: JSON.stringify([series.map(({ data }) => data), bandsOf(box)]),
    };
  }

  /** The map of nodes has its data in bands of colour. */
  const bandsOf = (box) => shapesOf(box).flatMap((shape) => shape.style.fill?.colorStops ?? []);

  function ticks(title) {
    const box = titled(title);
    const plot = plotOf(box);
    const labels = shapesOf(box)
      .filter((shape) => shape.type === "tspan" && !shape.invisible)
      .map((shape) => {
        const rect = shape.getBoundingRect().clone();
        rect.applyTransform(shape.getComputedTransform());
        return { text: shape.style.text, left: rect.x, right: rect.x + rect.width, top: rect.y, bottom: rect.y + rect.height };
      });
    return labels.filter(({ top }) => top > plot.y + plot.height);
  }

  /** Axes alone do not count: a chart needs a pixel in the colour of one of its series. */
  function isBlank(box) {
    const colors = [...drawnSeries(box).map((series) => series.itemStyle.color), ...bandsOf(box).map((stop) => stop.color)];
    const wanted = [...new Set(colors)].map((color) => echarts.color.parse(color));
    return !all("canvas", box).some((canvas) => {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const pixels = copy.getImageData(0, 0, canvas.width, canvas.height).data;
      for (let at = 0; at < pixels.length; at += 4) {
        if (pixels[at + 3] > 100 && wanted.some((rgb) => [0, 1, 2].every((c) => Math.abs(pixels[at + c] - rgb[c]) < 4))) return true;
      }
      return false;
    });
  }

  const chartFaults = () =>
    all(".chart").flatMap((box) => {
      const [drawn, room] = [chartOf(box).getWidth(), box.clientWidth];
      if (drawn !== room) return [`"${box.ariaLabel}" is ${drawn} pixels wide in a room of ${room}`];
      return isBlank(box) ? [`"${box.ariaLabel}" is blank`] : [];
    });

  function cutOnPaper() {
    dispatchEvent(new Event("beforeprint"));
    const isCut = (element) => {
      const { right, width } = element.getBoundingClientRect();
      return width === 0 || right > innerWidth + 1;
    };
    const cut = all("th, td, .chart canvas, .table .left-out").filter(isCut);
    const names = cut.map((element) => `${element.localName} of ${element.closest("[aria-label]")?.ariaLabel}`);
    dispatchEvent(new Event("afterprint"));
    return [...new Set(names)];
  }

  async function violations() {
    const { violations } = await axe.run(document, { resultTypes: ["violations"], preload: false });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${content().theme}: ${id} in ${nodes.length} places, such as ${nodes[0].html}: ${nodes[0].failureSummary}`);
  }

  /** In milliseconds since the page was asked for. Its scripts have run by the time that it has loaded. */
  const firstPainted = new Promise((done) => addEventListener("load", done)).then(painted).then(() => performance.now());

  const charts = () => all(".chart").map(chart);
  return {
    ...{ all, find, painted, firstPainted, settled, appears, middle, reach, slide, moment, datum, tipAt, stepsTo },
    ...{ content, charts, ticks, chartFaults, cutOnPaper, violations },
  };
})();
