package config

import (
	"fmt"
	"slices"
	"strings"

	"countersign/internal/policy"
)

// ruleOver reads a rule about the named servers. Nothing in a rule may be
// empty, since an empty pattern or condition would cover every call.
func ruleOver(servers []string) func(value) policy.Rule {
	return func(v value) (rule policy.Rule) {
		given, clean := v.read(settings{
			"client": func(v value) { rule.Client = policy.Pattern(v.word()) },
			"tool": func(v value) {
				rule.Tool = policy.Pattern(v.filled(func(pattern string) error { return checkToolPattern(pattern, servers) }))
			},
			"when":      into(&rule.When, test("args")),
			"action":    into(&rule.Action, oneOf(policy.Allow, policy.Ask, policy.Deny)),
			"approvals": into(&rule.Approvals, between(1, 100)),
			"reason":    into(&rule.Reason, value.text),
		})
		switch {
		case !clean:
		case rule.Action == "":
			v.fail("add action: allow, ask or deny")
		case rule.Approvals > 0 && rule.Action != policy.Ask:
			given["approvals"].fail("only a rule with action: ask needs approvals; change the action, or remove this")
		}
		return rule
	}
}

// checkToolPattern refuses a pattern that can match no tool of any server: a
// deny rule with a misspelt server would otherwise protect nothing, silently.
func checkToolPattern(pattern string, servers []string) error {
	head, _, wild := strings.Cut(pattern, "*")
	fits := func(server string) bool {
		tool, named := strings.CutPrefix(head, server+"/")
		return named && tool != "" || wild && strings.HasPrefix(server+"/", head)
	}
	if wild && head == "" || slices.ContainsFunc(servers, fits) {
		return nil
	}
	if server := strings.TrimSuffix(pattern, "/"); slices.Contains(servers, server) {
		return fmt.Errorf("this names no tool; write %q for all of that server's", server+"/*")
	}
	slash := strings.LastIndex(head, "/")
	switch {
	case slash < 0:
		return fmt.Errorf("a rule's tool is written server/tool; write %q to mean any server", "*/"+pattern)
	case len(servers) == 0:
		return fmt.Errorf("there is no server %q; add it under servers", head[:slash])
	}
	return fmt.Errorf("there is no server %q; %s", head[:slash], suggest(head[:slash], servers))
}
