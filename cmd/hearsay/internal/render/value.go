package render

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

// IsNumeric reports whether a column holds numbers.
func IsNumeric(c warehouse.Column) bool {
	whole := strings.HasSuffix(c.Type, "INT") || strings.HasSuffix(c.Type, "INTEGER")
	return !strings.ContainsAny(c.Type, "[ ") && (whole || c.Type == "DOUBLE" || c.Type == "FLOAT" || strings.HasPrefix(c.Type, "DECIMAL"))
}

// plain turns a value from the warehouse into one that JSON has. JSON has no infinity, so that is null.
func plain(v any, columnType string) any {
	return eachLeaf(v, columnType, func(v any, columnType string) any {
		v = scalar(v, columnType)
		if f, ok := v.(float64); ok && (math.IsNaN(f) || math.IsInf(f, 0)) {
			return nil
		}
		return v
	})
}

// Text writes a value from the warehouse as text. A null is empty.
func Text(v any, c warehouse.Column) string {
	if t, ok := v.(time.Time); ok && strings.HasPrefix(c.Type, "TIMESTAMP") && endless(t) == "" {
		return t.UTC().Format("2006-01-02 15:04:05.999999")
	}
	switch v := eachLeaf(v, c.Type, spelled).(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	default:
		if text, err := json.Marshal(v); err == nil {
			return string(text)
		}
		return fmt.Sprint(v)
	}
}

// eachLeaf converts a value or, in a list or a struct, each of those that it holds.
func eachLeaf(v any, columnType string, convert func(v any, columnType string) any) any {
	switch v := v.(type) {
	case []any:
		return each(v, func(_ int, e any) any { return eachLeaf(e, strings.TrimSuffix(columnType, "[]"), convert) })
	case map[string]any:
		fields := map[string]any{}
		for key, e := range v {
			fields[key] = eachLeaf(e, "", convert)
		}
		return fields
	}
	return convert(v, columnType)
}

func scalar(v any, columnType string) any {
	switch v := v.(type) {
	case float32:
		exact, _ := strconv.ParseFloat(fmt.Sprint(v), 64) // it was just formatted
		return exact
	case time.Time:
		if word := endless(v); word != "" {
			return word
		}
		if layout, ok := timeLayouts[columnType]; ok {
			return v.Format(layout)
		}
		return v.UTC().Format(time.RFC3339Nano)
	case []byte:
		return fmt.Sprintf("%x", v)
	case *big.Int:
		return json.Number(v.String())
	case fmt.Stringer:
		if strings.HasPrefix(columnType, "DECIMAL") {
			return json.Number(v.String())
		}
		return v.String()
	}
	return v
}

var timeLayouts = map[string]string{"DATE": time.DateOnly, "TIME": "15:04:05.999999", "TIMETZ": "15:04:05.999999Z07:00"}

// spelled is scalar with words, as DuckDB has them, for what is no plain number.
func spelled(v any, columnType string) any {
	v = scalar(v, columnType)
	if f, ok := v.(float64); ok && (math.IsNaN(f) || math.IsInf(f, 0)) {
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+"))
	}
	if value := reflect.ValueOf(v); value.IsValid() && value.CanConvert(reflect.TypeFor[sqlInterval]()) {
		return fmt.Sprint(value.Convert(reflect.TypeFor[sqlInterval]()))
	}
	return v
}

// endless returns the word for an infinite date or timestamp, which the driver gives as the last that its type can hold.
func endless(t time.Time) string {
	const far = 290000 // years
	switch {
	case t.Year() > far || t.Equal(time.Unix(0, math.MaxInt64)):
		return "infinity"
	case t.Year() < -far || t.Equal(time.Unix(0, -math.MaxInt64)):
		return "-infinity"
	}
	return ""
}

// An sqlInterval has the shape of the driver's, which only the warehouse may import.
type sqlInterval struct {
	Days, Months int32
	Micros       int64
}

func (i sqlInterval) String() string {
	var parts []string
	for n, count := range []int32{i.Months / 12, i.Months % 12, i.Days} {
		if noun := []string{"year", "month", "day"}[n]; count > 0 {
			parts = append(parts, phrase.Count(int(count), noun))
		} else if count < 0 {
			parts = append(parts, "-"+phrase.Count(-int(count), noun))
		}
	}
	if micros, sign := i.Micros, ""; micros != 0 || parts == nil {
		if micros < 0 {
			micros, sign = -micros, "-"
		}
		const hour = int64(time.Hour / time.Microsecond)
		parts = append(parts, fmt.Sprintf("%s%02d:%s", sign, micros/hour, time.UnixMicro(micros%hour).UTC().Format("04:05.999999")))
	}
	return strings.Join(parts, " ")
}
