// The live charts of a pool's overview. They are fed by the status that each poll leaves in the page, so they begin
// when the page is opened.

const SHORTEST_SPAN_S = 30;
const LONGEST_SPAN_S = 300;
const GAP_S = 15;
// A status is up to a second old, so a rate between neighbouring samples would jump about.
const RATE_SAMPLES = 3;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const number = (value) => value?.toLocaleString("en-US", { maximumFractionDigits: 1 }) ?? "–";
const clock = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19);
const words = (code) => code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");

const samples = [];

/** Each line is {label, colour, of: sample => value}, and may be filled or dashed. */
class Chart {
  constructor(id, height, lines) {
    this.element = document.getElementById(id);
    this.height = height;
    this.plot = new uPlot(this.options(), [[]], this.element);
    this.lines = [];
    lines.forEach((line) => this.add(line));
    new ResizeObserver(() => this.plot.setSize(this.size())).observe(this.element);
  }

  add(line) {
    this.lines.push(line);
    this.plot.addSeries({
      label: line.label,
      stroke: () => colour(line.colour),
      fill: line.filled ? () => `${colour(line.colour)}22` : undefined,
      dash: line.dashed ? [6, 4] : undefined,
      width: 2,
      points: { show: false },
      // With no pointer on the chart, the legend gives the newest value.
      value: (plot, value, series, index) => number(index == null ? plot.data[series]?.at(-1) : value),
    });
  }

  draw() {
    const values = this.lines.map((line) => samples.map((sample) => line.of(sample) ?? null));
    this.plot.setData([samples.map((sample) => sample.time), ...values]);
    this.plot.setLegend({ idx: this.plot.cursor.idx });
  }

  size() {
    return { width: this.element.clientWidth, height: this.height };
  }

  options() {
    const axis = { stroke: () => colour("muted"), font: "11px Inter, system-ui, sans-serif", ticks: { show: false } };
    return {
      ...this.size(),
      padding: [10, 24, 0, 0],
      cursor: { y: false, drag: { x: false } },
      legend: { markers: { width: 0, fill: (plot, series) => plot.series[series].stroke() } },
      series: [{}],
      scales: {
        x: { range: (plot, min, max) => [Math.min(min, samples.at(-1)?.time - SHORTEST_SPAN_S), samples.at(-1)?.time] },
        y: { range: (plot, min, max) => [0, Math.max(1, max ?? 0) * 1.15] },
      },
      axes: [
        { ...axis, size: 28, space: 90, grid: { show: false }, values: (plot, ticks) => ticks.map(clock) },
        {
          ...axis,
          size: 40,
          space: 24,
          grid: { stroke: () => colour("line"), width: 1 },
          incrs: [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power)),
          values: (plot, ticks) => ticks.map((tick) => tick.toLocaleString("en-US", { notation: "compact" })),
        },
      ],
    };
  }
}

const outcomeLine = (code, index) => ({
  code,
  label: words(code),
  colour: `series-${index % 6}`,
  filled: index === 0,
  of: (sample) => sample.rates && (sample.rates[code] ?? 0),
});

const load = new Chart("chart-load", 190, [
  { label: "In flight", colour: "series-0", filled: true, of: (sample) => sample.inFlight },
  { label: "Limit", colour: "series-2", dashed: true, of: (sample) => sample.limit },
]);
const queue = new Chart("chart-queue", 150, [
  { label: "Waiting", colour: "series-1", filled: true, of: (sample) => sample.queued },
]);
const outcomes = new Chart("chart-outcomes", 150, [outcomeLine("forwarded", 0)]);

// Counts start again with each owner, so a rate is taken only within one epoch.
function ratesOf(sample) {
  const comparable = (old) => old.epoch === sample.epoch && old.inFlight != null && sample.time - old.time < GAP_S;
  const before = samples.slice(-RATE_SAMPLES).find(comparable);
  if (!before || sample.inFlight == null) return null;
  const rate = (code, count) => Math.max(0, count - (before.outcomes?.[code] ?? 0)) / (sample.time - before.time);
  return Object.fromEntries(Object.entries(sample.outcomes ?? {}).map(([code, count]) => [code, rate(code, count)]));
}

function takeSample() {
  const sample = { ...JSON.parse(document.getElementById("status").dataset.sample), time: Date.now() / 1000 };
  sample.rates = ratesOf(sample);
  // An empty sample breaks the lines across a time when nothing was polled.
  if (sample.time - samples.at(-1)?.time > GAP_S) samples.push({ time: sample.time - 1 });
  samples.push(sample);
  while (sample.time - samples[0].time > LONGEST_SPAN_S) samples.shift();
  for (const [code, rate] of Object.entries(sample.rates ?? {})) {
    if (rate > 0 && !outcomes.lines.some((line) => line.code === code)) {
      outcomes.add(outcomeLine(code, outcomes.lines.length));
    }
  }
  [load, queue, outcomes].forEach((chart) => chart.draw());
}

takeSample();
addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && takeSample());
