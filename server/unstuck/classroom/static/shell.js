// What every staff page shares. Text reaches the page only through `el`, so it is never read as HTML.

const base = `/classes/${document.body.dataset.class}`;
const notice = document.getElementById("notice");
let noticeTimer;

/** Call a route of this class. Throws the server's own words if it refuses. */
export async function api(path, method = "GET", body = undefined) {
  let response;
  try {
    response = await fetch(path.startsWith("/") ? base + path : `${base}/${path}`, {
      method,
      headers: body === undefined ? {} : { "Content-Type": "application/json" },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
  } catch {
    throw new Error("The class server cannot be reached. Trying again…");
  }
  const answer = response.status === 204 ? null : await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The server answered ${response.status}.`);
  return answer;
}

/** An element. Props are its properties, or attributes where it has no such property; children may be text. */
export function el(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === undefined || value === null) continue;
    if (name in element) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return element;
}

export function say(text) {
  notice.textContent = text;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 6000);
}

/** Run now and then again after each pause, never overlapping, and report a failure without stopping. */
export async function every(milliseconds, work) {
  for (;;) {
    try {
      await work();
    } catch (error) {
      say(error.message);
    }
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}

/** A length of time in a word or two: "40 s", "6 min", "3 h", "2 days". */
export function ago(seconds) {
  if (seconds < 60) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

addEventListener("unhandledrejection", (event) => say(event.reason?.message ?? String(event.reason)));
