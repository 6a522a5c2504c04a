package warehouse

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/tie"
)

// A mail's id changes as others with its Message-ID come and go, and its text as fuller copies come.
// What cannot be derived again is tied to the text, and here it is given to the mail that now has that.

// namesakes are the stored mails that have one Message-ID, oldest first.
type namesakes []storedMail

func readNamesakes(ctx context.Context, q querier, ids []string) (map[string]namesakes, error) {
	keys, err := queryKeys(ctx, q, "namesakes", ids)
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	mails, err := readMails(ctx, q, keys)
	byID := map[string]namesakes{}
	for _, m := range mails {
		byID[identity.BareID(m.sentID)] = append(byID[identity.BareID(m.sentID)], m)
	}
	return byID, err
}

func (n namesakes) keys() []uint64 { return keysOf(n) }

// named returns the mail that has an id, or would have it as its alias, or nil.
func (n namesakes) named(id string) *storedMail {
	return n.first(func(m storedMail) bool { return m.ID == id || identity.Alias(m.sentID, m.Key) == id })
}

func (n namesakes) first(is func(storedMail) bool) *storedMail {
	if i := slices.IndexFunc(n, is); i >= 0 {
		return &n[i]
	}
	return nil
}

// nearest returns the mail that fits a tie best, or nil.
func (n namesakes) nearest(t tie.Tie) (best *storedMail) {
	most := tie.Other
	for i, m := range n {
		if fit := t.Fit(m.Message); fit > most {
			best, most = &n[i], fit
		}
	}
	return best
}

// likeliest returns the mail that something with no tie was made for: the one that it names, if that suits it.
// Otherwise that may have taken the id from another.
func (n namesakes) likeliest(id string, suits func(storedMail) bool) *storedMail {
	if m := n.named(id); m != nil && suits(*m) {
		return m
	} else if id != identity.BareID(id) {
		return nil
	}
	return n.first(suits)
}

// retiePlaced follows the mail that is being placed.
func retiePlaced(ctx context.Context, conn *sql.Conn) error {
	ids, err := queryTexts(ctx, conn, "tied ids")
	if err == nil && len(ids) > 0 {
		ids, err = queryTexts(ctx, conn, "placed ids among", ids)
	}
	if err != nil {
		return err
	}
	_, err = retie(ctx, conn, ids)
	return err
}

// tieOld ties the corrections and replays of format 2. It derives again only the mail that had the wrong correction.
func (w *Warehouse) tieOld(ctx context.Context) error {
	var changed []uint64
	err := w.inTransaction(ctx, func(conn *sql.Conn) error {
		ids, err := queryTexts(ctx, conn, "tied ids")
		if err == nil {
			changed, err = retie(ctx, conn, ids)
		}
		if err != nil || len(changed) == 0 {
			return err
		}
		return exec(ctx, conn, "unsettle", changed)
	})
	if err != nil || len(changed) == 0 {
		return err
	}
	return w.settle(ctx)
}

// retie gives the readings, corrections and replays under some Message-IDs to their mails. It returns the mails that gain or lose a correction.
func retie(ctx context.Context, conn *sql.Conn, ids []string) (changed []uint64, _ error) {
	const atOnce = 500
	for chunk := range slices.Chunk(ids, atOnce) {
		mails, err := readNamesakes(ctx, conn, chunk)
		if err != nil {
			return nil, err
		}
		answers, err := readReadings(ctx, conn, chunk)
		if err == nil {
			err = giveReadings(ctx, conn, chunk, answers, mails)
		}
		if err != nil {
			return nil, err
		}
		corrections, err := readCorrections(ctx, conn, chunk)
		if err != nil {
			return nil, err
		}
		some, err := writeCorrections(ctx, conn, chunk, corrections, mails)
		if err == nil {
			err = retieReplays(ctx, conn, chunk, mails)
		}
		if err != nil {
			return nil, err
		}
		changed = append(changed, some...)
	}
	return changed, nil
}

// A tiedReplay is where a replay is shown, and what its plan said when it ran.
type tiedReplay struct {
	id, messageID, claimID, madeOn      string
	planMessage, planClaim, planSubject string
}

func readTiedReplays(ctx context.Context, q querier, ids []string) (all []tiedReplay, err error) {
	err = each(ctx, q, "replays under", func(rows *sql.Rows) error {
		var r tiedReplay
		err := rows.Scan(&r.id, &r.messageID, &r.claimID, &r.madeOn, &r.planMessage, &r.planClaim, &r.planSubject)
		all = append(all, r)
		return err
	}, ids)
	return all, err
}

func retieReplays(ctx context.Context, conn *sql.Conn, ids []string, mails map[string]namesakes) error {
	replays, err := readTiedReplays(ctx, conn, ids)
	if err != nil {
		return err
	}
	for _, r := range replays {
		among := mails[identity.BareID(r.messageID)]
		m, key := r.mail(among)
		messageID, claimID := r.messageID, r.claimID
		switch {
		case m != nil:
			messageID, claimID = m.ID, r.planClaim
			if m.ID != r.planMessage {
				claimID = cmp.Or(r.claimIn(*m), r.strayClaim(m.ID))
			}
			if r.madeOn == "" {
				err = exec(ctx, conn, "tie replay", r.id, tie.Of(m.Message).String())
			}
		case among.named(r.messageID) != nil: // it must not show under a stranger
			messageID = identity.Alias(identity.BareID(r.messageID), key)
			claimID = r.strayClaim(messageID)
		}
		if err == nil && (messageID != r.messageID || claimID != r.claimID) {
			err = exec(ctx, conn, "move replay", r.id, messageID, claimID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mail returns the mail that a replay is of, or nil, and a key to name it by in its absence.
func (r tiedReplay) mail(among namesakes) (*storedMail, uint64) {
	if t, err := tie.Parse(r.madeOn); err == nil {
		return among.nearest(t), t.Key()
	}
	// A plan has no tie. It has the subject, and a claim's id comes from the sentence.
	hasClaim := func(m storedMail) bool { return r.claimIn(m) != "" }
	hasSubject := func(m storedMail) bool { return r.planSubject == "" || strings.Contains(m.Subject, r.planSubject) }
	hasBoth := func(m storedMail) bool { return hasSubject(m) && hasClaim(m) }
	for _, suits := range []func(storedMail) bool{hasBoth, hasClaim, hasSubject} {
		if m := among.likeliest(r.planMessage, suits); m != nil {
			return m, m.Key
		}
	}
	return nil, checked.Hash(r.planSubject)
}

// claimIn returns the id that the replayed claim now has in a mail, or "".
func (r tiedReplay) claimIn(m storedMail) string {
	then := *m.Message
	then.ID = r.planMessage
	if i := slices.Index(checked.Uncorrected(&then).ClaimIDs, r.planClaim); i >= 0 {
		return checked.Uncorrected(m.Message).ClaimIDs[i]
	}
	return ""
}

// strayClaim returns an id for a claim that is not stored. The plan's own might be that of a namesake's claim.
func (r tiedReplay) strayClaim(messageID string) string {
	if r.planClaim == "" {
		return ""
	}
	return checked.ID(messageID, r.planClaim)
}
