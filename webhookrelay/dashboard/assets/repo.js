// A repository: its queue and its most wanted issues, to choose from.

/** @import {Child} from "./dom.js" */
/** @import {Listing, PullRow, Row, Subject} from "./types.js" */
import { button, el, muted, panel } from "./dom.js";
import { address, badge, figure, level, shortName } from "./format.js";

/**
 * @param {Subject} subject
 * @param {(target: string) => unknown} open
 */
export function repoView({ ref, pulls, issues }, open) {
  /**
   * @template {Row} T
   * @param {string} heading
   * @param {Listing<T>} listing
   * @param {(row: T) => Child[]} badges
   */
  const picks = (heading, { total, top }, badges) => {
    const items = (top ?? []).map((row) => {
      const title = button(row.title, () => open(address(ref.repo, row.number)), "quiet");
      return el("li", {}, title, el("div", "row", el("span", "muted", `#${row.number} by ${row.author}`), ...badges(row)));
    });
    const shown = items.length < total ? `The first ${items.length} of ${figure(total)} open` : `${total || "None"} open`;
    return panel(heading, muted(shown), el("ol", "picks", ...items));
  };
  return el(
    "div",
    "stack",
    el("h1", { tabindex: "-1" }, shortName(ref)),
    el("div", "columns", picks("The queue", pulls, pullBadges), picks("Most wanted issues", issues, (row) => [explained("demand", row.demand)])),
  );
}

/** @param {PullRow} row */
function pullBadges({ trust, risk, demand }) {
  return [explained("trust", trust), explained("risk", risk), risk.escalate && badge("escalates", "bad"), demand.level !== "none" && explained("demand", demand)];
}

/**
 * @param {string} scale
 * @param {PullRow["trust"]} result
 */
function explained(scale, result) {
  const element = level(scale, result.level);
  element.title = (result.reasons ?? []).join("\n");
  return element;
}
