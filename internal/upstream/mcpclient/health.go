package mcpclient

import (
	"slices"
	"strings"
	"time"

	"countersign/internal/redact"
	"countersign/internal/upstream"
)

// Health says how the primary session is doing.
func (s *Server) Health() upstream.Health {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.health
}

func (s *Server) reportUp(ses *session, warnings []string) {
	s.report(upstream.Health{Status: upstream.Up, Protocol: ses.revision(), Warnings: warnings})
}

func (s *Server) reportDown(f *fault, stderr []string) {
	health := upstream.Health{Status: upstream.Down, Problem: s.mask(f.Error())}
	if f.signIn {
		health.Status = upstream.NeedsSignIn
	}
	if len(stderr) > 0 { // together, since a secret may span lines
		health.Stderr = strings.Split(s.mask(strings.Join(stderr, "\n")), "\n")
	}
	s.report(health)
}

func (s *Server) report(health upstream.Health) {
	if s.life.Err() != nil {
		return
	}
	s.mu.Lock()
	before := s.health
	health.Since = before.Since
	if health.Status != before.Status {
		health.Since = time.Now()
	}
	s.health = health
	s.mu.Unlock()

	log := s.options.Log.With("server", s.config.Name)
	switch {
	case health.Status == upstream.Up && before.Status != upstream.Up:
		log.Info("server is up", "protocol", health.Protocol)
	case health.Problem != "" && health.Problem != before.Problem:
		log.Warn("server is not available", "problem", health.Problem)
	}
	for _, warning := range health.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			log.Warn("server misbehaves", "warning", warning)
		}
	}
}

// mask hides the secrets in text that came from the server.
func (s *Server) mask(text string) string {
	var secrets []string
	for name, value := range s.config.Env {
		// A long value with no space or slash is likelier a credential than a setting.
		if redact.SecretName(name) || len(value) >= 16 && !strings.ContainsAny(value, ` /\`) {
			secrets = append(secrets, value)
		}
	}
	for _, value := range s.config.Headers {
		if words := strings.Fields(value); len(words) > 0 {
			secrets = append(secrets, words[len(words)-1]) // without a scheme such as Bearer
		}
	}
	return redact.Text(text, secrets...)
}
