package helm

// checkValues reports the config's values that clash or point at nothing.
func (c *chart) checkValues() {
	c.checkPaths()
	c.checkRenames()
	c.checkClaims()
}

// checkPaths reports the values that lie at, above or below another.
func (c *chart) checkPaths() {
	index := c.valueIndex()
	for i, v := range c.values {
		if !v.isFromConfig() {
			continue
		}
		if path := dotted(v.path); path == "enabled" || path == "global" {
			c.report.Errorf(v.pos,
				"value %s clashes with the one that Helm passes to a dependency; choose another path", path)
		}
		for _, j := range index.overlapping(v.path) {
			// Of two values from the config, the later one gets the error.
			if other := c.values[j]; j < i || !other.isFromConfig() {
				const clash = "value %s clashes with the value %s; choose another path, or move a standard value with renames"
				c.report.Errorf(v.pos, clash, dotted(v.path), dotted(other.path))
			}
		}
	}
}

// checkClaims reports the values whose field another one sets, in whole or in part.
func (c *chart) checkClaims() {
	for _, field := range c.plan.Values.Fields {
		e, name := c.plan.EntryOf(field.Object), field.Path
		path, found := field.Target.In(c.base(e))
		for _, other := range c.objects[e].claims.overlapping(path) {
			if found && other.value != name {
				const clash = "value %s clashes with the value %s, which sets that field; " +
					"to give that one another path, use renames, and for another default, a patch"
				c.report.Errorf(field.Pos, clash, name, other.value)
			}
		}
	}
}
