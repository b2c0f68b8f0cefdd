package conversation

import (
	"encoding/base64"
	"strconv"
	"strings"

	"clearai/ingest/event"
)

// Tag returns what lies between the first <name> of a text and its </name>.
func Tag(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inside)
}

// NumberAfter returns the whole number that follows the first label in a text.
func NumberAfter(text, label string) event.Int {
	_, rest, _ := strings.Cut(text, label)
	end := 0
	for end < len(rest) && (rest[end]-'0' <= 9 || end == 0 && rest[0] == '-') {
		end++
	}
	if n, err := strconv.ParseInt(rest[:end], 10, 64); err == nil {
		return event.Some(n)
	}
	return event.Int{}
}

// Exited sets the outcome that an exit status stands for. The statuses of a
// command that was interrupted or killed say nothing about what it checks.
func Exited(r *event.Result, exit event.Int) {
	r.Exit = exit
	switch exit.N {
	case 0:
		r.Outcome = event.Succeeded
	case 130:
		r.Outcome, r.Code = event.Unknown, "SIGINT"
	case 137:
		r.Outcome, r.Code = event.Unknown, "SIGKILL"
	case 143:
		r.Outcome, r.Code = event.Unknown, "SIGTERM"
	default:
		r.Outcome = event.Failed
	}
}

// Image makes a picture from base64, with its bytes only when they are wanted.
func Image(mediaType string, encoded []byte, wanted bool) event.Image {
	image := event.Image{MediaType: mediaType}
	if wanted {
		if data, err := base64.StdEncoding.AppendDecode(nil, encoded); err == nil {
			image.Data = data
		}
	}
	return image
}
