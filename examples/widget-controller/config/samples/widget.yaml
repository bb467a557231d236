apiVersion: widgets.example.com/v1alpha1
kind: Widget
metadata:
  name: world
spec:
  greeting: Hello, {{ .Name }}
