package object

// KeepLines gives the nodes of a changed tree the lines that they had in the original.
// A scalar that was changed gets none, so it counts as lying where its parent does.
func KeepLines(original, changed *Node) {
	if changed == nil || original == changed || original.Kind != changed.Kind || original.Value != changed.Value {
		return
	}
	changed.Line = original.Line
	for key, value := range Fields(original) {
		KeepLines(value, Get(changed, key))
	}
	for i, item := range Items(original) {
		if same := SameItem(original.Content, i, changed.Content); same >= 0 {
			KeepLines(item, changed.Content[same])
		}
	}
}
