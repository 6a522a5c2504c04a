package web

import (
	"cmp"
	"net/http"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/warehouse"
)

var orders = []string{"newest", "oldest", "claimed", "measured", "author", "verdict"}

type claimsData struct {
	Form   *form
	Search string
	Claims []warehouse.Claim
	Total  int
	Pager  pager
}

func claims(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	tools, toolsErr := tallies(r, w, "SELECT DISTINCT tool AS name FROM claims WHERE tool IS NOT NULL ORDER BY name")
	years, yearsErr := tallies(r, w, "SELECT DISTINCT year(sent_at) AS name FROM claims WHERE sent_at IS NOT NULL ORDER BY name DESC")
	f := newForm(r)
	filter := warehouse.ClaimFilter{
		Search:     f.text(field{Name: "q", Label: "Claim, subject or name", Wide: true}),
		Author:     f.text(field{Name: "author", Label: "author"}),
		Verdicts:   f.words("verdict", checked.Verdicts),
		Evidence:   f.words("evidence", checked.EvidenceLevels),
		Grounds:    f.words("ground", checked.Grounds),
		Causes:     f.words("cause", checked.Causes),
		Senses:     f.words("sense", checked.Senses),
		MinSpeedup: f.speedup("min_speedup", "speedup from", "1.2"),
		MaxSpeedup: f.speedup("max_speedup", "speedup to", "0.9"),
		ReadBy:     f.words("read_by", checked.Readers),
		Tool:       f.menu("tool", names(tools)),
		Committed:  f.yesNo("committed"),
		Year:       f.number("year", names(years)),
		Offset:     f.offset(),
		Limit:      perPage,
	}
	filter.Since, filter.Until = f.period()
	filter.Replayable = len(f.words("replayable", []string{"yes"})) > 0
	filter.Order = cmp.Or(f.words("sort", orders)...)
	if filter.MaxSpeedup > 0 && filter.MinSpeedup > filter.MaxSpeedup {
		f.refuse("“Speedup from” is above “speedup to”.")
	}
	if err := cmp.Or(toolsErr, yearsErr); err != nil {
		return nil, err
	} else if f.err != nil {
		return &page{template: "claims", status: http.StatusBadRequest, Title: "Claims", Section: "claims", Data: claimsData{Form: f}}, nil //nolint:nilerr // the form shows it
	}
	found, total, err := w.Claims(r.Context(), filter)
	d := claimsData{f, filter.Search, found, total, f.pager(total > filter.Offset+perPage)}
	return &page{template: "claims", Title: "Claims", Section: "claims", Data: d}, err
}

func names(all []tally) (out []string) {
	for _, t := range all {
		out = append(out, t.Name)
	}
	return out
}

// claim leads to the claim on its mail's page.
func claim(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	found, err := w.Find(r.Context(), typed(r.PathValue("id")))
	if err != nil {
		return nil, orNoSuch("claim", err)
	}
	return http.RedirectHandler(link("mail", found.Message.ID)+"#claim-"+found.ClaimID, http.StatusFound), nil
}
