// What the model calls cost, and the chart that sets them against the naive way.

/** @import {Call, Comparison} from "./types.js" */
import { el, muted, table } from "./dom.js";
import { duration, figure } from "./format.js";

/** @param {Call[]} calls */
export function callTable(calls) {
  const rows = calls.map((call) => [
    call.agent,
    duration(call.latency_ms),
    figure(call.prompt_tokens),
    call.cached_tokens === null ? "not reported" : figure(call.cached_tokens),
    figure(call.completion_tokens),
  ]);
  return table("Model calls", ["Call", "Time", "Tokens in", "Cached", "Tokens out"], rows);
}

/** @type {{name: string, of: (call: Call) => number, show: (n: number) => string}[]} */
const measures = [
  { name: "Calls", of: () => 1, show: figure },
  { name: "Prompt tokens", of: (call) => call.prompt_tokens, show: figure },
  { name: "Answer tokens", of: (call) => call.completion_tokens, show: figure },
  { name: "Time in the model", of: (call) => call.latency_ms, show: duration },
];

/**
 * @param {Comparison} comparison
 * @param {boolean} sample Whether the model is the demo's.
 */
export function chart({ model, prgenie, naive }, sample) {
  // A sample answer's length and speed say nothing about either way.
  const groups = measures.slice(0, sample ? 2 : undefined).map(({ name, of, show }) => {
    const [own = 0, other = 0] = [prgenie, naive].map(({ calls }) => calls.reduce((sum, call) => sum + of(call), 0));
    /** @type {(label: string, value: number, className: string) => Node[]} */
    const bar = (label, value, className) => {
      const filled = el("div", className);
      filled.style.width = `${(100 * value) / Math.max(own, other, 1)}%`;
      return [el("span", "muted", label), filled, el("span", "value", show(value))];
    };
    return el("div", "measure", el("h3", {}, name), ...bar("PRGenie", own, "fill own"), ...bar("Naive", other, "fill"));
  });
  const caveat = sample
    ? "The demo has no model, so these tokens are estimates. Connect one to measure answers and time too."
    : `One run of each on ${model}, both from a cold cache. The naive calls run one after another.`;
  return [...groups, muted(caveat), el("details", {}, el("summary", "muted", "Each call"), callTable([...prgenie.calls, ...naive.calls]))];
}
