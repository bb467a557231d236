image: example.com/acme/[[ .Name ]]
data: {team: team.yaml}
watch: {env: WATCH_NAMESPACE}
chart:
  description: "[[ .Name ]] [[ .Version ]] of [[ .Data.team.owner ]], for the chart: [[ .ForChart ]]"
  keywords: ["[[ range .CRDs ]][[ .Group ]]/[[ .Plural ]]/[[ .Kind ]]/[[ .Scope ]];[[ end ]]"]
values:
- {path: log.level, default: info, flag: --log-level, env: LOG_LEVEL, viaEnv: true}
