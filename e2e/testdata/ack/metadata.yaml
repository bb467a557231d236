service: {full_name: Example Storage Service, short_name: S3}
