Store/main: team
