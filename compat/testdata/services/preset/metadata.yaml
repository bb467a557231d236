service: {full_name: Example Pantry Service, short_name: Pantry}
