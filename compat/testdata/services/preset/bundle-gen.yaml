apiVersion: bundle-gen/v1
name: pantry
preset: ack
version: v1.2.3
values:
- {path: aws.endpoint_use_path_style, default: false, flag: --aws-endpoint-use-path-style}
