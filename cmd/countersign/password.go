package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// passwordFlag gets a password from the person. It is never an argument, which
// other users of the machine could see.
type passwordFlag struct {
	PasswordStdin bool `help:"Read the password from the first line of standard input, in place of asking for it."`
}

func (f passwordFlag) available() bool { return f.PasswordStdin || term.IsTerminal(int(os.Stdin.Fd())) }

func (f passwordFlag) read(ctx context.Context) (string, error) {
	if f.PasswordStdin {
		return unlessInterrupted(ctx, firstLine)
	}
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", errors.New("there is no terminal on which to ask for the password; pipe it in with --password-stdin")
	}
	defer term.Restore(terminal, state) //nolint:errcheck // an interrupted prompt would leave the echo off
	return unlessInterrupted(ctx, func() (string, error) { return askTwice(terminal) })
}

func firstLine() (string, error) {
	lines := bufio.NewScanner(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
	lines.Scan()
	return lines.Text(), lines.Err()
}

func askTwice(terminal int) (string, error) {
	var typed [2]string
	for i, prompt := range []string{"Password: ", "Once more: "} {
		fmt.Fprint(os.Stderr, prompt)
		line, err := term.ReadPassword(terminal)
		fmt.Fprintln(os.Stderr)
		if err != nil {
			return "", err
		}
		typed[i] = string(line)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ; nothing was changed")
	}
	return typed[0], nil
}

// unlessInterrupted gives up on a read of standard input, which cannot be cancelled.
func unlessInterrupted(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
