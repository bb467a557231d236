package tmpl

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
)

// itemSize is what an item counts as, so that one sum holds both limits on a value.
const itemSize = maxSize / maxItems

// limited returns the function, refusing a result past the limits. Only a function
// can make a value, so that bounds them all. A template reports a panic as its error.
func limited(name string, function any) any {
	f := reflect.ValueOf(function)
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	estimate := estimates[name]
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		if estimate != nil && estimate(args) > maxSize {
			panic(errLarge)
		}
		results := call(args)
		if !fits(results[0].Interface()) {
			panic(errLarge)
		}
		return results
	}).Interface()
}

// set is sprig's, within the limits. It measures only what it adds, or filling a
// dict would take the square of its size.
func set(dict map[string]any, key string, value any) (map[string]any, error) {
	dict[key] = value
	if !fits(value) { // it may hold the dict, and so itself
		delete(dict, key)
		return nil, errLarge
	}
	return dict, nil
}

func fits(value any) bool {
	var total measure
	return total.add(value, 0)
}

// measure is the size of a value, as far as it was walked.
type measure struct{ size int }

// add reports whether the sum is still within the limits. It stops once it is not.
func (m *measure) add(value any, depth int) bool {
	m.size += itemSize
	if depth >= maxDepth {
		return false
	}
	switch v := value.(type) {
	case string:
		m.size += len(v)
	case []any:
		for _, item := range v {
			if !m.add(item, depth+1) {
				return false
			}
		}
	case map[string]any:
		for _, item := range v {
			if !m.add(item, depth+1) {
				return false
			}
		}
	}
	return m.size <= maxSize
}

// estimates give the size of a result before it is made, for the functions that could
// use up the memory in one call. They are floats, which do not overflow.
var estimates = map[string]func(args []reflect.Value) float64{
	"indent":                     indentedSize,
	"nindent":                    indentedSize,
	"join":                       joinedSize,
	"printf":                     printedSize,
	"regexReplaceAll":            regexReplacedSize,
	"regexReplaceAllLiteral":     regexReplacedSize,
	"mustRegexReplaceAll":        regexReplacedSize,
	"mustRegexReplaceAllLiteral": regexReplacedSize,
	"repeat":                     repeatedSize,
	"replace":                    replacedSize,
	"seq":                        sequenceSize,
	"until":                      spanSize,
	"untilStep":                  spanSize,
	"wrapWith":                   wrappedSize,
}

func magnitude(number reflect.Value) float64 { return math.Abs(float64(number.Int())) }

func length(v reflect.Value) float64 { return float64(v.Len()) }

func count(text reflect.Value, part string) float64 {
	return float64(strings.Count(text.String(), part))
}

// indent SPACES TEXT
func indentedSize(args []reflect.Value) float64 {
	return magnitude(args[0]) * (1 + count(args[1], "\n"))
}

// repeat TIMES TEXT
func repeatedSize(args []reflect.Value) float64 { return magnitude(args[0]) * length(args[1]) }

// replace OLD NEW TEXT
func replacedSize(args []reflect.Value) float64 {
	return count(args[2], args[0].String()) * length(args[1])
}

// wrapWith WIDTH BREAK TEXT
func wrappedSize(args []reflect.Value) float64 {
	return length(args[1]) * length(args[2]) / max(magnitude(args[0]), 1)
}

// join SEPARATOR LIST
func joinedSize(args []reflect.Value) float64 {
	list := args[1].Elem()
	if list.Kind() != reflect.Slice {
		return 0
	}
	return length(args[0]) * length(list)
}

var wideVerb = regexp.MustCompile(`\d{4}|\*`)

// printf FORMAT ARGUMENT...
func printedSize(args []reflect.Value) float64 {
	const widest = 1_000_000 // fmt's own limit
	each := len(fmt.Sprint(args[1].Interface()))
	if wideVerb.MatchString(args[0].String()) {
		each += widest
	}
	return count(args[0], "%") * float64(each)
}

// regexReplaceAll PATTERN TEXT REPLACEMENT
func regexReplacedSize(args []reflect.Value) float64 {
	pattern, err := regexp.Compile(args[0].String())
	if err != nil {
		return 0
	}
	text := args[1]
	replacement := args[2]
	matches := float64(len(pattern.FindAllStringIndex(text.String(), maxItems)))
	// Each $ may copy the whole text.
	return matches*length(replacement) + count(replacement, "$")*length(text)
}

// until END, and untilStep START END STEP
func spanSize(numbers []reflect.Value) float64 {
	var size float64
	for _, n := range numbers {
		size += magnitude(n) * itemSize
	}
	return size
}

// seq NUMBER...
func sequenceSize(args []reflect.Value) float64 {
	var numbers []reflect.Value
	for _, n := range args[0].Seq2() {
		numbers = append(numbers, n)
	}
	return spanSize(numbers)
}
