// Package authserver is a strict OAuth authorization server on loopback, in
// front of an MCP server that needs its tokens.
package authserver

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"
)

// Options says how a server departs from the usual.
type Options struct {
	// ClientID and ClientSecret are a client registered by hand. With them, no other can register.
	ClientID, ClientSecret string
	NoRefreshToken         bool
}

// Server checks PKCE, the resource and the redirect address. It rotates refresh
// tokens, and takes a second use of one for theft.
type Server struct {
	URL     string // of the MCP endpoint
	origin  string
	options Options

	mu        sync.Mutex
	clients   map[string]string     // id to secret
	codes     map[string]url.Values // to the request that got each
	access    map[string]bool
	refresh   string
	issued    []string
	refreshes int
	down      bool
}

// Start serves mcp to callers with a valid access token, until the test ends.
func Start(t testing.TB, mcp http.Handler, options Options) *Server {
	s := &Server{options: options, clients: map[string]string{}, codes: map[string]url.Values{}, access: map[string]bool{}}
	if options.ClientID != "" {
		s.clients[options.ClientID] = options.ClientSecret
	}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /resource": s.describeResource, "GET /.well-known/oauth-authorization-server": s.describe,
		"POST /register": s.register, "GET /authorize": s.authorize, "POST /token": s.token,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.locked(func() { handle(w, r) }) })
	}
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if s.Accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
			mcp.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+s.origin+`/resource"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	server := httptest.NewUnstartedServer(mux)
	s.origin = "http://" + server.Listener.Addr().String()
	s.URL = s.origin + "/mcp"
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

// Consent does what a person does at an authorization URL, and returns where their browser goes next.
func Consent(t testing.TB, authorizeURL string) *url.URL {
	t.Helper()
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := browser.Get(authorizeURL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	next, err := response.Location()
	if err != nil {
		t.Fatalf("the authorization server answered %s", response.Status)
	}
	return next
}

// Accepts reports whether an access token is valid.
func (s *Server) Accepts(token string) (valid bool) {
	s.locked(func() { valid = s.access[token] })
	return valid
}

// EndAccess ends the access tokens early. The refresh token still works.
func (s *Server) EndAccess() { s.locked(func() { clear(s.access) }) }

// Revoke ends the whole grant.
func (s *Server) Revoke() { s.locked(s.revoke) }

// SetDown makes the token endpoint answer 503, or work again.
func (s *Server) SetDown(down bool) { s.locked(func() { s.down = down }) }

// Refreshes counts the refresh tokens that were presented, valid or not.
func (s *Server) Refreshes() (n int) {
	s.locked(func() { n = s.refreshes })
	return n
}

// Issued returns every token that the server has given out.
func (s *Server) Issued() (tokens []string) {
	s.locked(func() { tokens = s.issued })
	return tokens
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *Server) revoke() {
	clear(s.access)
	s.refresh = ""
}

type object map[string]any

func answer(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has left
}

func (s *Server) describeResource(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, object{"resource": s.URL, "authorization_servers": []string{s.origin}, "scopes_supported": []string{"all"}})
}

func (s *Server) describe(w http.ResponseWriter, _ *http.Request) {
	metadata := object{
		"issuer": s.origin, "authorization_endpoint": s.origin + "/authorize", "token_endpoint": s.origin + "/token",
		"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
		"token_endpoint_auth_methods_supported": []string{"client_secret_post", "none"},

		"authorization_response_iss_parameter_supported": true,
	}
	if s.options.ClientID == "" {
		metadata["registration_endpoint"] = s.origin + "/register"
	}
	answer(w, http.StatusOK, metadata)
}

func (s *Server) register(w http.ResponseWriter, _ *http.Request) {
	id := rand.Text()
	s.clients[id] = ""
	answer(w, http.StatusCreated, object{"client_id": id, "token_endpoint_auth_method": "none"})
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	request := r.URL.Query()
	if _, known := s.clients[request.Get("client_id")]; !known || request.Get("code_challenge_method") != "S256" || request.Get("resource") != s.URL {
		answer(w, http.StatusBadRequest, object{"error": "invalid_request"})
		return
	}
	code := rand.Text()
	s.codes[code] = request
	w.Header().Set("Location", request.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": request["state"], "iss": {s.origin}}.Encode())
	w.WriteHeader(http.StatusFound)
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	secret, known := s.clients[r.PostFormValue("client_id")]
	switch {
	case s.down:
		answer(w, http.StatusServiceUnavailable, object{})
	case !known || secret != r.PostFormValue("client_secret"):
		answer(w, http.StatusUnauthorized, object{"error": "invalid_client"})
	case r.PostFormValue("resource") != s.URL:
		answer(w, http.StatusBadRequest, object{"error": "invalid_target"})
	case !s.redeem(r.PostForm):
		s.revoke()
		answer(w, http.StatusBadRequest, object{"error": "invalid_grant", "error_description": "refused " + r.PostForm.Encode()})
	default:
		access := rand.Text()
		s.access[access], s.refresh = true, rand.Text()
		s.issued = append(s.issued, access, s.refresh)
		tokens := object{"token_type": "Bearer", "access_token": access, "expires_in": 3600}
		if !s.options.NoRefreshToken {
			tokens["refresh_token"] = s.refresh
		}
		answer(w, http.StatusOK, tokens)
	}
}

func (s *Server) redeem(form url.Values) bool {
	if form.Get("grant_type") == "refresh_token" {
		s.refreshes++
		return s.refresh != "" && form.Get("refresh_token") == s.refresh
	}
	request, known := s.codes[form.Get("code")]
	delete(s.codes, form.Get("code"))
	return known && request.Get("redirect_uri") == form.Get("redirect_uri") &&
		request.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(form.Get("code_verifier"))
}
