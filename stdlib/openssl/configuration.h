#pragma once

#include <openssl/conf.h>

#include "stdlib/openssl/openssl.h"

namespace carmine::openssl {

using Configuration = Handle<CONF, NCONF_free, "Config", "ConfigError">;

}  // namespace carmine::openssl
