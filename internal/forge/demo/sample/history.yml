# Sample data: what the past year of acme/widgets is generated from. Every person is invented.
people:
  - {login: maya, days: 3400, merged: 9, maintainer: true}
  - {login: jonas, days: 2900, merged: 12, maintainer: true}
  - {login: lin, days: 2200, merged: 26, closed: 1, answers: 3h}
  - {login: noor, days: 1500, merged: 22, closed: 2, answers: 8h}
  - {login: tomas, days: 900, merged: 9, closed: 7, answers: 40h}
  - {login: yuki, days: 1300, merged: 3, closed: 1, answers: 20h}
  - {login: priya, days: 500, merged: 2, closed: 1, answers: 30h}
  - {login: rex, days: 380, merged: 1, closed: 9, answers: 44h}
  - {login: wendel, days: 2000, merged: 14, closed: 3, answers: 12h}
  - {login: "dependabot[bot]", days: 2700}
  - {login: ada, days: 45}
  - {login: sam, days: 12}
  - {login: oskar, days: 1800}

topics:
  - {path: auth/session.py, reviewer: maya, subject: session cookies}
  - {path: auth/login.py, reviewer: maya, subject: the login form}
  - {path: widgets/render.py, reviewer: maya, subject: rendering}
  - {path: widgets/search.py, reviewer: maya, subject: search}
  - {path: widgets/server.py, reviewer: maya, subject: the routes}
  - {path: widgets/upload.py, reviewer: jonas, subject: uploads}
  - {path: widgets/cache.py, reviewer: jonas, subject: the cache}
  - {path: widgets/export.py, reviewer: noor, subject: the export}
  - {path: widgets/thumbnail.py, reviewer: lin, subject: thumbnails}
  - {path: widgets/schedule.py, reviewer: lin, subject: the scheduler}

titles:
  - Handle empty input in %s
  - Log failures in %s
  - Simplify %s
  - Fix an off-by-one error in %s
  - Add type hints to %s
  - Speed up %s
  - Give clearer errors in %s

remarks:
  - Could you add a test for the failure path?
  - What happens when this is empty? I would rather fail loudly here.
  - Please keep the cause when you raise, or the log tells us nothing.
  - What happens when two requests get here at once?
  - "Small thing: a name would say more than this number does."
  - This call needs a timeout. Could you add a test for the failure path?

approvals:
  - Thanks, this reads well.
  - Good catch, and thanks for the test.
  - Thanks, this reads well. Merging once CI is green.

# This lands after the open pull requests were made, and conflicts with one.
landed:
  age: 240h
  by: jonas
  text: Keep recently read widgets in the cache
  edits:
    - path: widgets/cache.py
      find: "        return self.entries.get(key)\n"
      put: |2
                if key in self.entries:
                    self.entries.move_to_end(key)
                return self.entries.get(key)
