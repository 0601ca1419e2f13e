package operations

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"countersign/internal/catalog"
	"countersign/internal/policy"
	"countersign/internal/upstream"
	"countersign/models"
)

const (
	longestKey   = 255
	longestTool  = 1024
	longestRPCID = 128
)

// Submit takes a tool call as far as it can go, and says what to answer. ctx
// ends when the caller leaves, which never abandons a write that was sent.
func (e *Engine) Submit(ctx context.Context, call Call) Answer {
	start := time.Now()
	answer, waited := e.submit(ctx, &call)
	if e.observe != nil {
		e.observe(call.Server, answer, time.Since(start)-waited)
	}
	return answer
}

func (e *Engine) submit(ctx context.Context, call *Call) (answer Answer, waited time.Duration) {
	server, configured := e.servers[call.Server]
	if !configured || len(call.Tool) > longestTool || call.Tool != models.Storable(call.Tool) {
		return e.noSuchTool(), 0
	}
	if !e.withinRate(call.Client) {
		return e.refusal(RateLimited, fmt.Sprintf(
			"This client is past its limit of %d calls a minute (limits.calls_per_minute). Nothing was sent.", e.config.Limits.CallsPerMinute)), 0
	}
	call.RPCID = call.RPCID[:min(len(call.RPCID), longestRPCID)]

	known := e.catalog.Current()
	tool := known.Tool(call.Server, call.Tool)
	unreachable := false
	if tool.Missing { // the server may have just come up, or just added it
		unreachable = server.Refresh(ctx) != nil
		known = e.catalog.Current()
		tool = known.Tool(call.Server, call.Tool)
	}
	if tool.Class == policy.Read {
		call.Key = Key{}
		if !tool.Missing && known.Decide(call.Client, tool, call.Arguments).Action == policy.Allow {
			return e.read(ctx, server, tool, call)
		}
	} else if answer, ok := e.checkKey(call.Key, tool); !ok {
		return answer, 0
	}

	var a admission
	marks := marksOf(tool, call.Arguments)
	_, err := e.step(ctx, e.store.WriteRepeatable, models.Agent(call.Client), func(s *Step) error {
		s.call, a = call, admission{Step: s, marks: marks, unreachable: unreachable}
		return a.decide()
	})
	if err != nil {
		return e.notStored(ctx, err), 0
	}
	return e.conclude(ctx, &a)
}

func (e *Engine) checkKey(key Key, tool *catalog.Tool) (Answer, bool) {
	switch length := utf8.RuneCountInString(key.Text); {
	case !key.Given && tool.RequireKey:
		return e.refusal(KeyRequired, "This tool requires an idempotency key, and the call has none. Nothing was sent."), false
	case !key.Given:
	case length < 1 || length > longestKey:
		return e.Invalid(fmt.Sprintf("An idempotency key has 1 to %d characters, and this one has %d.", longestKey, length)), false
	case !utf8.ValidString(key.Text) || strings.ContainsFunc(key.Text, unicode.IsControl):
		return e.Invalid("An idempotency key must be text without control characters."), false
	}
	return Answer{}, true
}

func (e *Engine) withinRate(client string) bool {
	perMinute := e.config.Limits.CallsPerMinute
	if perMinute == 0 {
		return true
	}
	limiter, ok := e.limiters.Load(client)
	if !ok {
		limiter, _ = e.limiters.LoadOrStore(client, rate.NewLimiter(rate.Limit(perMinute)/60, perMinute))
	}
	return limiter.(*rate.Limiter).AllowN(e.store.Now().Time(), 1)
}

// notStored answers a call that could not be put on record. An earlier attempt
// may have run, so it only speaks for this one.
func (e *Engine) notStored(ctx context.Context, err error) Answer {
	if errors.Is(err, errDraining) {
		return e.refusal(NotSent, "Countersign is shutting down, so this request was not sent.")
	}
	if ctx.Err() == nil {
		e.log.Error("a call was refused because it could not be recorded", "error", err)
	}
	cause := "its store cannot be written"
	if models.IsFull(err) {
		cause += ": the disk is full, or the store has reached limits.store"
	}
	return e.refusal(NotSent, "This request was not sent. Countersign could not record it, because "+cause+".")
}

// whyUnreachable keeps a server's own error, which may name hosts and paths, from agents.
func whyUnreachable(server upstream.Server) string {
	switch server.Health().Status {
	case upstream.NeedsSignIn:
		return "The server needs an admin to connect it in the Countersign console."
	case upstream.Up:
		return "The server does not offer this tool now."
	default:
		return "The server cannot be reached."
	}
}
