AllCops:
  TargetRubyVersion: 3.2
  DisabledByDefault: true
  SuggestExtensions: false
  Exclude:
    - "build*/**/*"

Lint:
  Enabled: true
