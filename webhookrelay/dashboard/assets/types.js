// The parts of the relay's JSON that the page reads. Go writes an empty list as null.

/**
 * @typedef {{host: string, owner: string, name: string}} Repo
 * @typedef {{repo: Repo, number: number}} Ref
 * @typedef {{mock_forge: boolean, mock_model: boolean, model: string, model_error?: string, repos: Repo[]}} Info
 *
 * @typedef {{level: string, score: number, reasons: string[] | null}} Trust
 * @typedef {Trust & {escalate: boolean, provisional?: boolean}} Risk
 * @typedef {Trust & {priority: number}} Demand
 * @typedef {{login: string, reason: string}} Reviewer
 * @typedef {{summary: string, priority: string, suggested_action: string, concerns: string[] | null, checklist: string[] | null}} Triage
 * @typedef {{path: string, line: number, start_line?: number}} Anchor
 * @typedef {{verdict: string, findings: {severity: string, path: string, anchor?: Anchor}[] | null}} Review
 * @typedef {{agent: string, latency_ms: number, prompt_tokens: number, cached_tokens: number | null, completion_tokens: number}} Call
 * @typedef {{model: string, prgenie: {calls: Call[]}, naive: {calls: Call[]}}} Comparison
 * @typedef {{agent: string, done: boolean}} Step
 */

/**
 * @typedef {object} Persona
 * @property {string} login
 * @property {number} reviews
 * @property {string} tone
 * @property {number} strictness
 * @property {string[] | null} focus
 * @property {Record<string, string>} tolerance
 * @property {{text: string, url?: string}[] | null} common_phrases
 */

/**
 * @typedef {object} Subject What an address turned out to name.
 * @property {Ref} ref
 * @property {"repo" | "pull" | "issue"} kind
 * @property {string} [title]
 * @property {string} [author]
 * @property {string} [url]
 * @property {string[]} forbidden
 * @property {string[]} [warnings]
 * @property {Listing<PullRow>} pulls
 * @property {Listing<Row>} issues
 */

/**
 * @template T
 * @typedef {{total: number, top: T[] | null}} Listing
 */

/**
 * @typedef {{number: number, title: string, author: string, demand: Demand}} Row
 * @typedef {Row & {trust: Trust, risk: Risk}} PullRow
 */

/**
 * @typedef {object} Result What a run found.
 * @property {Trust} [trust]
 * @property {Risk} [risk]
 * @property {Reviewer[]} [reviewers]
 * @property {Demand} [demand]
 * @property {Triage} [triage]
 * @property {Review} [review]
 * @property {{path: string, reason: string}[]} dropped
 * @property {{files: number, files_read: number}} coverage
 * @property {{calls: Call[]}} metrics
 * @property {string[]} [notes]
 * @property {object[]} posts
 * @property {string} [draft_id] Set if a draft now waits.
 * @property {string} [error] Why the run did not finish.
 */

/**
 * @typedef {object} Write
 * @property {string} kind
 * @property {string} summary
 * @property {boolean} pending
 * @property {boolean} allowed
 * @property {string} reason
 * @property {string} html
 * @property {(Anchor & {html: string})[]} inline
 * @property {string} raw
 */

/**
 * @typedef {{id: string, ref: Ref, tool: string, hash: string, stale?: boolean, error?: string, writes: Write[]}} Preview
 * @typedef {{id: string, ref: Ref, tool: string, hash: string, stale: boolean, error?: string, title: string, updated_at: string}} Draft
 * @typedef {{id: string, at: string, by: string, ref: Ref, outcome: string, summary: string, reason?: string, url?: string}} Entry
 * @typedef {{ref: Ref, attempts: number, failed: boolean, due: string, error?: string}} Job
 * @typedef {{waiting: number, troubled: Job[] | null}} Jobs
 */

export {};
