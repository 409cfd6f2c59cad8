AllCops:
  TargetRubyVersion: 3.2
  DisabledByDefault: true
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - "build*/**/*"

Lint:
  Enabled: true

# The prelude implements what this takes for granted.
Lint/RedundantRequireStatement:
  Exclude:
    - "core/**/*"

# `value.should == 1` has an effect. In the prelude, what `initialize` or an `each` block gives is not always ignored.
Lint/Void:
  Exclude:
    - "{core,stdlib,test}/**/*"

Lint/ReturnInVoidContext:
  Exclude:
    - "{core,stdlib}/**/*"
