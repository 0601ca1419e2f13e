package config

import (
	"errors"
	"math"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/net/http/httpguts"
)

// scalar reads one value with its variables expanded. A number or a word such
// as "no" is the text that was written. The error of parse must not quote its
// input, which may be a secret.
func scalar[T any](v value, parse func(string) (T, error)) (parsed T) {
	if v.node.Kind != yaml.ScalarNode {
		v.fail("this must be a single value; if it is text that starts with [ or { or holds a colon, put it in quotes")
		return parsed
	}
	if tag := v.node.Tag; strings.HasPrefix(tag, "!") && !strings.HasPrefix(tag, "!!") {
		v.fail("YAML takes a leading ! for a tag; put the value in quotes")
		return parsed
	}
	text, err := expand(v.node.Value)
	if err == nil {
		parsed, err = parse(text)
	}
	if err != nil && (!v.unused || !strings.Contains(v.node.Value, "${")) {
		v.fail("%v", err)
	}
	return parsed
}

var errEmpty = errors.New("this is empty; give it a value, or remove it")

// text reads any text, even none.
func (v value) text() string {
	return scalar(v, func(text string) (string, error) { return text, nil })
}

// filled reads text that is not empty, and that passes the checks.
func (v value) filled(checks ...func(string) error) string {
	return scalar(v, func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			return "", errEmpty
		}
		for _, check := range checks {
			if err := check(text); err != nil {
				return "", err
			}
		}
		return text, nil
	})
}

func (v value) word() string { return v.filled() }

func oneOf[T ~string](choices ...T) func(value) T {
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return func(v value) T {
		return T(v.filled(func(text string) error {
			if !slices.Contains(names, text) {
				return errors.New(strconv.Quote(v.node.Value) + " is not a choice here; " + suggest(text, names))
			}
			return nil
		}))
	}
}

func (v value) flag() bool {
	return scalar(v, func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
		return false, errors.New("write true or false")
	})
}

func between(least, most int) func(value) int {
	return func(v value) int {
		return scalar(v, func(text string) (int, error) {
			n, err := strconv.Atoi(text)
			if err != nil || n < least || n > most {
				return 0, errors.New("write a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most))
			}
			return n, nil
		})
	}
}

var days = regexp.MustCompile(`^\d+(\.\d+)?d`)

// ParseDuration is [time.ParseDuration] with days, as in 90d.
func ParseDuration(text string) (time.Duration, error) {
	const longest = 100 * 365 * 24 * time.Hour
	hours := days.ReplaceAllStringFunc(text, func(match string) string {
		n, _ := strconv.ParseFloat(strings.TrimSuffix(match, "d"), 64) // out of range is +Inf, which is refused below
		return strconv.FormatFloat(24*n, 'f', -1, 64) + "h"
	})
	d, err := time.ParseDuration(hours)
	if err != nil || d < 0 || d > longest {
		return 0, errors.New("write a length of time with its unit, such as 500ms, 30s, 5m, 1h30m or 90d, of at most 100 years")
	}
	return d, nil
}

func (v value) duration() time.Duration { return scalar(v, ParseDuration) }

func (v value) positiveDuration() time.Duration {
	return scalar(v, func(text string) (time.Duration, error) {
		d, err := ParseDuration(text)
		if err == nil && d == 0 {
			err = errors.New("this must be longer than zero; remove it to get the default")
		}
		return d, err
	})
}

var (
	sizeForm  = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([a-z]*)$`)
	sizeUnits = map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}
)

func sizeFrom(least int64) func(value) int64 {
	return func(v value) int64 {
		return scalar(v, func(text string) (int64, error) {
			if parts := sizeForm.FindStringSubmatch(strings.ToLower(text)); parts != nil {
				n, _ := strconv.ParseFloat(parts[1], 64) // out of range is +Inf, which is refused below
				if unit, ok := sizeUnits[parts[2]]; ok && n*unit >= float64(least) && n*unit < math.MaxInt64/2 {
					return int64(n * unit), nil
				}
			}
			return 0, errors.New("write a size such as 512KiB, 16MiB or 2GiB")
		})
	}
}

// filePath reads a path and makes it absolute.
func (v value) filePath() string {
	return scalar(v, func(path string) (string, error) {
		switch {
		case path == "":
			return "", errEmpty
		case path == "~" || strings.HasPrefix(path, "~/"):
			home, err := os.UserHomeDir()
			return filepath.Join(home, path[1:]), err
		case filepath.IsAbs(path):
			return path, nil
		}
		return filepath.Join(v.file.folder, path), nil
	})
}

func (v value) url() string { return v.filled(checkURL) }

func checkURL(text string) error {
	if u, err := url.Parse(text); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("write a whole URL that starts with https:// or http://")
	}
	return nil
}

// dotted reads a path into a call's arguments.
func (v value) dotted() string {
	return v.filled(func(path string) error {
		if slices.Contains(strings.Split(path, "."), "") {
			return errors.New("write an argument's name, or a path such as card.number")
		}
		return nil
	})
}

func (v value) headerName() string {
	return v.filled(func(name string) error {
		if !httpguts.ValidHeaderFieldName(name) {
			return errors.New("write a header's name with no space or colon, such as Idempotency-Key")
		}
		return nil
	})
}

// addressRange reads a CIDR range, or an address as the range of itself.
func (v value) addressRange() string {
	return scalar(v, func(text string) (string, error) {
		if address, err := netip.ParseAddr(text); err == nil {
			return netip.PrefixFrom(address, address.BitLen()).String(), nil
		}
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return "", errors.New("write an IP address or a range, such as 127.0.0.1 or 10.0.0.0/8")
		}
		return prefix.Masked().String(), nil
	})
}
