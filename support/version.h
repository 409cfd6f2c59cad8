#pragma once

#include <string_view>

#define CARMINE_ENGINE_VERSION "0.1.0"
#define CARMINE_RUBY_VERSION "4.0.6"
#ifdef __aarch64__
#define CARMINE_PLATFORM "aarch64-linux"
#else
#define CARMINE_PLATFORM "x86_64-linux"
#endif

namespace carmine::version {

inline constexpr std::string_view engine = CARMINE_ENGINE_VERSION;
inline constexpr std::string_view ruby = CARMINE_RUBY_VERSION;
inline constexpr std::string_view platform = CARMINE_PLATFORM;
inline constexpr std::string_view release_date = "2027-01-04";
inline constexpr std::string_view copyright = "carmine - Copyright (C) 2027 the Carmine authors";
inline constexpr std::string_view description =
    "carmine " CARMINE_ENGINE_VERSION " (ruby " CARMINE_RUBY_VERSION ") [" CARMINE_PLATFORM "]";

}  // namespace carmine::version
