// The jobs that failed, and the log of what was sent, refused or dropped.

/** @import {Child} from "./dom.js" */
/** @import {Entry, Job} from "./types.js" */
import * as api from "./api.js";
import { button, el, fill, link, load, muted, panel } from "./dom.js";
import { badge, count, level, moment, shortName } from "./format.js";

const pageSize = 50;

/** @param {HTMLElement} view */
export function showActivity(view) {
  const [jobs, log] = [el("div", "stack"), el("div", "stack")];
  const refresh = () => Promise.all([load(jobs, "Loading…", () => jobsView(jobs)), load(log, "Loading…", () => logPage(log, ""))]);
  fill(view, el("header", "row spread", el("h1", {}, "Activity"), button("Refresh", refresh)), panel("Failed jobs", jobs), panel("Log", log));
  void refresh();
}

/**
 * @param {HTMLElement} place
 * @returns {Promise<Child[]>}
 */
async function jobsView(place) {
  const { waiting, troubled } = await api.jobs();
  const queued = `${count(waiting, "job")} in the queue.`;
  if (!troubled?.length) return [muted(`None. ${queued}`)];
  const retry = () => load(place, "Retrying…", () => api.retryJobs().then(() => jobsView(place)));
  return [el("ul", "picks", ...troubled.map(jobLine)), el("div", "row", button("Retry all now", retry), muted(queued))];
}

/** @param {Job} job */
function jobLine({ ref, attempts, failed, due, error }) {
  const next = failed ? `after ${count(attempts, "attempt")}` : moment(due);
  const state = failed ? badge("given up", "bad") : badge("will retry", "warn");
  return el("li", {}, el("div", "row", state, el("b", {}, shortName(ref)), el("span", "muted", next)), muted(error));
}

/**
 * @param {HTMLElement} place
 * @param {string} before The last entry of the page before, or nothing for the newest.
 * @returns {Promise<Child[]>}
 */
async function logPage(place, before) {
  const entries = await api.log(before, pageSize);
  /** @type {(label: string, cursor: string) => HTMLElement} */
  const turn = (label, cursor) => button(label, () => load(place, "Loading…", () => logPage(place, cursor)));
  const last = entries[pageSize - 1];
  return [
    entries.length ? el("ol", "picks", ...entries.map(entryLine)) : muted(before ? "Nothing is older." : "Nothing has been sent, refused or dropped yet."),
    el("div", "row", before && turn("Newest", ""), last && turn("Older", last.id)),
  ];
}

/** @param {Entry} entry */
function entryLine({ at, by, ref, outcome, summary, reason, url }) {
  return el(
    "li",
    {},
    el("div", "row", level("outcome", outcome, outcome), el("b", {}, shortName(ref)), el("span", {}, link(summary, url))),
    muted(moment(at), by && ` · by ${by}`, reason && ` · ${reason}`),
  );
}
