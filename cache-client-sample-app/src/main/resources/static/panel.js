// Fills one side's panel from its report, which is undefined before the first run.

import { drawChart } from "./chart.js";

const NOT_RUN = { steps: [], marks: [], lengthMillis: 6000, stepMillis: 200 };

const perSecond = (report, count) => report.steps.map((step) => (step[count] * 1000) / report.stepMillis);
const latencies = (report) => report.steps.map((step) => step.p99Millis);
const whole = (number) => Math.round(number).toLocaleString("en");

/** Both sides are drawn to the same scale, so that their heights can be compared. */
export function sharedScale(reports) {
  return {
    rate: Math.max(600, ...reports.flatMap((report) => [...perSecond(report, "requests"), ...perSecond(report, "queries")])),
    latency: Math.max(100, ...reports.flatMap(latencies)),
  };
}

export function fillPanel(panel, report, scale, watched) {
  const figures = report ? describe(report) : {};
  for (const box of panel.querySelectorAll("[data-figure]")) {
    box.querySelector("dd").textContent = figures[box.dataset.figure] ?? "–";
    box.classList.toggle("watched", watched.includes(box.dataset.figure));
  }

  const run = report ?? NOT_RUN;
  const rates = ["requests", "queries", "staleReads"].map((count) => [count, perSecond(run, count)]);
  drawChart(panel.querySelector(".rates"), { ...run, series: Object.fromEntries(rates), top: scale.rate });
  drawChart(panel.querySelector(".latency"), {
    ...run,
    series: { p99Millis: latencies(run) },
    top: scale.latency,
    marks: run.marks.map(({ atMillis }) => ({ atMillis })),
  });
}

function describe(report) {
  const { requests, queries, p99Millis, staleReads, errors } = report.total;
  return {
    requests: whole(requests),
    queries: whole(queries),
    peak: whole(Math.max(0, ...perSecond(report, "queries"))),
    p99: `${p99Millis < 10 ? p99Millis.toFixed(1) : whole(p99Millis)} ms`,
    stale: whole(staleReads),
    errors: whole(errors),
  };
}
