resources: [bases/lamps.example.com_lamps.yaml]
