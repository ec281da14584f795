import { $, count, duration, el, set, sync } from "./dom.js";

const SECONDS = 30;
const MOST_LANES = 128;
const TONES = { stuck: "bad", busy: "good", idle: "" };

/** One lane a consumer; each refresh adds a cell, shaded by the share of that time which it spent working. */
export function showLanes(route) {
  const inState = (state) => route.consumers.filter((consumer) => consumer.state === state);
  const hidden = route.consumers.length - MOST_LANES;
  const shown = hidden > 0 ? [...inState("stuck"), ...inState("busy"), ...inState("idle")].slice(0, MOST_LANES) : route.consumers;
  set($("lanes-title"), route.scheme === "dispatcher" ? "Performers" : "Consumers");
  set($("lanes-summary"), ["busy", "idle", "stuck"].map((state) => `${count(inState(state).length)} ${state}`).join(" · ")
    + (hidden > 0 ? ` · ${count(hidden)} not shown` : ""));
  sync($("lanes"), shown, (consumer) => `${route.id} ${consumer.id}`, createLane, updateLane);
}

function createLane(consumer) {
  const strip = el("span", "strip", ...Array.from({ length: SECONDS }, () => el("i", "")));
  return el("li", "", el("span", "quiet", `#${consumer.id}`), el("span", ""), strip, el("span", "number"), el("span", "quiet number"));
}

function updateLane(lane, consumer) {
  const [, state, strip, share, age] = lane.children;
  const percent = `${Math.round(consumer.busyShare * 100)}%`;
  set(state, consumer.state, `pill ${TONES[consumer.state]}`);
  set(share, percent);
  set(age, consumer.messageId ? duration(consumer.messageAgeMillis / 1000) : "");
  lane.title = consumer.messageId && `Working on ${consumer.messageId}`;
  const cell = strip.firstChild;
  cell.className = TONES[consumer.state];
  cell.style.setProperty("--share", percent);
  strip.append(cell);
  if (consumer.state === "stuck") {
    [...strip.children].slice(-Math.ceil(consumer.messageAgeMillis / 1000)).forEach((past) => { past.className = "bad"; });
  }
}

export function showKeys(route) {
  $("keys-card").hidden = route.scheme !== "dispatcher";
  $("no-keys").hidden = route.keys.length > 0;
  const longest = Math.max(1, ...route.keys.map((key) => key.backlog));
  const create = () => el("li", "", el("span", "mono clip"), el("span", ""), el("span", ""), el("span", "number"));
  sync($("keys"), route.keys, (key) => key.key, create, (row, key) => {
    const [name, flag, bar, backlog] = row.children;
    const [word, tone] = key.blocking ? ["blocking", "bad"] : key.retrying ? ["retrying", "warn"] : ["", ""];
    set(name, key.key);
    name.title = key.key;
    bar.className = `bar ${tone}`;
    bar.style.setProperty("--share", `${(100 * key.backlog) / longest}%`);
    set(backlog, count(key.backlog));
    set(flag, word, word && `pill ${tone}`);
  });
}
