#pragma once

#include "vm/binding.h"

namespace carmine {

struct Ripper : NativeObject<Ripper> {
  static constexpr std::string_view type_name = "Ripper";

  // Where the event being handled is.
  struct Place {
    int line;
    uint32_t column;
    uint16_t state;
    std::string_view token;
  };

  String* source = nullptr;
  String* filename = nullptr;
  int first_line = 1;
  Encoding encoding = Encoding::Utf8;
  std::optional<Place> place;  // Only while it parses.
  bool has_started = false;
  bool has_error = false;
  bool has_seen_end = false;
};

void define_ripper(Context& cx);

}  // namespace carmine
