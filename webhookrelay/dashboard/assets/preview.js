// A draft's writes, and the two things that can be done with it.

/** @import {Entry, Preview, Write} from "./types.js" */
import * as api from "./api.js";
import { button, confirm, el, failure, fill, link, list, muted, sanitized } from "./dom.js";
import { badge, count, level, shortName } from "./format.js";

/** @param {Write} write */
export function writeView(write) {
  const state = write.allowed ? !write.pending && badge("not needed") : badge("refused", "bad");
  const heading = [el("b", {}, write.summary), state, write.reason && el("span", "muted", write.reason)];
  if (!write.raw) return el("div", "write", el("header", {}, ...heading));

  const inline = write.inline.map(({ path, start_line, line, html }) =>
    el("div", "inline", muted(el("code", {}, `${path}:${start_line ? `${start_line}–` : ""}${line}`)), sanitized(html)),
  );
  const rendered = el("div", "stack", sanitized(write.html), ...inline);
  const raw = el("pre", { hidden: "" }, write.raw);
  const toggle = button("Raw text", () => {
    [raw.hidden, rendered.hidden] = [rendered.hidden, raw.hidden];
    toggle.textContent = raw.hidden ? "Raw text" : "Rendered";
  }, "quiet");
  const view = el("details", "write", el("summary", {}, ...heading), el("div", "content", toggle, rendered, raw));
  view.open = write.kind !== "check"; // It repeats the comment.
  return view;
}

/** @param {Entry} entry */
function receiptLine({ outcome, summary, url, reason }) {
  return el("p", "row", level("outcome", outcome, outcome), link(summary, url), reason && el("span", "muted", reason));
}

/**
 * Shows a draft. An approval names the hash of what is shown, so the relay
 * refuses it if the draft has changed since.
 * @param {Preview} draft
 * @param {unknown} [problem] Why the last attempt failed.
 * @returns {HTMLElement}
 */
export function previewView(draft, problem = draft.error) {
  const pending = draft.writes.filter((write) => write.pending);
  const actions = el("div", { class: "stack", tabindex: "-1" });
  const view = el("div", { class: "stack", "data-draft": draft.tool }, ...draft.writes.map(writeView), actions);

  /** @type {(next: Preview, problem?: unknown) => void} */
  const replace = (next, problem) => {
    const replacement = previewView(next, problem);
    view.replaceWith(replacement);
    /** @type {HTMLElement} */ (replacement.lastChild).focus();
  };
  /** @param {() => Promise<Node[]>} attempt */
  const act = async (attempt) => {
    try {
      fill(actions, el("div", { class: "outcome", role: "status" }, ...(await attempt())));
      actions.focus();
    } catch (error) {
      replace(await api.draft(draft.id).catch(() => draft), error);
    }
  };

  const approve = async () => {
    const question = `Send ${count(pending.length, "write")} to ${shortName(draft.ref)}?`;
    if (await confirm(question, list(pending.map((write) => write.summary)), "Send")) {
      await act(async () => (await api.send(draft)).results.map(receiptLine));
    }
  };
  const drop = async () => {
    if (await confirm("Drop this draft?", muted("Nothing is sent, and any edits to it are lost."), "Drop")) {
      await act(() => api.drop(draft.id).then(() => [badge("dropped")]));
    }
  };
  const renew = () => api.renew(draft.id).then(replace, (error) => replace(draft, error));

  const main = draft.stale ? button("Bring up to date", renew, "primary") : pending.length > 0 && button("Approve…", approve, "primary");
  fill(
    actions,
    draft.stale && el("p", "notice", "The pull request has moved on since this was drafted."),
    Boolean(problem) && failure(problem),
    el("div", "row", main, button("Drop…", drop)),
  );
  return view;
}
