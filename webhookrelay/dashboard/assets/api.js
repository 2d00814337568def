// The relay's HTTP API. Addresses are relative, so the page also works beneath a proxy's path.

/** @import {Call, Comparison, Draft, Entry, Info, Jobs, Persona, Preview, Result, Step, Subject, Write} from "./types.js" */

const tokenKey = "prgenie-token";
const by = "the dashboard";
/** The pauses of followDrafts: after a broken stream, and between refreshes in a burst. */
const reconnectMS = 5000;
const burstMS = 500;

/** The event that the document gets when the relay refuses the token. */
export const tokenRefused = "token-refused";

export const token = () => sessionStorage.getItem(tokenKey) ?? "";

/** @param {string} value */
export const setToken = (value) => sessionStorage.setItem(tokenKey, value);

/**
 * Posts the body if there is one, and else gets. It throws the relay's own words for an error.
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function request(path, body, signal) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
  const response = await fetch(`api/${path}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal }).catch((cause) => {
    throw new Error(`The relay cannot be reached: ${cause.message}`, { cause });
  });
  if (response.ok) return response;
  if (response.status === 401) {
    setToken("");
    document.dispatchEvent(new Event(tokenRefused));
    throw new Error("The relay does not accept this token.");
  }
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.error ?? `The relay answered ${response.status}.`);
}

/**
 * @param {string} path
 * @param {object} [body]
 */
async function json(path, body) {
  return (await request(path, body)).json();
}

/**
 * Yields the data of server-sent events. EventSource cannot send a token.
 * @param {Response} response
 */
async function* events(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  }
}

/**
 * Runs a tool into a draft, and tells of each agent's start and end.
 * @param {string} target
 * @param {string} tool
 * @param {(step: Step) => void} onStep
 * @returns {Promise<Result>}
 */
export async function run(target, tool, onStep) {
  for await (const { step, result } of events(await request("page/run", { target, tool }))) {
    if (result) return result;
    onStep(step);
  }
  throw new Error("The connection to the relay ended before the run did.");
}

/**
 * Calls changed now, and whenever the drafts may have changed, until the signal aborts.
 * @param {() => unknown} changed
 * @param {AbortSignal} signal
 */
export async function followDrafts(changed, signal) {
  /** @type {number | undefined} */
  let due;
  const soon = () => {
    due ??= setTimeout(() => {
      due = undefined;
      if (!signal.aborted) changed();
    }, burstMS);
  };
  while (!signal.aborted) {
    soon();
    try {
      for await (const { kind } of events(await request("events", undefined, signal))) {
        if (kind === "drafts" || kind === "reset") soon();
      }
    } catch {
      // If the relay has gone, the next refresh says so.
    }
    await new Promise((resolve) => setTimeout(resolve, reconnectMS));
  }
}

/** @type {() => Promise<Info>} */
export const info = async () => ({ ...(await json("info")), ...(await json("page/mode")) });

/** @type {(target: string) => Promise<Subject>} */
export const open = (target) => json("page/open", { target });

/** @type {(target: string) => Promise<{persona: Persona, calls: Call[] | null}>} */
export const learnPersona = (target) => json("page/learn", { target });

/** @type {(target: string) => Promise<Persona>} */
export const persona = (target) => json("page/persona", { target });

/** @type {(target: string) => Promise<Comparison>} */
export const compare = (target) => json("page/compare", { target });

/** @type {() => Promise<Draft[]>} */
export const drafts = () => json("drafts");

/** @type {(id: string) => Promise<Preview>} */
export const draft = (id) => json(`page/draft?${new URLSearchParams({ id })}`);

/** @type {(id: string) => Promise<Preview>} */
export const renew = (id) => json("drafts/renew", { id }).then(() => draft(id));

/** @type {(posts: object[]) => Promise<Write[]>} */
export const render = (posts) => json("page/render", posts);

/** @type {(draft: Preview) => Promise<{results: Entry[]}>} */
export const send = ({ id, hash }) => json("drafts/send", { id, hash, by });

/** @type {(id: string) => Promise<unknown>} */
export const drop = (id) => json("drafts/drop", { id, by });

/** @type {(before: string, limit: number) => Promise<Entry[]>} */
export const log = (before, limit) => json(`log?${new URLSearchParams({ before, limit: String(limit) })}`);

/** @type {() => Promise<Jobs>} */
export const jobs = () => json("jobs");

/** @type {() => Promise<unknown>} */
export const retryJobs = () => json("jobs/retry", {});
