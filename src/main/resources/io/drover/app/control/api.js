import { $, ask, set, toast } from "./dom.js";

const TOKEN = "drover.token";

export async function get(path, parameters = {}) {
  const response = await fetch(`api/${path}?${new URLSearchParams(parameters)}`, { signal: AbortSignal.timeout(15000) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Posts with the token, asking for it when needed. Resolves to null if the user gave up or the request failed. */
export async function post(path, parameters = {}) {
  set($("token-error"), "");
  try {
    while (sessionStorage.getItem(TOKEN) || (await askForToken())) {
      const response = await fetch(`api/${path}?${new URLSearchParams(parameters)}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${encodeURI(sessionStorage.getItem(TOKEN))}` },
      });
      if (response.status !== 401) {
        const answer = await response.json();
        if (!response.ok) throw new Error(answer.error);
        return answer;
      }
      sessionStorage.removeItem(TOKEN);
      set($("token-error"), "That is not this instance's token.");
    }
  } catch (failure) {
    toast(failure.message, "bad");
  } finally {
    showLock();
  }
  return null;
}

async function askForToken() {
  $("token").value = "";
  if (!(await ask($("token-dialog")))) return false;
  sessionStorage.setItem(TOKEN, $("token").value.trim());
  return true;
}

function showLock() {
  set($("unlock"), sessionStorage.getItem(TOKEN) ? "Lock" : "Unlock");
}

$("unlock").addEventListener("click", () => {
  if (!sessionStorage.getItem(TOKEN)) return post("unlock");
  sessionStorage.removeItem(TOKEN);
  return showLock();
});
showLock();
