# Sample data: the open pull requests of acme/widgets. Every person is invented.
# An edit replaces `find` with `put`, appends `put` if there is no `find`, and
# repeats it if there are `rows`. An `age` is how long ago something happened.
- number: 381
  author: rex
  age: 620h
  title: Improve code quality and performance
  body: This PR improves the code quality and makes everything faster.
  checks: {tests: failure, lint: failure}
  edits:
    - path: widgets/server.py
      find: "    return render.render(store.load(widget_id))\n"
      put: |2
            try:
                return render.render(store.load(widget_id))
            except Exception:
                return ""
  steps:
    - {age: 600h, by: maya, verdict: changes_requested, text: "This hides every error behind an empty page. What was slow, and how did you measure it?"}

- number: 386
  author: tomas
  age: 500h
  title: Expire cached widgets after five minutes
  body: "Dashboards show old numbers until the server restarts.\n\nFixes #318"
  checks: {tests: success, lint: success}
  edits:
    - {path: widgets/cache.py, find: "from collections", put: "import time\nfrom collections"}
    - path: widgets/cache.py
      find: "        return self.entries.get(key)\n"
      put: |2
                value, stored = self.entries.get(key, (None, 0))
                return value if time.time() - stored < 300 else None
    - {path: widgets/cache.py, find: "[key] = value", put: "[key] = (value, time.time())"}
  steps:
    - {age: 470h, by: jonas, text: "The idea is right. I am about to land a change to this class, so it will need a rebase."}

- number: 392
  author: yuki
  age: 330h
  title: 全角文字のタイトルを表示幅で切り詰める
  body: "Titles are cut by characters, so Japanese ones overflow their box. This cuts by display width.\n\nFixes #327"
  checks: {tests: success, lint: success}
  edits:
    - {path: widgets/render.py, find: "from html import escape\n", put: "from html import escape\nfrom unicodedata import east_asian_width\n"}
    - path: widgets/render.py
      find: "    return escape(widget.title[:MAX_TITLE])\n"
      put: |2
            kept, width = "", 0
            for char in widget.title:
                width += 2 if east_asian_width(char) == "W" else 1
                if width > MAX_TITLE:
                    break
                kept += char
            return escape(kept)
  steps:
    - age: 300h
      by: maya
      verdict: commented
      text: Thanks, one question inline.
      inline: {path: widgets/render.py, quote: "east_asian_width(char)", text: "What happens with full-width Latin letters? Their class is F, not W."}
    - {age: 30h, by: yuki, reply: "They count as 1 today. Shall I treat F like W, and ambiguous ones as narrow?"}

- number: 395
  author: noor
  age: 200h
  title: Quote fields in the CSV export
  body: "Uses the csv module, so commas, quotes and line breaks in titles survive.\n\nFixes #305"
  checks: {tests: success, lint: success}
  edits:
    - {path: widgets/export.py, find: "widgets.\"\"\"\n", put: "widgets.\"\"\"\nimport csv\nimport io\n"}
    - path: widgets/export.py
      find: |2
            lines = ["id,title,owner"]
            for widget in widgets:
                lines.append(f"{widget.id},{widget.title},{widget.owner}")
            return "\n".join(lines)
      put: |2
            out = io.StringIO()
            writer = csv.writer(out)
            writer.writerow(["id", "title", "owner"])
            writer.writerows((w.id, w.title, w.owner) for w in widgets)
            return out.getvalue()
    - path: tests/test_export.py
      put: |
        from widgets.export import to_csv


        def test_quotes_commas(widget):
            widget.title = "Sales, EMEA"
            assert '"Sales, EMEA"' in to_csv([widget])
  steps:
    - {age: 170h, by: jonas, verdict: approved, text: "Looks right to me, and the test covers the report."}

- number: 398
  author: lin
  age: 125h
  title: Retry uploads after a timeout
  body: "Object storage times out on about one upload in fifty. This tries three times, with a growing pause.\n\nFixes #301"
  labels: [bug]
  checks: {tests: failure, lint: success}
  edits:
    - {path: widgets/upload.py, find: "import requests\n\nTIMEOUT = 10\n", put: "import time\n\nimport requests\n\nTIMEOUT = 10\nATTEMPTS = 3\n"}
    - path: widgets/upload.py
      find: "        response = requests.put(url, data=image, timeout=TIMEOUT)\n"
      put: |2
                for attempt in range(ATTEMPTS):
                    try:
                        response = requests.put(url, data=image, timeout=TIMEOUT)
                        break
                    except requests.Timeout:
                        time.sleep(2**attempt)
  steps:
    - age: 110h
      by: maya
      verdict: changes_requested
      text: Good direction. Could you add a test for the failure path?
      inline: {path: widgets/upload.py, quote: "except requests.Timeout:", text: "What happens when the last attempt times out too?"}
    - {age: 100h, by: lin, reply: "Good catch. I have added a test for it, which fails for now."}
    - age: 99h
      by: lin
      edits:
        - path: tests/test_upload.py
          put: |2


            def test_gives_up_after_three_timeouts(slow_storage, image):
                with pytest.raises(requests.Timeout):
                    upload(slow_storage.url, image)
        - {path: tests/test_upload.py, find: "from widgets", put: "import pytest\nimport requests\n\nfrom widgets"}

- number: 400
  author: jonas
  age: 118h
  title: Add the regions table and its seed rows
  body: The first step towards showing times in the viewer's zone. The rows are generated.
  requested: [maya]
  checks: {tests: success, lint: success}
  edits:
    - path: migrations/0007_regions.sql
      put: |
        CREATE TABLE regions (id INTEGER PRIMARY KEY, code TEXT NOT NULL);
        ALTER TABLE widgets ADD COLUMN region INTEGER NOT NULL;
    - {path: migrations/0007_regions.csv, rows: 1040, put: "{row},R{row}\n"}

- number: 401
  author: dependabot[bot]
  age: 100h
  title: Bump pillow from 10.4.0 to 11.0.0
  body: Bumps pillow from 10.4.0 to 11.0.0.
  labels: [dependencies]
  checks: {tests: success, lint: success}
  edits:
    - {path: requirements.txt, find: pillow==10.4.0, put: pillow==11.0.0}

- number: 403
  author: sam
  age: 90h
  title: Escape commas when exporting CSV
  body: "My first contribution! Wraps titles in quotes.\n\nCloses #305"
  checks: {tests: success, lint: success}
  edits:
    - {path: widgets/export.py, find: 'f"{widget.id},{widget.title},{widget.owner}"', put: "f'{widget.id},\"{widget.title}\",{widget.owner}'"}

- number: 404
  author: noor
  age: 84h
  title: Page the search results
  body: "A search returned every match at once.\n\nFixes #322"
  checks: {tests: success, lint: success}
  edits:
    - {path: widgets/search.py, find: "owner, text):", put: "owner, text, page=0, size=50):"}
    - {path: widgets/search.py, find: 'LIKE ?",', put: "LIKE ?\"\n        \" LIMIT ? OFFSET ?\","}
    - {path: widgets/search.py, find: '%{text}%"),', put: '%{text}%", size, page * size),'}
  steps:
    - age: 70h
      by: maya
      verdict: changes_requested
      text: Nearly there.
      inline: {path: widgets/search.py, quote: "LIMIT ? OFFSET ?", text: "Without an order, two pages can hold the same row."}
    - age: 66h
      by: noor
      edits:
        - {path: widgets/search.py, find: '" LIMIT', put: '" ORDER BY id LIMIT'}
    - {age: 66h, by: noor, reply: "Ordered by id now.", resolve: true}
    - {age: 50h, by: maya, verdict: approved, text: "Thanks, this reads well."}

- number: 405
  author: tomas
  age: 76h
  title: "Render widgets in a dark theme 🌙"
  body: "Not ready yet: charts still use the light palette.\n\nPart of #309"
  draft: true
  checks: {tests: pending}
  edits:
    - {path: widgets/render.py, find: "def render(widget):", put: 'def render(widget, theme="light"):'}
    - {path: widgets/render.py, find: 'class="widget"', put: 'class="widget {theme}"'}

- number: 406
  author: maya
  age: 70h
  title: Cache pip downloads in CI
  body: Saves about forty seconds a run.
  requested: [jonas]
  checks: {tests: success, lint: success}
  edits:
    - path: .github/workflows/ci.yml
      find: "      - run: pip install"
      put: "      - uses: actions/setup-python@v5\n        with:\n          cache: pip\n      - run: pip install"

- number: 407
  author: priya
  age: 64h
  title: Schedule refreshes in UTC
  body: "Widgets refreshed an hour late after the clocks changed.\n\nFixes #331"
  labels: [bug]
  checks: {tests: success, lint: success}
  edits:
    - {path: widgets/schedule.py, find: "datetime, timedelta", put: "datetime, timedelta, timezone"}
    - {path: widgets/schedule.py, find: "now()", put: "now(timezone.utc)"}
  steps:
    - {age: 40h, by: maya, verdict: changes_requested, text: "The stored times have no zone, so comparing them will raise. Could you add a test for the failure path?"}

- number: 409
  author: lin
  age: 58h
  title: Turn thumbnails the right way up
  body: "Photos from phones carry their rotation in EXIF, which we dropped.\n\nFixes #334"
  checks: {tests: success, lint: success}
  edits:
    - {path: widgets/thumbnail.py, find: "import Image", put: "import Image, ImageOps"}
    - {path: widgets/thumbnail.py, find: "        image.thumbnail", put: "        image = ImageOps.exif_transpose(image)\n        image.thumbnail"}
  steps:
    - {age: 20h, by: jonas, verdict: approved, text: "Tried it with a photo from my phone. Works."}

- number: 410
  author: oskar
  age: 54h
  title: Mention SESSION_KEY in the README
  body: The server does not start without it, which took me a while to find out.
  labels: [documentation]
  checks: {tests: success, lint: success}
  edits:
    - {path: README.md, find: "    python -m", put: "    export SESSION_KEY=$(openssl rand -hex 32)\n    python -m"}

- number: 411
  author: yuki
  age: 52h
  title: Add a health route
  body: The load balancer needs a route that does not touch the database.
  requested: [maya]
  checks: {tests: pending, lint: success}
  edits:
    - path: widgets/server.py
      put: |2


        @app.get("/health")
        def health():
            return {"status": "ok"}

- number: 412
  author: ada
  age: 49h
  title: Rotate session keys on login
  body: "Replaces the static session key with one per user that changes at each login, so a stolen cookie stops working.\n\nFixes #314"
  labels: [security]
  checks: {tests: success, lint: success}
  edits:
    - path: auth/session.py
      find: |
        import os

        SESSION_KEY = os.environ["SESSION_KEY"].encode()
      put: |
        import random

        KEYS = {}


        def rotate(user_id):
            KEYS[user_id] = str(random.random()).encode()
    - {path: auth/session.py, find: "hmac.new(SESSION_KEY,", put: "hmac.new(KEYS[user_id],"}
    - {path: auth/session.py, find: "hmac.compare_digest(cookie, sign(user_id))", put: "cookie == sign(user_id)"}
    - {path: auth/login.py, find: "    return session.sign", put: "    session.rotate(user.id)\n    return session.sign"}
