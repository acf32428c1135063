// Chooses a drill by the URL's fragment, runs it, and polls its progress.

import { fillPanel, sharedScale } from "./panel.js";

const SIDES = ["unprotected", "protected"];
const byId = (id) => document.getElementById(id);

/** By name: the drill's texts, what the server says of it, and the latest report of each side. */
const drills = new Map(
  [...document.querySelectorAll("[data-drill]")].map((texts) => [
    texts.dataset.drill,
    { name: texts.dataset.drill, texts, reports: {} },
  ]),
);
let running = null;

const chosen = () => drills.get(location.hash.slice(1)) ?? drills.values().next().value;

async function call(path, method = "GET") {
  const response = await fetch(path, { method }).catch(() => {
    throw new Error("The sample app does not answer. Is it still running?");
  });
  const body = response.status === 204 ? null : await response.json();
  if (!response.ok) {
    throw new Error(body.detail ?? "The drill failed. The app’s log says why.");
  }
  return body;
}

async function runSide(drill, side) {
  const thisRun = { drill, side };
  running = thisRun;
  delete drill.reports[side];
  showFigures();
  const poll = setInterval(async () => {
    const progress = await call("drills/progress").catch(() => null); // The run's own call reports a failure.
    if (running === thisRun && progress?.drill === drill.name && progress.side === side.toUpperCase()) {
      drill.reports[side] = progress;
      showFigures();
    }
  }, 200);
  try {
    drill.reports[side] = await call(`drills/${drill.name}/${side}`, "POST");
  } catch (failure) {
    delete drill.reports[side];
    throw failure;
  } finally {
    clearInterval(poll);
    running = null;
  }
}

async function run(sides) {
  const drill = chosen();
  drill.failure = null;
  try {
    for (const side of sides) {
      await runSide(drill, side);
    }
  } catch (failure) {
    drill.failure = failure.message;
  }
  showFigures();
}

function showFigures() {
  const drill = chosen();
  const scale = sharedScale(Object.values(drill.reports));
  for (const side of SIDES) {
    fillPanel(byId(side), drill.reports[side], scale, drill.texts.dataset.watch.split(" "));
  }
  for (const button of document.querySelectorAll("button")) {
    button.disabled = Boolean(running || drill.obstacle);
  }
  const problem = drill.obstacle ?? drill.failure;
  const activity = running && `Running ${running.drill === drill ? "" : "another drill on "}the ${running.side} side…`;
  const status = problem ?? activity ?? "";
  byId("status").classList.toggle("problem", Boolean(problem));
  if (byId("status").textContent !== status) {
    byId("status").textContent = status; // Only on a change, since a screen reader announces each one.
  }
}

function showDrill() {
  const drill = chosen();
  const part = (name) => drill.texts.content.querySelector(`[data-part=${name}]`).cloneNode(true).childNodes;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${drill.name}` ? "page" : null;
  }
  byId("story").replaceChildren(...part("story"));
  byId("query-time").textContent = `${drill.queryMillis ?? "some"} ms`;
  for (const side of SIDES) {
    byId(side).querySelector(".lesson").replaceChildren(...part(side));
  }
  showFigures();
}

for (const side of SIDES) {
  byId(side).append(byId("side").content.cloneNode(true));
  byId(side).querySelector("button").addEventListener("click", () => run([side]));
}
byId("run-both").addEventListener("click", () => run(SIDES));
window.addEventListener("hashchange", showDrill);
try {
  (await call("drills")).forEach((listing) => Object.assign(drills.get(listing.name), listing));
} catch (failure) {
  chosen().failure = failure.message;
}
showDrill();
