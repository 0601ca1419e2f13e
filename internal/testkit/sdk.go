package testkit

import (
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// NewClient returns a client of the official Go SDK. The options may be nil.
func NewClient(options *mcp.ClientOptions) *mcp.Client {
	return mcp.NewClient(&mcp.Implementation{Name: "test-client", Version: "1"}, options)
}

// Connect opens a client's session with an endpoint, in one revision of the
// protocol, until the test ends.
func Connect(t testing.TB, client *mcp.Client, endpoint, token, revision string) *mcp.ClientSession {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: bearer(token)}, MaxEventSize: 64 << 20}
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	Must(t, err)
	t.Cleanup(func() { _ = session.Close() }) // the gateway may have gone first
	if agreed := session.InitializeResult().ProtocolVersion; agreed != revision {
		t.Fatalf("the session speaks %s, want %s", agreed, revision)
	}
	return session
}

// Text returns the text of a result's first block, or "" if it has none.
func Text(result *mcp.CallToolResult) string {
	if len(result.Content) > 0 {
		if block, ok := result.Content[0].(*mcp.TextContent); ok {
			return block.Text
		}
	}
	return ""
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}
