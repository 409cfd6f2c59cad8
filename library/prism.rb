# frozen_string_literal: true

# Upstream's file would fail only after defining Prism, which libraries that fall back on Ripper take for success.
raise LoadError, "cannot load such file -- prism (it needs a C extension, which Carmine cannot load)"
