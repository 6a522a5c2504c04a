package checked

import "math"

// Confidence returns a confidence as it is stored and shown: to three digits, or nil for none.
func Confidence(p float64) *float64 {
	if p == 0 {
		return nil
	}
	p = math.Round(p*1000) / 1000
	return &p
}
