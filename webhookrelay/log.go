package webhookrelay

import (
	"context"
	"io"
	"log/slog"

	"gh-prgenie/internal/engine"
	"gh-prgenie/nemoclaw"
)

// NewLog returns a logger that writes JSON lines in which none of the secrets appears.
func NewLog(w io.Writer, secrets func() []string) *slog.Logger {
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if _, isError := attr.Value.Any().(error); isError || attr.Value.Kind() == slog.KindString {
				attr.Value = slog.StringValue(nemoclaw.Redact(attr.Value.String(), secrets()))
			}
			return attr
		},
	}))
}

// explain returns an error's text, fit to be stored or sent to a client.
func (r *Relay) explain(err error) string { return nemoclaw.Redact(err.Error(), r.app.Secrets()) }

// warn logs err, unless it is nil or only says that the relay is stopping.
func (r *Relay) warn(ctx context.Context, message string, err error, attrs ...any) {
	if err != nil && ctx.Err() == nil {
		r.log.WarnContext(ctx, message, append(attrs, "error", err)...)
	}
}

func logAct(log *slog.Logger, act engine.Act) {
	attrs := []any{"item", act.Ref.String(), "tool", string(act.Tool), "sent", act.Sent}
	if act.By != "" {
		attrs = append(attrs, "by", act.By)
	}
	if act.Err != nil {
		log.Warn("run fell short", append(attrs, "error", act.Err)...)
		return
	}
	log.Info("ran", attrs...)
}
