apiVersion: lamps.example.com/v1
kind: Lamp
metadata:
  name: desk
spec:
  colour: amber
