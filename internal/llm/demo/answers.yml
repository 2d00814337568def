# Sample data: the demo model's answers that are about no pull request in particular.
any:
  summary: This is a sample answer from the demo model, which has not read the change. Connect a model for a real one.
  concerns: []
  checklist: []
  priority: medium
  suggested_action: comment
  requirements: []
  findings: []
  security: []
  tests: false
  effort: 1
  verdict: COMMENT
  types: [Other]
  section: Changed
  items: ["A sample entry from the demo model, which has not read the change."]

persona:
  focus: [failure paths, tests, concurrency, timeouts, naming]
  strictness: 0.7
  tone: warm and brief, asks before it tells
  common_phrases:
    - Could you add a test for the failure path?
    - What happens when
    - I would rather fail loudly here
    - Small thing
    - Thanks, this reads well
  tolerance: {missing_tests: low, style_issues: high, performance: medium, docs: medium}

# Issues belong together if they have a theme's words. The first theme that fits a group wins.
themes:
  - {words: upload, name: Uploads time out}
  - {words: csv export, name: The CSV export does not suit spreadsheets}
  - {words: "", name: Sample name for similar issues}
