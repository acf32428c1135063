// Shows the drill that the URL's fragment names. The app keeps all the figures, and the page polls it for them,
// so a reload or a second tab shows the same.

import { fillPanel, sharedScale } from "./panel.js";

const SIDES = ["unprotected", "protected"];
const POLL_MILLIS = 250;
const byId = (id) => document.getElementById(id);
const links = [...document.querySelectorAll("nav a")];

/** The app's latest answer, or null if it gave none. */
let answer;
/** An entry for each drill. The figures stay on show when the app has stopped. */
let entries = [];

const nameOf = (link) => link.hash.slice(1);
const chosen = () => nameOf(links.find((link) => link.hash === location.hash) ?? links[0]);
const entryOf = (name) => entries.find((entry) => entry.name === name);
const textsOf = (name) => document.querySelector(`[data-drill=${name}]`);
const runningEntry = () => entries.find((entry) => entry.running);

async function refresh() {
  const latest = await fetch("drills").then((response) => (response.ok ? response.text() : null)).catch(() => null);
  if (latest !== answer) {
    answer = latest;
    entries = latest ? JSON.parse(latest) : entries.map((entry) => ({ ...entry, running: null }));
    showFigures();
  }
}

/** The reply is not needed: the next poll shows the run, or why there is none. */
function run(button) {
  if (button.ariaDisabled === "false") {
    fetch(`drills/${chosen()}${button.dataset.path}`, { method: "POST" }).catch(() => null);
  }
}

function showFigures() {
  const name = chosen();
  const entry = entryOf(name);
  const reports = entry?.reports ?? [];
  for (const side of SIDES) {
    const report = reports.find((each) => each.side.toLowerCase() === side);
    fillPanel(byId(side), report, sharedScale(reports), textsOf(name).dataset.watch.split(" "));
  }
  byId("query-time").textContent = `${entry?.queryMillis ?? "some"} ms`;
  for (const link of links) {
    link.classList.toggle("running", Boolean(entryOf(nameOf(link))?.running));
  }
  for (const button of document.querySelectorAll("button")) {
    // A button that is really disabled would lose the keyboard's focus.
    button.ariaDisabled = Boolean(!answer || runningEntry() || entry.obstacle);
  }
  showStatus(status(entry));
}

function status(entry) {
  const running = runningEntry();
  if (answer === null) {
    return { problem: "The sample app does not answer. Is it still running?" };
  }
  if (!running || entry.obstacle) {
    return { problem: entry?.obstacle ?? entry?.failure };
  }
  if (running === entry) {
    return { activity: `Running the ${running.running.toLowerCase()} side…` };
  }
  return { activity: `Another drill is running: ${document.querySelector("nav .running b").textContent}` };
}

function showStatus({ problem, activity }) {
  const text = problem ?? activity ?? "";
  byId("status").classList.toggle("problem", Boolean(problem));
  if (byId("status").textContent !== text) {
    byId("status").textContent = text; // Only on a change, since a screen reader announces each one.
  }
}

function showDrill() {
  const name = chosen();
  const part = (which) => textsOf(name).content.querySelector(`[data-part=${which}]`).cloneNode(true).childNodes;
  for (const link of links) {
    link.ariaCurrent = nameOf(link) === name ? "page" : null;
  }
  byId("story").replaceChildren(...part("story"));
  for (const side of SIDES) {
    byId(side).querySelector(".lesson").replaceChildren(...part(side));
  }
  showFigures();
}

for (const side of SIDES) {
  byId(side).append(byId("side").content.cloneNode(true));
}
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => run(button));
}
window.addEventListener("hashchange", showDrill);
window.addEventListener("resize", showFigures);

await refresh();
if (!location.hash && runningEntry()) {
  history.replaceState(null, "", `#${runningEntry().name}`);
}
showDrill();
while (true) {
  await new Promise((resume) => setTimeout(resume, POLL_MILLIS));
  await refresh();
}
