{{ include "lamp.gen.rbac" (include "lamp.install" . | fromYaml) }}
