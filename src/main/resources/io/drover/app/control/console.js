import { get, post } from "./api.js";
import { drawChart } from "./chart.js";
import { showDead } from "./dead.js";
import { $, count, duration, el, set, sync, toast } from "./dom.js";
import { showKeys, showLanes } from "./lanes.js";

const STATES = {
  RUNNING: ["Running", "good"],
  BREAKER_OPEN: ["Breaker open", "bad"],
  CONNECTING: ["No broker", "bad"],
  PAUSED: ["Paused", "warn"],
  SUSPENDED: ["Suspended", "warn"],
  STOPPED: ["Stopped", ""],
};

let route;
let charted = [];
/** The route and range that the scale form was last filled from; it is left alone while they stay the same. */
let scaleShown = "";

function showState(node, state) {
  set(node, STATES[state][0], `pill ${STATES[state][1]}`);
}

function showRoutes(routes) {
  const create = ({ id }) => {
    const button = el("button", "", el("span", "clip", id), el("span", ""), el("small", "quiet"));
    button.addEventListener("click", () => { location.hash = new URLSearchParams({ route: id }); });
    return el("li", "", button);
  };
  sync($("routes"), routes, ({ id }) => id, create, ({ firstChild: button }, each) => {
    button.setAttribute("aria-current", each === route);
    showState(button.children[1], each.state);
    set(button.children[2], `${count(each.rate)}/s · backlog ${count(each.depth)}`);
  });
}

function timeToDrain() {
  if (route.depth === null) return ["unknown", "no queue sizes"];
  if (route.depth === 0) return ["Empty", "nothing waits"];
  return route.drainSeconds === null ? ["–", "not shrinking"] : [duration(route.drainSeconds), "at this pace"];
}

function showFigures() {
  const { totals } = route;
  const figures = [
    ["Throughput", `${count(route.rate)}/s`, `${count(totals.completed)} done`],
    ["Backlog", count(route.depth), `${count(route.held)} in hand`],
    ["Time to drain", ...timeToDrain()],
    ["Retries", count(totals.retries), `${count(route.retryDepth)} in retry queues`],
    ["Dead letters", count(route.deadDepth), `${count(totals.deadLetters)} since start`, route.deadDepth ? "bad" : ""],
    ["Rollbacks", count(totals.rollbacks), `${count(totals.commits)} commits`],
  ];
  const create = ([name]) => el("div", "", el("dt", "", name), el("dd", "", el("b", ""), el("small", "")));
  sync($("figures"), figures, ([name]) => name, create, ({ lastChild: { children } }, [, value, note, tone = ""]) => {
    set(children[0], value, tone);
    set(children[1], note);
  });
}

function showHeading() {
  const dispatcher = route.scheme === "dispatcher";
  set($("route-name"), route.id);
  showState($("route-state"), route.state);
  set($("route-source"), `${dispatcher ? "Message dispatcher" : "Competing consumers"} on queue ${route.queue}`
    + (route.maxRate ? `, at most ${count(route.maxRate)}/s` : ""));
  set($("reason"), route.reason, `banner ${STATES[route.state][1]}`);
  $("reason").hidden = !route.reason;
  set($("pause"), route.state === "PAUSED" ? "Resume" : "Pause");
  set($("min-label"), dispatcher ? "Performers" : "Consumers");
  $("max-label").hidden = dispatcher;
  const scale = JSON.stringify([route.id, route.minConsumers, route.maxConsumers]);
  if (scale !== scaleShown) {
    scaleShown = scale;
    $("min").value = route.minConsumers;
    $("max").value = route.maxConsumers;
  }
}

let latestRefresh = 0;
async function refresh() {
  const thisRefresh = ++latestRefresh;
  try {
    const status = await get("status");
    const wanted = new URLSearchParams(location.hash.slice(1)).get("route");
    const chosen = status.routes.find(({ id }) => id === wanted) ?? status.routes[0];
    const history = chosen ? await get("history", { route: chosen.id }) : [];
    if (thisRefresh === latestRefresh) show(status, chosen, history);
  } catch {
    set($("link"), "Drover is not answering", "pill push bad");
    document.body.className = "stale";
  }
}

function show(status, chosen, history) {
  route = chosen;
  document.body.className = "";
  set($("link"), "Live", "pill push good");
  set($("instance"), `${location.host} · up ${duration(status.uptimeSeconds)}`);
  set($("problem-text"), status.problems.join("\n"));
  $("problems").hidden = status.problems.length === 0;
  $("no-routes").hidden = Boolean(route);
  $("route").hidden = !route;
  showRoutes(status.routes);
  if (!route) return;
  showHeading();
  showFigures();
  showLanes(route);
  showKeys(route);
  showDead(route);
  charted = history;
  drawCharts();
}

function drawCharts() {
  drawChart($("rate-chart"), "Throughput", charted, "rate");
  drawChart($("depth-chart"), "Backlog", charted, "depth");
}

async function steer(action, parameters) {
  const answer = await post(action, { route: route.id, ...parameters });
  if (answer) toast(answer.message);
  await refresh();
}

$("pause").addEventListener("click", () => steer(route.state === "PAUSED" ? "resume" : "pause"));
$("min").addEventListener("input", () => {
  if (route.minConsumers === route.maxConsumers && !$("max").dataset.edited) $("max").value = $("min").value;
});
$("max").addEventListener("input", () => { $("max").dataset.edited = "yes"; });
$("scale").addEventListener("submit", (event) => {
  event.preventDefault();
  delete $("max").dataset.edited;
  steer("scale", { min: $("min").value, max: $(route.scheme === "dispatcher" ? "min" : "max").value });
});

function useTheme(theme) {
  document.documentElement.dataset.theme = theme;
  set($("theme"), theme === "dark" ? "Light" : "Dark");
}
$("theme").addEventListener("click", () => {
  useTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  localStorage.setItem("drover.theme", document.documentElement.dataset.theme);
});
useTheme(localStorage.getItem("drover.theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));

addEventListener("hashchange", refresh);
addEventListener("resize", drawCharts);
for (;;) {
  if (!document.hidden) await refresh();
  await new Promise((resolve) => setTimeout(resolve, 1000));
}
