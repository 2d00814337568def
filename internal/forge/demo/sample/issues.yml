# Sample data: the open issues of acme/widgets. Every person is invented.
- number: 301
  author: farid
  age: 2100h
  title: Uploads time out on slow connections
  body: About one upload in fifty fails with a timeout, and the image is lost.
  labels: [bug]
  reactions: 21
  steps:
    - {age: 2000h, by: greta, text: "Same here, mostly with images over 5 MB."}
    - {age: 1500h, by: hugo, text: We see this daily from our branch office.}
    - {age: 700h, by: ines, text: A retry by hand always works.}
    - {age: 130h, by: lin, text: I will take this one.}
- {number: 303, author: greta, age: 1950h, title: Large uploads fail with a timeout, body: A 20 MB image never finishes uploading., labels: [bug], reactions: 4}
- number: 305
  author: hugo
  age: 1800h
  title: CSV export breaks when a title holds a comma
  body: A widget called "Sales, EMEA" shifts every later column of the export.
  labels: [bug]
  reactions: 7
  steps:
    - {age: 1700h, by: ines, text: Quotes in titles break it too.}
    - {age: 300h, by: jonas, text: Confirmed. A fix is welcome.}
- {number: 307, author: ines, age: 1700h, title: CSV export garbles accents in Excel, body: Excel reads the export as Latin-1., labels: [bug], reactions: 2}
- number: 309
  author: kofi
  age: 1600h
  title: Dark theme
  body: Our dashboards hang in a dim control room, where the white background glares.
  labels: [enhancement]
  reactions: 16
  steps:
    - {age: 1400h, by: farid, text: Following the system setting would be enough for us.}
    - {age: 900h, by: greta, text: We would use this as well.}
    - {age: 90h, by: maya, text: Work on this starts this week.}
- {number: 311, author: hugo, age: 1450h, title: Upload progress stalls and then times out, body: The bar stops at 90% for ten seconds before the upload fails., reactions: 1}
- number: 314
  author: leila
  age: 1200h
  title: A stolen session cookie stays valid for ever
  body: |
    Cookies are signed with one static key and never expire.

    - [ ] A new login ends the user's earlier sessions
    - [ ] Sessions survive a restart of the server
  labels: [security]
  reactions: 9
  steps:
    - {age: 1100h, by: kofi, text: Our audit flagged this too.}
    - {age: 800h, by: farid, text: Changing the password does not help either.}
- {number: 316, author: kofi, age: 1100h, title: CSV export leaves out the creation date, body: We need the date in the export for our monthly report., labels: [enhancement], reactions: 1}
- number: 318
  author: greta
  age: 950h
  title: Widgets show stale numbers until a restart
  body: A widget keeps its first rendering, however often its data changes.
  labels: [bug]
  reactions: 5
  steps:
    - {age: 520h, by: jonas, text: The cache never expires anything.}
- {number: 320, author: leila, age: 900h, title: Resume an upload after a timeout, body: A failed upload starts again from the first byte., labels: [enhancement], reactions: 3}
- number: 322
  author: farid
  age: 800h
  title: Search is slow with thousands of widgets
  body: Searching for "a" returns 12,000 rows and freezes the page.
  labels: [performance]
  reactions: 3
  steps:
    - {age: 150h, by: maya, text: Paging should settle this.}
- {number: 324, author: ines, age: 700h, title: Choose the separator of the CSV export, body: Spreadsheets here expect a semicolon., labels: [enhancement]}
- number: 327
  author: yuki
  age: 560h
  title: Japanese titles overflow their box
  body: Forty full-width characters are twice as wide as the box.
  labels: [bug]
  reactions: 2
  steps:
    - {age: 540h, by: maya, text: "Thanks for the report. Would you like to send a fix?"}
- {number: 329, author: oskar, age: 400h, title: Document the configuration, body: No page lists the environment variables., labels: [documentation]}
- {number: 331, author: priya, age: 300h, title: Refreshes run an hour late after the clocks change, body: It lasts until the server restarts., labels: [bug], reactions: 2}
- {number: 334, author: hugo, age: 220h, title: Thumbnails of phone photos lie on their side, body: The full image is upright and its thumbnail is not., labels: [bug], reactions: 1}
- {number: 336, author: kofi, age: 150h, title: Share a widget by link, body: A read-only link would spare us making accounts for guests., labels: [enhancement], reactions: 3}
- {number: 338, author: leila, age: 96h, title: "Is Python 3.13 supported?", body: The README does not say., labels: [question]}
- {number: 340, author: sam, age: 40h, title: Keyboard shortcuts for the dashboard, body: Moving between widgets with the arrow keys would be handy., labels: [enhancement]}
- {number: 342, author: greta, age: 9h, title: Typo on the login page, body: It says "pasword".}
