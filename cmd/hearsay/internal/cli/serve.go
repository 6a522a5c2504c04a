package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/web"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) serveCommand() *cobra.Command {
	var address string
	var limit time.Duration
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Browse the warehouse in web pages",
		Long: `Serve shows the claims, each mail with its figures highlighted, the notebooks and a SQL console.
It only reads, and leaves the warehouse free between pages, so ingest and replay can run meanwhile.` + statuses + ".",
		Example: "  hearsay serve\n  hearsay serve --listen 127.0.0.1:9000",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), address, limit) },
	}
	a.dbFlag(cmd)
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8432", "the `address` to listen on; port 0 takes any free one")
	cmd.Flags().DurationVar(&limit, "time-limit", 10*time.Second, "the longest `time` that a page's queries may take")
	return cmd
}

func (a *app) serve(ctx context.Context, address string, limit time.Duration) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil || limit <= 0 {
		return usageError("--listen takes HOST:PORT, and --time-limit a time above 0")
	}
	if host == "" {
		host = "127.0.0.1"
	}
	// The pages explain a warehouse that is missing or busy. Anything else would be wrong on every one of them.
	if w, err := warehouse.Open(ctx, a.db, warehouse.Options{}); err == nil {
		a.noteOutdated(ctx, w)
		_ = w.Close() // it was only read
	} else if !errors.Is(err, warehouse.ErrMissing) && !errors.Is(err, warehouse.ErrBusy) {
		return err
	}
	site, err := web.New(ctx, web.Options{Warehouse: a.db, Host: host, TimeLimit: limit})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		a.warn("there is no login: anyone who can reach %s can read the whole warehouse", listener.Addr())
	}
	if _, err := fmt.Fprintf(a.out, "Serving %s at http://%s/\n", a.db, listener.Addr()); err != nil {
		_ = listener.Close() // nothing was served
		return err
	}
	server := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
