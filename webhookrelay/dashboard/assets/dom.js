// Building elements. A string always becomes text, except in sanitized().

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, string>} [attributes] A string is the class.
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children with those that are given and not empty.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/** @param {string} id */
export function byID(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @typedef {{createHTML: (html: string) => string}} HTMLPolicy */
const { trustedTypes } = /** @type {{trustedTypes?: {createPolicy: (name: string, rules: HTMLPolicy) => HTMLPolicy}}} */ (globalThis);
const policy = trustedTypes?.createPolicy("sanitized", { createHTML: (html) => html });

/**
 * Shows HTML that the relay has rendered and sanitised. Nothing else may pass here.
 * @param {string} html
 */
export function sanitized(html) {
  const element = el("div", "markdown");
  element.innerHTML = policy?.createHTML(html) ?? html;
  return element;
}

/**
 * Returns a button that ignores clicks while its action runs. It is never
 * disabled outright, which would take the keyboard's focus away.
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [className]
 */
export function button(label, action, className = "") {
  const element = el("button", { type: "button", class: className }, label);
  element.addEventListener("click", async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    try {
      await action();
    } finally {
      element.ariaDisabled = null;
    }
  });
  return element;
}

/**
 * Returns a link to a web address, and plain text for anything else.
 * @param {string} label
 * @param {string | undefined} url
 */
export function link(label, url) {
  return url && /^https?:\/\//.test(url) ? el("a", { href: url, target: "_blank", rel: "noreferrer" }, label) : label;
}

/** @param {Child[] | null | undefined} items */
export function list(items) {
  return items?.length ? el("ul", {}, ...items.map((item) => el("li", {}, item))) : null;
}

/**
 * Returns a table that scrolls sideways where it does not fit.
 * @param {string} label
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(label, headings, rows) {
  const head = el("thead", {}, el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading))));
  const body = el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell)))));
  return el("div", { class: "scroll", role: "group", tabindex: "0", "aria-label": label }, el("table", {}, head, body));
}

/**
 * @param {string} heading
 * @param {...Child} children
 */
export function panel(heading, ...children) {
  return el("section", "panel", el("h2", {}, heading), ...children);
}

/** @param {...Child} children */
export function muted(...children) {
  return el("p", "muted", ...children);
}

/** @param {string} doing */
export function working(doing) {
  return el("p", { class: "muted working", role: "status" }, doing);
}

/** @param {unknown} error */
export function failure(error) {
  return el("p", { class: "notice", role: "alert" }, error instanceof Error ? error.message : String(error));
}

/**
 * Shows that something is under way, and then its result or why it failed.
 * @param {Element} element
 * @param {string} doing
 * @param {() => Promise<Child[]>} produce
 */
export async function load(element, doing, produce) {
  fill(element, working(doing));
  fill(element, ...(await produce().catch((error) => [failure(error)])));
}

/**
 * Asks a question whose default answer is no.
 * @param {string} question
 * @param {Child} detail
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirm(question, detail, yes) {
  const dialog = el("dialog", { class: "panel", "aria-label": question }, el("h2", {}, question), detail);
  const cancel = button("Cancel", () => dialog.close());
  dialog.append(el("div", "row", cancel, button(yes, () => dialog.close("yes"), "primary")));
  document.body.append(dialog);
  dialog.showModal();
  cancel.focus();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
