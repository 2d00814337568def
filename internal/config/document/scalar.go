package document

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"gh-prgenie/internal/config/fnmatch"
)

// maxText bounds one text, most of which end up in a prompt.
const maxText = 64 << 10

// Bool reads a switch as people write it.
func Bool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("must be true or false, not %.60q", text)
}

func (f Field) setScalar(text string) error {
	switch f.Value.Kind() {
	case reflect.Bool:
		on, err := Bool(text)
		if err == nil {
			f.Value.SetBool(on)
		}
		return err
	case reflect.String:
		checked, err := f.checkText(text)
		if err == nil {
			f.Value.SetString(checked)
		}
		return err
	default:
		return f.setNumber(strings.TrimSpace(text))
	}
}

func (f Field) setNumber(text string) error {
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) > math.MaxInt32 {
		return fmt.Errorf("must be a number up to %d, written like 25 or 0.75, not %.60q", math.MaxInt32, text)
	}
	if least, err := strconv.ParseFloat(f.Tag.Get("min"), 64); err == nil && number < least {
		return fmt.Errorf("must be at least %s, not %.60s", f.Tag.Get("min"), text)
	}
	if most, err := strconv.ParseFloat(f.Tag.Get("max"), 64); err == nil && number > most {
		return fmt.Errorf("must be at most %s, not %.60s", f.Tag.Get("max"), text)
	}
	switch {
	case f.Value.CanFloat():
		f.Value.SetFloat(number)
	case strings.Contains(text, ".") && !strings.HasSuffix(text, ".0"), number != math.Trunc(number):
		// "8.000" is eight thousand to some and eight to others.
		return fmt.Errorf("must be a whole number without separators, not %.60s", text)
	default:
		f.Value.SetInt(int64(number))
	}
	return nil
}

// checkText returns text in the one spelling that the field keeps.
func (f Field) checkText(text string) (string, error) {
	if len(text) > maxText {
		return "", fmt.Errorf("is longer than %d KB", maxText>>10)
	}
	if choices := f.Choices(); choices != nil {
		i := slices.IndexFunc(choices, func(choice string) bool { return Canonical(choice) == Canonical(text) })
		if i < 0 {
			return "", fmt.Errorf("cannot be %.60q: the nearest known value is %s", text, Nearest(Canonical(text), choices))
		}
		return choices[i], nil
	}
	return checkFormat(f.Tag.Get("format"), text)
}

func checkFormat(format, text string) (string, error) {
	trimmed := strings.TrimSpace(text)
	switch format {
	case "exact":
		return text, nil
	case "regex":
		// Space is part of an expression.
		return text, checkExpression(text, text)
	case "glob":
		return trimmed, checkExpression(fnmatch.Expression(trimmed), trimmed)
	case "login":
		if !regexp.MustCompile(`^@?[\w.-]+(\[bot\])?$`).MatchString(trimmed) {
			return "", fmt.Errorf("takes logins, and %.60q is not one", text)
		}
		return strings.TrimPrefix(trimmed, "@"), nil
	case "path":
		clean := path.Clean(strings.ReplaceAll(trimmed, `\`, "/"))
		if !fs.ValidPath(clean) || clean == "." || strings.Contains(clean, ":") {
			return "", fmt.Errorf("must be a path inside the repository, such as docs/NEWS.md, not %.60q", text)
		}
		return clean, nil
	case "url":
		// The text is not repeated, since a URL can hold a password.
		if u, err := url.Parse(trimmed); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return "", errors.New("must be a URL that starts with https:// or http://")
		}
		return strings.TrimRight(trimmed, "/"), nil
	case "language":
		if trimmed == "" || len(trimmed) > 60 || strings.Contains(trimmed, "\n") {
			return "", fmt.Errorf("must name a language, such as de-DE, not %.60q", text)
		}
	}
	return trimmed, nil
}

func checkExpression(expression, written string) error {
	_, err := regexp.Compile(expression)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("has a pattern that cannot be used, %.60q: %s", written, fault.Code)
	}
	return err
}
