package cli

import (
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

// progressBar shows bytes, messages and the time left, on a terminal only. Until done is called, warnings go above the bar.
func (a *app) progressBar() (update func(warehouse.Progress), done func()) {
	if !a.log.IsTerminal {
		return nil, func() {}
	}
	var messages atomic.Int64
	var bar *mpb.Bar
	terminal := a.log.Writer
	bars := mpb.New(mpb.WithOutput(terminal), mpb.WithWidth(30))
	a.log.Writer = bars
	update = func(p warehouse.Progress) {
		if bar == nil {
			counted := decor.Any(func(decor.Statistics) string { return ", " + phrase.Count(int(messages.Load()), "message") + " " })
			if p.TotalBytes > 0 {
				bar = bars.AddBar(p.TotalBytes, mpb.BarRemoveOnComplete(),
					mpb.PrependDecorators(decor.CountersKiloByte("% .0f of % .0f"), counted), mpb.AppendDecorators(decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
			} else {
				bar = bars.AddSpinner(0, mpb.PrependDecorators(decor.CurrentKiloByte("% .0f"), counted))
			}
		}
		messages.Store(int64(p.Messages))
		bar.SetCurrent(p.Bytes)
	}
	return update, func() {
		if bar != nil {
			bar.Abort(true)
		}
		bars.Wait()
		a.log.Writer = terminal
	}
}
