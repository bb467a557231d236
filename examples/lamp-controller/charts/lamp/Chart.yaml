apiVersion: v2
name: lamp
description: Switches Lamps on.
version: 2.1.0
appVersion: 0.3.0
