owner: cooks
