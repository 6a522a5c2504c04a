// Package list has the few operations on slices that the standard library lacks.
package list

import (
	"slices"
)

// Only returns the elements that pass a test.
func Only[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}

// LastIndex returns the place of the last element that passes a test, or -1.
func LastIndex[T any](all []T, is func(T) bool) int {
	for i, v := range slices.Backward(all) {
		if is(v) {
			return i
		}
	}
	return -1
}

// AppendNew appends the values that a list does not have yet.
func AppendNew[T comparable](all []T, more ...T) []T {
	for _, v := range more {
		if !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}
