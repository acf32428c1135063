// Fills one side's panel from its report, which is undefined before the first run.

import { drawChart } from "./chart.js";

const NOT_RUN = { steps: [], marks: [], lengthMillis: 6000, stepMillis: 200 };

const byStep = (report, figure) => report.steps.map((step) => step[figure]);
const whole = (number) => Math.round(number).toLocaleString("en");

/** Both sides are drawn to the same scale, so that their heights can be compared. */
export function sharedScale(reports) {
  return {
    count: Math.max(120, ...reports.flatMap((report) => byStep(report, "requests"))),
    latency: Math.max(100, ...reports.flatMap((report) => byStep(report, "p99Millis"))),
  };
}

export function fillPanel(panel, report, scale, watched) {
  const figures = report ? describe(report) : {};
  for (const box of panel.querySelectorAll("[data-figure]")) {
    box.querySelector("dd").textContent = figures[box.dataset.figure] ?? "–";
    box.classList.toggle("watched", watched.includes(box.dataset.figure));
  }

  const run = report ?? NOT_RUN;
  const series = (...names) => Object.fromEntries(names.map((name) => [name, byStep(run, name)]));
  const counts = series("requests", "queries", "staleReads");
  drawChart(panel.querySelector(".counts"), { ...run, series: counts, top: scale.count, labelRows: 2 });
  drawChart(panel.querySelector(".latency"), { ...run, series: series("p99Millis"), top: scale.latency, labelRows: 0 });
}

function describe(report) {
  const { requests, queries, p99Millis, staleReads, errors } = report.total;
  return {
    requests: whole(requests),
    queries: whole(queries),
    peak: whole(Math.max(0, ...byStep(report, "queries"))),
    p99: `${p99Millis < 10 ? p99Millis.toFixed(1) : whole(p99Millis)} ms`,
    stale: whole(staleReads),
    errors: whole(errors),
  };
}
