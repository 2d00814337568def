// Command screens-to-svg turns captures of a terminal into one SVG that shows
// them in turn. A viewer that does not animate shows the first.
//
//	screens-to-svg [-light] [-cols N] [-rows N] [-seconds N] CAPTURE... > out.svg
package main

import (
	"flag"
	"fmt"
	"html"
	"image/color"
	"log"
	"os"
	"strings"

	"github.com/charmbracelet/x/cellbuf"
)

// The size of a cell and of the border, in pixels.
const (
	cellWidth  = 8.4
	cellHeight = 18
	border     = 12
)

type palette struct{ ink, paper string }

func main() {
	light := flag.Bool("light", false, "draw on a light background")
	cols := flag.Int("cols", 120, "width of the terminal")
	rows := flag.Int("rows", 34, "height of the terminal")
	seconds := flag.Float64("seconds", 3, "time for each capture")
	flag.Parse()
	p := palette{"#e6edf3", "#0d1117"}
	if *light {
		p = palette{"#1f2328", "#ffffff"}
	}

	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" xml:space="preserve">`+"\n",
		int(float64(*cols)*cellWidth)+2*border, *rows*cellHeight+2*border)
	fmt.Printf(`<style>text{font:14px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;white-space:pre}.b{font-weight:700}.u{text-decoration:underline}`+
		`g{animation:%gs step-end infinite}g+g{visibility:hidden}@media(prefers-reduced-motion:no-preference){g{animation-name:show}}`+
		`@keyframes show{0%%{visibility:visible}%.3f%%,to{visibility:hidden}}</style>`+"\n",
		*seconds*float64(flag.NArg()), 100/float64(flag.NArg())+0.001)
	fmt.Printf(`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", p.paper)
	for i, path := range flag.Args() {
		capture, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		screen := cellbuf.NewBuffer(*cols, *rows)
		cellbuf.SetContent(screen, string(capture))
		fmt.Printf(`<g fill="%s" style="animation-delay:%gs">`+"\n", p.ink, *seconds*float64(i))
		for y, line := range screen.Lines {
			fmt.Print(p.draw(line, border+y*cellHeight))
		}
		fmt.Println("</g>")
	}
	fmt.Println("</svg>")
}

// draw writes a line as runs of one style, each stretched over its own cells
// so that columns line up in any font.
func (p palette) draw(line cellbuf.Line, top int) string {
	var out strings.Builder
	for x := 0; x < len(line); {
		first, start, text := line.At(x), x, ""
		for ; x < len(line); x += max(1, line.At(x).Width) {
			cell := line.At(x)
			if x > start && (!cell.Style.Equal(&first.Style) || cell.Width != first.Width) {
				break
			}
			text += cell.String()
		}
		ink, paper := hex(first.Style.Fg, p.ink), hex(first.Style.Bg, p.paper)
		if first.Style.Attrs.Contains(cellbuf.ReverseAttr) {
			ink, paper = paper, ink
		}
		if paper != p.paper {
			fmt.Fprintf(&out, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`,
				border+float64(start)*cellWidth, top, float64(x-start)*cellWidth+0.5, cellHeight, paper)
		}
		if shown := strings.Trim(text, " "); shown != "" {
			fmt.Fprintf(&out, `<text x="%.1f" y="%d" textLength="%.1f"%s>%s</text>`,
				border+float64(start+strings.Index(text, shown))*cellWidth, top+14,
				float64(x-start-len(text)+len(shown))*cellWidth, p.attributes(first.Style, ink), html.EscapeString(shown))
		}
	}
	return out.String() + "\n"
}

func (p palette) attributes(style cellbuf.Style, ink string) string {
	var attributes, classes string
	if ink != p.ink {
		attributes = ` fill="` + ink + `"`
	}
	if style.Attrs.Contains(cellbuf.BoldAttr) {
		classes = "b"
	}
	if style.UlStyle != cellbuf.NoUnderline {
		classes += " u"
	}
	if classes != "" {
		attributes += ` class="` + classes + `"`
	}
	return attributes
}

func hex(c color.Color, unset string) string {
	if c == nil {
		return unset
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
