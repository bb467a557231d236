apiVersion: v1
name: s3-chart
version: 0.7.0
appVersion: 0.7.0
