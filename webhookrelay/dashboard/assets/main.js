// Signing in, moving between the views, and opening an address.

/** @import {Info} from "./types.js" */
import { showActivity } from "./activity.js";
import * as api from "./api.js";
import { button, byID, el, failure, fill, load, muted, panel } from "./dom.js";
import { refreshDrafts } from "./drafts.js";
import { address, shortName } from "./format.js";
import { ItemView } from "./item.js";
import { repoView } from "./repo.js";

const views = ["triage", "drafts", "activity"];
const tokenInput = /** @type {HTMLInputElement} */ (byID("token"));
const targetInput = /** @type {HTMLInputElement} */ (byID("target"));

/** @type {Info | undefined} Set while signed in. */
let info;
let following = new AbortController();

/** Keeps the drafts current. A hidden tab gives its connection back, since a browser has only six. */
function follow() {
  following.abort();
  following = new AbortController();
  if (info && !document.hidden) void api.followDrafts(refreshDrafts, following.signal);
}

/** Shows the view that the fragment names. No address ever starts a run or a send. */
function route() {
  const named = location.hash.slice(1);
  const current = info ? (views.includes(named) ? named : "triage") : "sign-in";
  for (const view of [...views, "sign-in"]) byID(view).hidden = view !== current;
  for (const tab of byID("nav").querySelectorAll("a")) tab.ariaCurrent = tab.hash === `#${current}` ? "page" : null;
  byID("nav").hidden = byID("sign-out").hidden = !info;
  if (!info) return tokenInput.focus();
  if (current === "drafts") {
    fill(byID("draft-list"));
    void refreshDrafts();
  }
  if (current === "activity") showActivity(byID("activity"));
}

/** @param {string} token */
async function signIn(token) {
  api.setToken(token);
  try {
    info = await api.info();
  } catch (error) {
    fill(byID("sign-in-error"), failure(error));
    return route();
  }
  const samples = [info.mock_forge && "the repository is a sample and nothing leaves this relay", info.mock_model && "the answers are samples, not a model's"];
  fill(byID("demo"), el("b", {}, "Demo: "), `${samples.filter(Boolean).join("; ")}.`);
  byID("demo").hidden = !info.mock_forge && !info.mock_model;
  fill(byID("model"), info.model_error ? "The model is not answering" : `Model: ${info.model}`);
  byID("model").title = info.model_error ?? "";
  fill(byID("sign-in-error"));
  tokenInput.value = "";
  welcome(info);
  follow();
  route();
}

/** @param {Info} info */
function welcome({ repos }) {
  const choices = repos.map((repo) => button(shortName({ repo, number: 0 }), () => open(address(repo))));
  const hint = muted("A repository gives its queue and its most wanted issues. A pull request is triaged at once, into a draft: nothing is posted until you approve it.");
  fill(byID("subject"), panel("Start with an address", hint, choices.length > 0 && el("div", "row", ...choices)));
}

/** @param {string} target */
async function open(target) {
  targetInput.value = target;
  // Each address has its own element, so a slow answer cannot replace a later one.
  const place = el("div", "stack");
  fill(byID("subject"), place);
  await load(place, "Reading the repository…", async () => {
    const subject = await api.open(target);
    const warnings = (subject.warnings ?? []).map((warning) => el("p", "notice", warning));
    return [...warnings, subject.kind === "repo" ? repoView(subject, open) : info && new ItemView(subject, info).element];
  });
  place.querySelector("h1")?.focus();
}

/** Takes a token out of the fragment, where the relay's own link carries it, or else follows the fragment. */
function start() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (token) {
    history.replaceState(null, "", location.pathname);
    return signIn(decodeURIComponent(token));
  }
  return !info && api.token() ? signIn(api.token()) : route();
}

/**
 * @param {string} form
 * @param {() => unknown} action
 */
function onSubmit(form, action) {
  byID(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

onSubmit("token-form", () => signIn(tokenInput.value.trim()));
onSubmit("target-form", () => open(targetInput.value.trim()));
byID("sign-out").addEventListener("click", () => {
  api.setToken("");
  location.reload();
});
document.addEventListener(api.tokenRefused, () => {
  info = undefined;
  follow();
  route();
});
document.addEventListener("visibilitychange", follow);
window.addEventListener("hashchange", start);
void start();
