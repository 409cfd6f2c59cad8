#pragma once

#include "vm/objects/string.h"

// RubyGems and did_you_mean would be most of the start-up time, so each is loaded when it would first make a
// difference.
namespace carmine {

// Needs an installation. Without `suggests_names`, did_you_mean is left out.
void offer_gems(Context& cx, bool suggests_names);

// Call before a file is required, so that RubyGems finds things as it would have at start-up.
void prepare_if_rubygems(Context& cx, const String& path);

// These return false at once if RubyGems is loaded or switched off: its own `require` does their work.

// For a feature that the load path lacks. Returns whether a gem with that file is on it now.
bool activate_gem_with(Context& cx, String& feature);
// For a feature of Ruby's library. Loads RubyGems, and returns true, if an installed gem may have another version of
// it.
bool defer_to_gems(Context& cx, const String& feature);

}  // namespace carmine
