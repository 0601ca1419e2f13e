package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

func TestANewInstallationIsSetUpInTheBrowser(t *testing.T) {
	t.Parallel()
	needChromium(t)
	shop, config := openShop(t)
	gateway := newSite(t, config).serve()
	var link string
	eventually(t, "the set-up link is printed", func() bool {
		link = regexp.MustCompile(`/welcome/\w+`).FindString(gateway.Output())
		return link != ""
	})

	ada := openBrowser(t, gateway.URL)
	ada.visit(link)
	ada.fill("", "name", "ada")
	ada.fill("", "password", password)
	ada.click("", "Create account")
	ada.click(".steps", "create a client")
	ada.fill("main", "name", "support-bot")
	ada.click("main", "Create client")
	agent := gateway.Agent("shop", ada.text("#token"))
	ada.sees("#snippet-0", gateway.URL+"/mcp")
	wantResult(t, callLater(t, agent, payment("charge", "A-1")))

	ada.click("main", "Done")
	ada.click("#client-support-bot", "Token")
	ada.click("#client-support-bot", "Rotate")
	rotated := gateway.Agent("shop", ada.text("#token"))
	if _, err := agent.Call(t.Context(), payment("charge", "A-2")); err == nil {
		t.Error("the old token still works")
	}
	wantResult(t, callLater(t, rotated, payment("charge", "A-3")))
	ada.click("main", "Done")
	ada.click("#client-support-bot", "Token")
	ada.click("#client-support-bot", "Revoke")
	ada.sees("#client-support-bot", "Revoked")
	if _, err := rotated.Call(t.Context(), payment("charge", "A-2")); err == nil {
		t.Error("the revoked token still works")
	}
	wantEffects(t, shop, "A-2", 0)

	ada.visit("/team")
	ada.fill("main", "name", "bo")
	ada.choose("[name=role]", "Viewer")
	ada.click("main", "Create invitation")
	bo := openBrowser(t, "")
	bo.visit(ada.text("#secret"))
	bo.fill("", "password", password)
	bo.click("", "Set password and sign in")
	bo.click(".side", "bo")
	bo.fill("main", "current", password)
	bo.fill("main", "password", "another long password")
	bo.click("main", "Change password")
	bo.sees(".notice", "Your password is changed")

	ada.visit("/team")
	ada.click("[data-name=bo]", "Manage")
	ada.click("[data-name=bo]", "Make approver")
	ada.sees("[data-name=bo]", "Approver")
	ada.click("[data-name=bo]", "Manage")
	ada.click("[data-name=bo]", "Disable")
	bo.sees("h1", "Sign in") // without touching the page
}

func TestPeopleAreNotified(t *testing.T) {
	t.Parallel()
	messages := make(chan string, 100)
	slack := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		messages <- string(body)
	}))
	t.Cleanup(slack.Close)
	o := openOffice(t, fmt.Sprintf("notify: [{slack: %q}]", slack.URL))

	b := o.browse("ada", "/")
	// Headless Chromium shows no notification, so this stands in for the desktop.
	_, err := chromedp.Call(b.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: `
		document.hasFocus = () => false;
		window.Notification = class {
			static permission = "granted";
			static requestPermission = async () => "granted";
			constructor(title, {body}) { window.notified = title + ": " + body }
		}`})
	check(t, err)
	b.visit("/notifications")
	b.sees(".notice", "public_url")
	b.click("main", "Send a test")
	eventually(t, "the test message arrives", func() bool { return len(messages) > 0 })

	b.click("main", "Notify me in this browser")
	b.lacks("#notify[aria-checked=false]")
	o.hold("shop", payment("refund", "A-1"))
	if got := await[string](b, "the browser notifies", "() => window.notified"); !strings.Contains(got, "support-bot wants to refund 49.00") {
		t.Errorf("the notification says %q", got)
	}
}
