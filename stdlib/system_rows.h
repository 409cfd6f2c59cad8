#pragma once

#include "stdlib/io/extensions.h"
#include "stdlib/pathname/pathname.h"
#include "stdlib/pty/pty.h"
#include "stdlib/ractor/ractor.h"
#include "stdlib/socket/socket.h"
#include "stdlib/syslog/syslog.h"

// clang-format off
#define CARMINE_SYSTEM_ROWS \
  {"carmine/pathname", "stdlib/pathname/", define_pathname}, \
  {"ractor", "stdlib/ractor/", define_ractor}, \
  {"socket", "stdlib/socket/", define_socket}, \
  {"io/console", "stdlib/io/console/", define_io_console}, \
  {"pty", "stdlib/pty/", define_pty}, \
  {"syslog_ext", "stdlib/syslog/", define_syslog},
// clang-format on
