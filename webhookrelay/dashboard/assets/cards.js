// The agents' cards, and what each agent's findings look like.

/** @import {Child} from "./dom.js" */
/** @import {Demand, Persona, Result, Review, Reviewer, Risk, Triage, Trust} from "./types.js" */
import { el, failure, fill, link, list, muted } from "./dom.js";
import { badge, count, level, prose, words } from "./format.js";

const titles = {
  trust: "Trust Scorer",
  risk: "Risk Agent",
  reviewers: "Reviewer Suggester",
  triage: "Triage Agent",
  persona: "Persona Extractor",
  review: "Review Commenter",
  demand: "Issue Demand Agent",
};

const states = { waiting: "waiting", running: "running", done: "✓ done", failed: "failed", idle: "on request" };

/** @typedef {keyof typeof titles} Agent */

/** One agent's state and findings. */
export class Card {
  #status = el("span", { role: "status" });
  #body = el("div", "stack");

  /**
   * @param {Agent} agent
   * @param {Child} [control] What runs the agent, if it waits for a click.
   */
  constructor(agent, control) {
    const header = el("header", "row spread", el("h2", {}, titles[agent]), this.#status);
    this.element = el("article", { class: "panel agent", "data-agent": agent }, header, this.#body, control);
    this.mark(control ? "idle" : "waiting");
  }

  /** @param {keyof typeof states} state */
  mark(state) {
    this.element.dataset.state = state;
    this.#status.className = state === "running" ? "muted working" : "muted";
    this.#status.textContent = states[state];
  }

  /** @param {Child[]} content */
  show(content) {
    fill(this.#body, ...content);
  }

  /** @param {Child[]} findings */
  finish(findings) {
    this.mark("done");
    this.show(findings);
  }

  /**
   * @param {unknown} error
   * @param {Child} [remedy]
   */
  fail(error, remedy) {
    this.mark("failed");
    this.show([failure(error), remedy]);
  }
}

/**
 * @param {string} scale
 * @param {Trust | Risk | Demand} result
 * @param {...Child} more
 */
function scored(scale, result, ...more) {
  const score = el("span", "muted", `score ${result.score.toFixed(2)}`, "priority" in result && `, priority ${result.priority.toFixed(1)}`);
  return [el("div", "row", level(scale, result.level), ...more, score), list(result.reasons)];
}

/**
 * @param {string} heading
 * @param {string[] | null} items
 */
function titled(heading, items) {
  return items?.length ? el("div", {}, el("h3", {}, heading), list(items.map(prose))) : null;
}

/** @param {Trust} trust */
export function trustFindings(trust) {
  return scored("trust", trust);
}

/** @param {Risk} risk */
export function riskFindings(risk) {
  return scored("risk", risk, risk.escalate && badge("escalates", "bad"), risk.provisional && badge("provisional"));
}

/** @param {Demand} demand */
export function demandFindings(demand) {
  return scored("demand", demand);
}

/** @param {Reviewer[]} reviewers */
export function reviewerFindings(reviewers) {
  const people = reviewers.map(({ login, reason }) => el("span", {}, el("b", {}, login), `: ${reason}`));
  return [list(people) ?? muted("Nobody stands out for these files.")];
}

/**
 * @param {Triage} triage
 * @param {Result["coverage"]} coverage
 */
export function triageFindings(triage, coverage) {
  const read = el("span", "muted", `read ${coverage.files_read} of ${count(coverage.files, "file")}`);
  return [
    el("div", "row", level("priority", triage.priority), badge(`advice: ${words(triage.suggested_action)}`), read),
    el("p", {}, prose(triage.summary)),
    el("div", "halves", titled("Concerns", triage.concerns), titled("Checklist", triage.checklist)),
  ];
}

/** @param {Persona} persona */
export function personaFindings(persona) {
  const source = persona.reviews ? `learned from ${count(persona.reviews, "review")}` : "the policy's defaults";
  const phrases = (persona.common_phrases ?? []).map(({ text, url }) => el("q", {}, link(text, url)));
  const tolerance = Object.entries(persona.tolerance).flatMap(([what, how]) => (how ? `${words(what)} ${how}` : []));
  return [
    el("p", {}, el("b", {}, persona.login || "No reviewer yet"), ` · ${source}`),
    list([
      `Tone: ${persona.tone}`,
      `Strictness: ${persona.strictness}`,
      `Focus: ${(persona.focus ?? []).map(words).join(", ")}`,
      ...(tolerance.length ? [`Tolerance: ${tolerance.join(", ")}`] : []),
    ]),
    phrases.length > 0 && el("details", {}, el("summary", {}, count(phrases.length, "common phrase")), list(phrases)),
  ];
}

/**
 * @param {Review} review
 * @param {Result["dropped"]} dropped
 */
export function reviewFindings(review, dropped) {
  const findings = review.findings ?? [];
  const place = findings.map(({ severity, path, anchor }) => el("span", {}, el("b", {}, severity), ` ${path}${anchor ? `:${anchor.line}` : ""}`));
  return [
    el("div", "row", badge(words(review.verdict), review.verdict === "COMMENT" ? "plain" : "warn"), count(findings.length, "finding")),
    list(place),
    titled("Dropped", dropped.map(({ path, reason }) => `${path}: ${reason}`)),
  ];
}
