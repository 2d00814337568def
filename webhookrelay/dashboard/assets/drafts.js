// The list of waiting drafts.

/** @import {Draft} from "./types.js" */
import * as api from "./api.js";
import { byID, el, failure, fill, load, muted } from "./dom.js";
import { badge, moment, shortName } from "./format.js";
import { previewView } from "./preview.js";

/** @param {Draft} draft */
function row(draft) {
  const summary = el(
    "summary",
    {},
    el("b", {}, draft.title),
    badge(draft.tool),
    draft.stale && badge("out of date", "warn"),
    draft.error && badge("not sent", "bad"),
    el("span", "muted", `${shortName(draft.ref)} · `, moment(draft.updated_at)),
  );
  const body = el("div", { hidden: "" });
  const details = el("details", { class: "panel waiting", "data-id": draft.id, "data-hash": draft.hash }, summary, body);
  details.addEventListener("toggle", () => {
    body.hidden = !details.open;
    if (details.open) void load(body, "Loading…", async () => [previewView(await api.draft(draft.id))]);
  });
  return details;
}

/** Brings the count and the list up to date. A draft that is being read stays as it is. */
export async function refreshDrafts() {
  let drafts;
  try {
    drafts = await api.drafts();
  } catch (error) {
    fill(byID("draft-error"), failure(error));
    return;
  }
  fill(byID("draft-error"));
  fill(byID("draft-count"), drafts.length > 0 && String(drafts.length));

  const list = byID("draft-list");
  const unlisted = new Map(drafts.map((draft) => [draft.id, draft]));
  for (const shown of /** @type {HTMLDetailsElement[]} */ ([...list.children])) {
    const id = shown.dataset.id ?? "";
    const draft = unlisted.get(id);
    unlisted.delete(id);
    if (shown.open) continue;
    if (!draft) shown.remove();
    else if (draft.hash !== shown.dataset.hash) shown.replaceWith(row(draft));
  }
  list.append(...[...unlisted.values()].map(row));
  if (!list.children.length) list.append(muted("No draft is waiting."));
}
