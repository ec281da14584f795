// Everything from the server reaches the page through textContent or append, so it is never parsed as markup.

export const $ = (id) => document.getElementById(id);

export function el(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** Leaves unchanged text alone, so that a selection survives and a screen reader doesn't repeat it. */
export function set(node, text, className = node.className) {
  if (node.textContent !== text) node.textContent = text;
  node.className = className;
}

/** Keeps one child per item and reuses children by key, so that keyboard focus survives a refresh. */
export function sync(parent, items, keyOf, create, update) {
  const focused = document.activeElement;
  const old = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const wanted = new Set(items.map((item) => String(keyOf(item))));
  old.forEach((child, key) => wanted.has(key) || child.remove());
  items.forEach((item, index) => {
    const key = String(keyOf(item));
    const child = old.get(key) ?? create(item);
    child.dataset.key = key;
    update(child, item);
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
  if (parent.contains(focused)) focused.focus({ preventScroll: true });
}

export function count(value) {
  if (value === null) return "unknown";
  return value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
}

export function duration(seconds) {
  if (seconds < 1) return `${Math.round(Math.max(0, seconds) * 1000)} ms`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} d`;
}

/** Opens a modal dialog and resolves to whether it was closed with its "ok" button. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "ok"), { once: true }));
}

let toastTimer;
export function toast(text, tone = "") {
  set($("toast"), text, tone);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => set($("toast"), ""), 8000);
}
