// One pull request or issue: its agents as they run, and what they would post.

/** @import {Agent} from "./cards.js" */
/** @import {Call, Info, Result, Step, Subject} from "./types.js" */
import * as api from "./api.js";
import { callTable, chart } from "./calls.js";
import * as cards from "./cards.js";
import { button, el, fill, link, load, muted, panel } from "./dom.js";
import { address, shortName } from "./format.js";
import { previewView, writeView } from "./preview.js";

const tools = { triage: "Triage", review: "Review", demand: "Demand" };

/** The view of an item. It starts the item's first agents at once. */
export class ItemView {
  #target;
  /** @type {Partial<Record<string, cards.Card>>} */
  #cards = {};
  #previews = { triage: el("div"), review: el("div"), demand: el("div") };
  /** @type {Call[]} */
  #calls = [];
  #callsView = el("div", {}, muted("None yet."));

  /**
   * @param {Subject} subject
   * @param {Info} info
   */
  constructor(subject, info) {
    this.#target = address(subject.ref.repo, subject.ref.number);
    const isPull = subject.kind === "pull";
    const agents = isPull ? this.#pullCards() : [this.#card("demand")];

    const forbidden = el("div", "row", ...subject.forbidden.map((action) => el("code", {}, action)));
    const side = el(
      "div",
      "stack",
      isPull && panel("Model calls", this.#callsView),
      isPull && this.#comparison(info),
      panel("Forbidden by the policy", forbidden),
    );
    this.element = el(
      "div",
      "stack",
      el("header", {}, el("h1", { tabindex: "-1" }, subject.title), muted(link(shortName(subject.ref), subject.url), ` by ${subject.author}`)),
      el("div", "agents", ...agents),
      el("div", "columns", el("div", "stack", ...Object.values(this.#previews)), side),
    );
    void this.#run(isPull ? "triage" : "demand");
  }

  #pullCards() {
    const elements = [
      this.#card("trust"),
      this.#card("risk"),
      this.#card("reviewers"),
      this.#card("triage"),
      this.#card("persona", button("Learn from reviews", () => this.#learnPersona())),
      this.#card("review", button("Draft a review", () => this.#run("review"))),
      this.#card("demand"),
    ];
    this.#cards.review?.show([muted("Inline findings in the persona's voice, each checked against the diff.")]);
    void this.#showPersona();
    return elements;
  }

  /**
   * @param {Agent} agent
   * @param {HTMLElement} [control]
   */
  #card(agent, control) {
    return (this.#cards[agent] = new cards.Card(agent, control)).element;
  }

  /** @param {keyof typeof tools} tool */
  async #run(tool) {
    /** @type {Set<string>} */
    const started = new Set();
    /** @param {Step} step */
    const step = ({ agent, done }) => {
      started.add(agent);
      // A tool's step also ends when it fails, which only the result tells.
      this.#cards[agent]?.mark(done && agent !== tool ? "done" : "running");
    };
    if (tool !== "triage") this.#cards[tool]?.mark("running");
    try {
      const result = await api.run(this.#target, tool, step);
      this.#showFindings(result);
      await this.#showPosts(tool, result);
      if (started.has("persona")) await this.#showPersona();
      if (result.error) throw new Error(result.error);
      this.#cards[tool]?.mark("done");
    } catch (error) {
      // The review's card has a button of its own.
      this.#cards[tool]?.fail(error, tool !== "review" && button("Run again", () => this.#run(tool)));
      for (const agent of started) {
        if (this.#cards[agent]?.element.dataset.state === "running") this.#cards[agent].mark("failed");
      }
    }
  }

  /** @param {Result} result */
  #showFindings({ trust, risk, reviewers, demand, triage, review, coverage, dropped, metrics }) {
    if (trust) this.#cards.trust?.finish(cards.trustFindings(trust));
    if (risk) this.#cards.risk?.finish(cards.riskFindings(risk));
    if (reviewers) this.#cards.reviewers?.finish(cards.reviewerFindings(reviewers));
    if (demand) this.#cards.demand?.finish(cards.demandFindings(demand));
    if (triage) this.#cards.triage?.finish(cards.triageFindings(triage, coverage));
    if (review) this.#cards.review?.finish(cards.reviewFindings(review, dropped));
    if (triage && !metrics.calls.length) fill(this.#callsView, muted("None: the pull request has not changed, so its last triage was used again."));
    this.#addCalls(metrics.calls);
  }

  /**
   * @param {keyof typeof tools} tool
   * @param {Result} result
   */
  async #showPosts(tool, { draft_id, posts, notes = [], error }) {
    if (error && !draft_id) return;
    const content = draft_id
      ? [previewView(await api.draft(draft_id))]
      : [...(await api.render(posts)).map(writeView), muted("There is nothing to send.")];
    const remarks = notes.map((note) => el("p", "notice", note));
    fill(this.#previews[tool], panel(`${tools[tool]}: what would be posted`, ...remarks, ...content));
  }

  async #showPersona() {
    const card = this.#cards.persona;
    await api.persona(this.#target).then(
      (persona) => card?.show(cards.personaFindings(persona)),
      (error) => card?.fail(error),
    );
  }

  /** @param {Call[]} calls */
  #addCalls(calls) {
    if (this.#calls.push(...calls) > 0) fill(this.#callsView, callTable(this.#calls));
  }

  async #learnPersona() {
    const card = this.#cards.persona;
    card?.mark("running");
    try {
      const { persona, calls } = await api.learnPersona(this.#target);
      card?.finish(cards.personaFindings(persona));
      this.#addCalls(calls ?? []);
    } catch (error) {
      card?.fail(error);
    }
  }

  /** @param {Info} info */
  #comparison(info) {
    const result = el("div", { id: "comparison", class: "stack" });
    const compare = () => load(result, "Running both ways…", async () => chart(await api.compare(this.#target), info.mock_model));
    return panel(
      "Against the naive way",
      muted("Runs this triage afresh, then four separate prompts with no shared prefix and no hints. It drafts nothing."),
      result,
      button("Run the comparison", compare),
    );
  }
}
