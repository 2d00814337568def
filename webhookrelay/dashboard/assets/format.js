// Badges, names and figures.

/** @import {Ref, Repo} from "./types.js" */
import { el } from "./dom.js";

// A badge has a shape and a word, so that it never depends on its colour.
const shapes = { good: "●", warn: "◐", bad: "▲", plain: "○" };

/** @typedef {keyof typeof shapes} Tone */

/** @type {Record<string, Tone>} */
const urgency = { medium: "warn", high: "bad", critical: "bad" };

/** @type {Record<string, Record<string, Tone>>} */
const tones = {
  trust: { high: "good", flagged: "bad" },
  risk: { ...urgency, low: "good" },
  demand: urgency,
  priority: urgency,
  outcome: { sent: "good", refused: "bad", failed: "bad" },
};

/**
 * @param {string} text
 * @param {Tone} [tone]
 */
export function badge(text, tone = "plain") {
  return el("span", `badge ${tone}`, el("span", { "aria-hidden": "true" }, `${shapes[tone]} `), text);
}

/**
 * Returns the badge of a level on one of the scales in `tones`.
 * @param {string} scale
 * @param {string} value
 * @param {string} [text]
 */
export function level(scale, value, text = `${scale} ${value}`) {
  return badge(text, tones[scale]?.[value]);
}

/**
 * Names a repository or one of its items in a form that the relay reads back.
 * @param {Repo} repo
 * @param {number} [number]
 */
export function address(repo, number) {
  return `${repo.host}/${repo.owner}/${repo.name}${number ? `#${number}` : ""}`;
}

/** @param {Ref} ref */
export function shortName({ repo, number }) {
  return `${repo.owner}/${repo.name}${number ? `#${number}` : ""}`;
}

/** @param {string} name Such as "request_changes". */
export function words(name) {
  return name.toLowerCase().replaceAll("_", " ");
}

/**
 * Shows a model's sentence as text, with what it has in backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return el("span", {}, ...text.split(/`([^`]+)`/).map((piece, i) => (i % 2 ? el("code", {}, piece) : piece)));
}

/** @param {number} n */
export function figure(n) {
  return n.toLocaleString("en");
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {string} at A time in RFC 3339. */
export function moment(at) {
  return el("time", { datetime: at, class: "nowrap" }, new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }));
}
