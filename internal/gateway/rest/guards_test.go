package rest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestOnlyAClientIsLetIn(t *testing.T) {
	f := start(t, "  shop:\n    url: PROVIDER\n")
	bearer := "Authorization: Bearer " + f.Token("bot")
	f.sendTo("GET", "/http/tasks/", "").isProblem(http.StatusUnauthorized, "invalid_request")
	f.sendTo("GET", "/http/tasks/", "", "Authorization: Bearer wrong").isProblem(http.StatusUnauthorized, "invalid_request")
	f.sendTo("GET", "/http/tasks/", "", bearer, "Origin: null").isProblem(http.StatusForbidden, "invalid_request")
	for _, target := range []string{"/http/", "/http/shop/mcp", "/http/tasksx/a", "/http/tasks@" + f.api.Listener.Addr().String() + "/"} {
		f.sendTo("GET", target, "", bearer).isProblem(http.StatusNotFound, "invalid_request")
	}
	f.send("TRACE /tasks", "").isProblem(http.StatusMethodNotAllowed, "invalid_request")
	f.runs(0)
}

func TestTheCallersCredentialsAreNeitherSentNorStored(t *testing.T) {
	f := start(t, "    headers: {X-Api-Key: provider}\n")
	token := f.Token("bot")
	answer := f.send("POST /tasks", "{}", asJSON, "Cookie: s=private", "X-Api-Key: private", "X_Api_Key: private", "X-Token: "+token,
		"Connection: X-Hop", "X-Hop: private", "Proxy-Authorization: private", "X-Original-URL: /private", "X-Forwarded-For: private").is(http.StatusCreated)
	f.send("POST /tasks?access_token="+token, "").isProblem(http.StatusBadRequest, "invalid_request")

	got, op := f.runs(1)[0], f.Operation(answer.operation())
	equal(t, "the server's header", got.Header.Get("X-Api-Key"), "provider")
	stored := string(op.Arguments) + string(op.Envelope)
	if all := fmt.Sprint(got) + stored; strings.Contains(all, token) || strings.Contains(all, "private") || strings.Contains(stored, "provider") {
		t.Errorf("a credential got through: %s", all)
	}
}

func TestAPathStaysBelowTheAPI(t *testing.T) {
	f := start(t, "")
	own := f.api.Listener.Addr().String()
	for _, path := range []string{
		"/../x", "/a/./b", "/%2e%2E/x", "/.%2e", "/a/..;/x", "/..%3B/x", "/%252e%252e/x", "/..%2fx", "/a%2Fb", "/..%5cx", `/a\b`,
		"//" + own + "/x", "/http://" + own + "/x", "/a//b", "/a%00", "/a%0d%0a", "/%c0%ae%c0%ae/x", "/..%20/x", "/" + strings.Repeat("a", 1000),
	} {
		f.send("GET "+path, "").isProblem(http.StatusBadRequest, "invalid_request")
	}
	f.runs(0)
	for i, c := range [][2]string{
		{"", "/"}, {"/a/", "/a/"}, {"/%61%2Db", "/a-b"}, {"/@" + own, "/@" + own}, {"/%c3%a9%20%3f%23%3b%25", "/%C3%A9%20%3F%23%3B%25"}, {"/.well-known/a..b", "/.well-known/a..b"},
	} {
		f.send("GET "+c[0], "").is(http.StatusCreated)
		equal(t, "target", f.runs(i + 1)[i].Target, "/base"+c[1])
	}
}

func TestRulesSeeWhatIsSent(t *testing.T) {
	f := start(t, `rules:
  - {tool: tasks/POST /tasks, when: "has(args.body) && has(args.body.amount) && int(args.body.amount) > 100", action: deny}
  - {tool: tasks/POST /tasks, when: "has(args.query) && args.query.all == 'yes'", action: deny}
  - {tool: "tasks/GET *", when: "args.path == '/private'", action: deny}
  - {tool: "tasks/* /admin/*", action: deny}
`)
	const multipart = "--b\r\nContent-Disposition: form-data; name=\"_method\"\r\n\r\nDELETE\r\n--b--\r\n"
	for _, c := range []struct {
		line, body, header string
		status             int
	}{
		{"POST /tasks", `{"amount":500}`, asJSON, 403},
		{"POST /tasks", `{"amount":500}`, "Content-Type: application/vnd.api+json; charset=UTF-8", 403},
		{"POST /tasks", `{"amount":500}`, asForm, 403},
		{"POST /tasks", `{"amount":500}`, "Accept: */*", 403},
		{"POST /tasks", "\ufeff {\"amount\":500} and more", "Content-Type: text/plain", 403},
		{"POST /tasks", "%61mount=500", asForm, 403},
		{"POST /tasks", "amount=1&amount=500", asForm, 403},
		{"POST /t%61sks?%61ll=yes", "", asJSON, 403},
		{"GET /priv%61te", "", asJSON, 403},
		{"POST /admin/users", "", asJSON, 403},

		{"POST /tasks", `{"amount":1,"amount":500}`, asJSON, 400},
		{"POST /tasks", `{"amount":1,"amount":500}`, "Content-Type: text/plain", 400},
		{"POST /tasks", `{"a":"&amount=500&"}`, asForm, 400},
		{"POST /tasks", "amount=500", asJSON, 400},
		{"POST /tasks", "a=1;amount=500", asForm, 400},
		{"POST /tasks", `{}`, asJSON + "; charset=utf-16", 400},
		{"POST /tasks", "amount=500", asForm + ", text/plain", 400},
		{"POST /tasks", strings.Repeat("[", 201) + strings.Repeat("]", 201), asJSON, 400},
		{"POST /tasks", "\x1f\x8b", "Content-Encoding: gzip", 415},
		{"POST /Tasks", `{"amount":500}`, asJSON, 400},
		{"POST /tasks/", `{"amount":500}`, asJSON, 400},
		{"POST /tasks.json", `{"amount":500}`, asJSON, 400},
		{"POST /ADMIN/users", "", asJSON, 400},
		{"GET /tasks", "", "X-HTTP-Method-Override: DELETE", 400},
		{"POST /tasks", "", "X_Method_Override: DELETE", 400},
		{"POST /tasks?_method=delete", "", asJSON, 400},
		{"POST /tasks", "_method=DELETE", asForm, 400},
		{"POST /tasks", `{"_method":"DELETE"}`, asJSON, 400},
		{"POST /tasks", multipart, "Content-Type: multipart/form-data; boundary=b", 400},
	} {
		if got := f.send(c.line, c.body, c.header); got.Status != c.status {
			t.Errorf("%s %q with %s: got %d %s, want %d", c.line, c.body, c.header, got.Status, got.Body, c.status)
		}
	}
	f.runs(0)
	f.send("POST /tasks", `{"amount":5}`, asJSON).is(http.StatusCreated)
}

func TestTheLongestServerNameWins(t *testing.T) {
	f := start(t, "")
	f.Reconfigure(fmt.Sprintf("servers:\n  tasks: {api: '%[1]s/short'}\n  tasks/v2: {api: '%[1]s/long/?key=ours'}\n", f.api.URL))
	f.send("GET /v2/a?key=theirs&b=1", "").is(http.StatusCreated)
	f.send("GET /v22/a", "").is(http.StatusCreated)
	got := f.runs(2)
	equal(t, "targets", got[0].Target+" "+got[1].Target, "/long/a?key=ours&b=1 /short/v22/a")
}
