import { get, post } from "./api.js";
import { $, ask, count, duration, el, set, sync, toast } from "./dom.js";

const REREAD_MILLIS = 5000;

let route;
/** What the table shows: null groups mean that the queue has to be read on request. */
let shown = { route: null };
let reading = false;

/** Reads the causes again when the route or the number of its dead letters has changed. */
export async function showDead(current) {
  route = current;
  if (shown.route !== current.id) shown = { route: current.id, groups: null, at: 0, note: "Reading…" };
  draw();
  if (reading || shown.depth === current.deadDepth || Date.now() - shown.at < REREAD_MILLIS) return;
  const target = shown;
  reading = true;
  try {
    const { groups } = await get("dead", { route: current.id });
    const note = groups ? "" : target.groups
      ? "Counted when the queue was last read."
      : "The broker can't show this queue at a glance. Reading it takes each letter once round, in order.";
    Object.assign(target, { groups: groups ?? target.groups, depth: current.deadDepth, note, onRequest: !groups });
  } catch (failure) {
    target.note = failure.message;
  } finally {
    target.at = Date.now();
    reading = false;
  }
  draw();
}

function draw() {
  const groups = shown.groups ?? [];
  set($("dead-queue"), route.deadLetterQueue);
  set($("dead-note"), shown.note || (groups.length ? "" : "No dead letters."));
  $("read-all").hidden = !shown.onRequest;
  $("causes").hidden = groups.length === 0;
  sync($("causes").tBodies[0], groups, (group) => JSON.stringify([route.id, group.cause, group.source]), createRow, (row, group) => {
    row.group = group;
    set(row.cells[0], count(group.count));
    set(row.cells[2], `${duration(Math.max(1, (Date.now() - group.newest) / 1000))} ago`);
  });
}

function createRow(group) {
  const [, type, message] = /^(\S+): (.*)$/s.exec(group.cause) ?? [null, "", group.cause];
  const foreign = group.source !== "" && group.source !== route.queue;
  const detail = el("button", "detail", "Detail");
  const replay = el("button", "replay", "Replay");
  const cause = el("td", "cause", message, el("small", "", foreign ? `${type} · from ${group.source}` : type));
  const row = el("tr", "", el("td", "number"), cause, el("td", "quiet"), el("td", "", detail, replay));
  replay.hidden = foreign;
  row.lastChild.hidden = group.cause === "(other causes)";
  detail.addEventListener("click", () => showLetters(row.group));
  replay.addEventListener("click", () => replayGroup(row.group));
  return row;
}

async function showLetters(group) {
  const answer = await post("dead/letters", { route: route.id, cause: group.cause });
  if (!answer) return;
  set($("letters-title"), `First ${answer.letters.length} of ${count(group.count)} with this cause`);
  $("letters").replaceChildren(...answer.letters.map((letter, index) => {
    const part = (title, text, style = "") => (text ? [el("h3", "", title), el("pre", style, text)] : []);
    const properties = Object.entries(letter.properties).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    const node = el("details", "",
      el("summary", "", el("span", "mono", letter.id), el("span", "quiet", ` · ${letter.failedAt} · attempt ${letter.attempts}`)),
      ...part("Error", letter.error),
      ...part(`Body (${letter.bodyType})`, letter.body),
      ...part("Properties", properties.join("\n")),
      ...part("Stack trace", letter.stackTrace, "trace"));
    node.open = index === 0;
    return node;
  }));
  $("letters-dialog").showModal();
}

async function replayGroup(group) {
  const { id, queue } = route;
  const target = shown;
  set($("replay-title"), `Replay ${count(group.count)} to ${queue}?`);
  set($("replay-cause"), group.cause);
  if (!(await ask($("replay-dialog")))) return;
  toast("Replaying…");
  const answer = await post("dead/replay", { route: id, cause: group.cause, limit: group.count });
  if (!answer) return;
  toast(`Replayed ${count(answer.replayed)} to ${queue}.`);
  Object.assign(target, { groups: target.groups.filter((other) => other !== group), depth: undefined, at: 0 });
  draw();
}

$("read-all").addEventListener("click", async () => {
  const target = shown;
  target.note = "Reading…";
  draw();
  const answer = await post("dead/causes", { route: route.id });
  Object.assign(target, answer ? { groups: answer.groups, note: "" } : { depth: undefined, at: 0 });
  draw();
});
