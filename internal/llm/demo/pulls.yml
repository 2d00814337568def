# Sample data: answers about the invented pull requests of acme/widgets, by title.
# One entry serves every agent, which takes the fields in its schema. What an
# entry leaves out comes from the one under `any` in answers.yml.
Improve code quality and performance:
  summary: Wraps the widget route in a handler that returns an empty page on any exception. Nothing in the diff affects speed, and both CI jobs fail.
  concerns:
    - "`widgets/server.py` turns every failure into an empty 200 response, which CONTRIBUTING.md rules out."
    - The description promises a speed-up that the diff does not contain.
  checklist: [Ask which error this was meant to handle., Ask for a measurement of the speed-up.]
  priority: low
  suggested_action: request_changes
  verdict: REQUEST_CHANGES
  findings:
    - path: widgets/server.py
      quote: "    except Exception:\n        return \"\""
      severity: major
      problem: What happens when the database is down? Every widget renders blank and the log stays empty. I would rather fail loudly here, and catch only the missing widget.
      suggestion: "    except KeyError:\n        return \"no such widget\", 404"
  types: [Other]
  files:
    - {path: widgets/server.py, change: Returns an empty page on any exception}
  section: Changed
  items: [A widget that fails to render shows as an empty page.]

Expire cached widgets after five minutes:
  summary: Stores a timestamp with each cached widget and treats entries older than five minutes as missing. Dashboards then pick up new numbers without a restart.
  concerns:
    - "`widgets/cache.py` measures age with the wall clock, which can jump."
    - "`get` has changed on the default branch, so this needs a rebase."
  checklist: [Check that the rebase keeps `move_to_end`., Ask for a test of an expired entry.]
  requirements: [{issue: 318, text: A widget shows new data without a restart, status: met}]
  findings:
    - path: widgets/cache.py
      quote: "        return value if time.time() - stored < 300 else None"
      severity: minor
      problem: "Small thing: a name would say more than this number does. `time.monotonic()`, here and in `put`, would also survive a change of the clock."
  types: [Bug fix]
  files:
    - {path: widgets/cache.py, change: Stores a time with each entry and expires it}
  section: Fixed
  items: [Cached widgets expire after five minutes.]

全角文字のタイトルを表示幅で切り詰める:
  summary: Cuts widget titles by display width instead of by character count, so Japanese titles stay inside their box. The author has asked how to treat full-width Latin letters.
  concerns: ["`widgets/render.py` counts class F characters as one column, though they take two."]
  checklist: [Answer the open question about classes F and A., Try a title that mixes both widths.]
  requirements: [{issue: 327, text: Japanese titles fit their box, status: met}]
  findings:
    - path: widgets/render.py
      quote: "        width += 2 if east_asian_width(char) == \"W\" else 1"
      severity: minor
      problem: Full-width Latin letters are class F and also take two columns. Leaving ambiguous ones narrow is fine.
      suggestion: "        width += 2 if east_asian_width(char) in \"WF\" else 1"
  types: [Bug fix]
  files:
    - {path: widgets/render.py, change: Cuts titles by display width}
  section: Fixed
  items: [Titles in wide characters fit their box.]

Quote fields in the CSV export:
  summary: Writes the export with the `csv` module, so commas, quotes and line breaks in titles survive. A test covers the reported case.
  concerns: ["`widgets/export.py` now ends rows with CRLF, where it used LF."]
  checklist: [Confirm that nothing reading the export depends on LF.]
  suggested_action: approve
  tests: true
  requirements: [{issue: 305, text: A comma in a title shifts no column, status: met}]
  types: [Bug fix, Tests]
  files:
    - {path: widgets/export.py, change: Writes rows with the csv module}
    - {path: tests/test_export.py, change: Covers a title with a comma}
  section: Fixed
  items: [The CSV export quotes its fields.]

Retry uploads after a timeout:
  summary: Tries an upload up to three times, with a growing pause, when object storage times out. The new test of three timeouts in a row still fails.
  concerns:
    - "`widgets/upload.py` does not rewind the file, so a retry sends only what the last attempt left unread."
    - After three timeouts `response` is unset, so the caller gets `UnboundLocalError`.
  checklist: [Check that a retried upload stores the whole image., Check that the last timeout reaches the caller.]
  priority: high
  suggested_action: request_changes
  verdict: REQUEST_CHANGES
  tests: true
  effort: 2
  requirements: [{issue: 301, text: A timeout does not lose the image, status: unmet}]
  findings:
    - path: widgets/upload.py
      quote: "                response = requests.put(url, data=image, timeout=TIMEOUT)"
      severity: critical
      problem: What happens when the first attempt has read half the file? The retry stores the other half and reports success. Rewind before each attempt.
      suggestion: "                image.seek(0)\n                response = requests.put(url, data=image, timeout=TIMEOUT)"
    - path: widgets/upload.py
      quote: "                time.sleep(2**attempt)"
      severity: major
      problem: The last timeout is swallowed too, which is why the new test fails. I would rather fail loudly here.
      suggestion: "                if attempt == ATTEMPTS - 1:\n                    raise\n                time.sleep(2**attempt)"
  types: [Bug fix, Tests]
  files:
    - {path: widgets/upload.py, change: Tries three times with a growing pause}
    - {path: tests/test_upload.py, change: Covers three timeouts in a row}
  edges:
    - {from: upload, to: object storage, label: PUT}
    - {from: object storage, to: pause, label: timeout}
    - {from: pause, to: upload, label: retry}
  section: Fixed
  items: [Uploads are retried after a timeout.]

Add the regions table and its seed rows:
  summary: Adds a `regions` table, 1,040 generated seed rows and a required `region` column on widgets. It prepares for showing times in the viewer's zone.
  concerns:
    - "`migrations/0007_regions.sql` adds a NOT NULL column without a default, which fails on a table that has rows."
    - Nothing in the migration loads the seed file.
  checklist: [Run the migration on a copy of real data., Decide which region existing widgets get.]
  priority: high
  suggested_action: request_changes
  verdict: REQUEST_CHANGES
  effort: 2
  findings:
    - path: migrations/0007_regions.sql
      quote: ALTER TABLE widgets ADD COLUMN region INTEGER NOT NULL;
      severity: major
      problem: What happens when `widgets` already has rows? They have no value for this column, so the migration stops halfway.
      suggestion: ALTER TABLE widgets ADD COLUMN region INTEGER REFERENCES regions (id);
  types: [Enhancement]
  files:
    - {path: migrations/0007_regions.sql, change: Creates regions and adds a column to widgets}
    - {path: migrations/0007_regions.csv, change: Holds the generated seed rows}
  section: Added
  items: [Widgets belong to a region.]

Bump pillow from 10.4.0 to 11.0.0:
  summary: Moves Pillow to its next major version. Only the pin changes, and CI passes.
  checklist: [Read the release notes for removed functions and Python versions., Make one thumbnail by hand.]
  priority: low
  suggested_action: approve
  types: [Other]
  files:
    - {path: requirements.txt, change: Pins Pillow 11.0.0}
  section: Changed
  items: [Pillow 11 is required.]

Escape commas when exporting CSV:
  summary: Puts double quotes around each title in the CSV export, so a comma no longer shifts the columns. Quotes inside a title are not escaped.
  concerns: ["`widgets/export.py` writes a broken row for a title that holds a double quote."]
  checklist: [Export a title with a double quote in it., Ask for a test.]
  priority: low
  requirements: [{issue: 305, text: A comma in a title shifts no column, status: met}]
  findings:
    - path: widgets/export.py
      quote: "        lines.append(f'{widget.id},\"{widget.title}\",{widget.owner}')"
      severity: minor
      problem: Thanks for taking this on. What happens when a title holds a double quote? The `csv` module handles that and line breaks too.
  types: [Bug fix]
  files:
    - {path: widgets/export.py, change: Puts titles in double quotes}
  section: Fixed
  items: [A comma in a title no longer breaks the CSV export.]

Page the search results:
  summary: Returns search results fifty at a time, ordered by id. Callers that pass no page get the first.
  concerns: ["`widgets/search.py` does not bound `size`, so one request can still fetch every row."]
  checklist: [Check that callers can reach the later pages.]
  suggested_action: approve
  requirements: [{issue: 322, text: A broad search does not freeze the page, status: needs_person}]
  types: [Enhancement]
  files:
    - {path: widgets/search.py, change: Orders by id and returns one page}
  section: Changed
  items: [Search returns fifty results at a time.]

Render widgets in a dark theme 🌙:
  summary: Gives `render` a theme, which becomes a CSS class on the widget. It is a draft, and charts still use the light palette.
  concerns: ["`widgets/render.py` puts `theme` into an attribute without escaping it."]
  checklist: [Find out where `theme` will come from.]
  priority: low
  findings:
    - path: widgets/render.py
      quote: "    return f'<div class=\"widget {theme}\"><h2>{title(widget)}</h2></div>'"
      severity: minor
      problem: What happens when the theme comes from a query string? Escape it, as the title is.
      suggestion: "    return f'<div class=\"widget {escape(theme)}\"><h2>{title(widget)}</h2></div>'"
  types: [Enhancement]
  files:
    - {path: widgets/render.py, change: Adds the theme as a CSS class}
  section: Added
  items: [Widgets can be rendered in a dark theme.]

Cache pip downloads in CI:
  summary: Adds `actions/setup-python` with its pip cache to the test job. The author measured about forty seconds saved on each run.
  concerns: ["`.github/workflows/ci.yml` names no Python version, so the job follows the runner's."]
  checklist: [Check that a second run restores the cache.]
  priority: low
  suggested_action: approve
  types: [Other]
  files:
    - {path: .github/workflows/ci.yml, change: Sets up Python with the pip cache}
  section: Changed
  items: [CI caches pip downloads.]

Schedule refreshes in UTC:
  summary: Computes the next refresh in UTC, so a change of the clocks no longer delays it. Times that are already stored have no zone.
  concerns: ["`widgets/schedule.py` now returns aware times, and comparing one with a stored naive time raises `TypeError`."]
  checklist: [Find every comparison with a stored time., Ask for a test across a change of the clocks.]
  suggested_action: request_changes
  verdict: REQUEST_CHANGES
  requirements: [{issue: 331, text: Refreshes are on time after the clocks change, status: needs_person}]
  findings:
    - path: widgets/schedule.py
      quote: "    return datetime.now(timezone.utc) + timedelta(minutes=widget.interval)"
      severity: major
      problem: The stored times need a zone before this lands, or the first comparison raises. Could you add a test for the failure path?
  types: [Bug fix]
  files:
    - {path: widgets/schedule.py, change: Computes the next refresh in UTC}
  section: Fixed
  items: [Refreshes stay on time when the clocks change.]

Turn thumbnails the right way up:
  summary: Applies a photo's EXIF rotation before scaling it, so thumbnails from phones are upright. It is a two-line change that a maintainer has tried.
  checklist: [Try an image without EXIF data.]
  priority: low
  suggested_action: approve
  requirements: [{issue: 334, text: Thumbnails of phone photos are upright, status: met}]
  types: [Bug fix]
  files:
    - {path: widgets/thumbnail.py, change: Applies the EXIF rotation before scaling}
  section: Fixed
  items: [Thumbnails of phone photos are upright.]

Mention SESSION_KEY in the README:
  summary: Adds the `SESSION_KEY` variable to the README's steps, since the server does not start without it. No code changes.
  checklist: [Decide whether to say that a new key ends every session.]
  priority: low
  suggested_action: approve
  types: [Documentation]
  files:
    - {path: README.md, change: Sets SESSION_KEY before starting the server}
  section: Changed
  items: [The README says how to set SESSION_KEY.]

Add a health route:
  summary: Adds `GET /health`, which answers without touching the database. It is meant for the load balancer.
  checklist: [Wait for the tests to finish., Check that the route needs no sign-in.]
  priority: low
  suggested_action: approve
  types: [Enhancement]
  files:
    - {path: widgets/server.py, change: Adds the health route}
  section: Added
  items: [A health route for load balancers.]

Rotate session keys on login:
  summary: Replaces the static session key with one for each user that changes at every login, so a stolen cookie stops working. The keys come from `random` and live only in memory.
  concerns:
    - "`auth/session.py` makes keys with `random.random()`, which is predictable."
    - "`verify` compares signatures with `==` in place of `hmac.compare_digest`."
    - A cookie for a user with no key raises `KeyError`, as every cookie will after a restart.
  checklist: [Check how keys are shared between workers., Send a cookie for an unknown user., Ask for a test that an old cookie is refused.]
  priority: critical
  suggested_action: escalate
  verdict: REQUEST_CHANGES
  effort: 3
  security:
    - Session keys come from a generator that is not meant for secrets.
    - The comparison of signatures leaks timing.
  requirements:
    - {issue: 314, text: A new login ends earlier sessions, status: met}
    - {issue: 314, text: Sessions survive a restart, status: unmet}
  findings:
    - path: auth/session.py
      quote: "    KEYS[user_id] = str(random.random()).encode()"
      severity: critical
      problem: "`random` is predictable from its earlier output, so these keys can be guessed. Please import `secrets` and use that."
      suggestion: "    KEYS[user_id] = secrets.token_bytes(32)"
    - path: auth/session.py
      quote: "    if cookie == sign(user_id):"
      severity: major
      problem: "`==` stops at the first byte that differs, which leaks the signature through timing. And what happens when the user has no key? Could you add a test for the failure path?"
      suggestion: "    if user_id in KEYS and hmac.compare_digest(cookie, sign(user_id)):"
    - path: auth/session.py
      quote: KEYS = {}
      severity: major
      problem: What happens when the server restarts, or runs two workers? The keys need to live in the database.
  types: [Enhancement]
  files:
    - {path: auth/session.py, change: Keeps a key for each user and rotates it}
    - {path: auth/login.py, change: Rotates the key before signing the cookie}
  edges:
    - {from: login, to: rotate, label: calls}
    - {from: rotate, to: user keys, label: replaces}
    - {from: user keys, to: sign, label: feed}
    - {from: verify, to: sign, label: compares with}
  section: Security
  items: [Logging in ends your earlier sessions.]
