resources: [bases/s3.services.k8s.aws_buckets.yaml, common/bases/services.k8s.aws_iamroleselectors.yaml]
