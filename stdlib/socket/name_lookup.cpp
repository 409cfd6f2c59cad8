// Hosts, services and interfaces. A lookup that may ask a server runs aside, so that it can be interrupted.
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <unistd.h>

#include <climits>
#include <memory>

#include "core/io/file/file.h"
#include "stdlib/socket/socket.h"
#include "support/scope_exit.h"
#include "vm/classes/constants.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

String& binary(Context& cx, std::string_view bytes) { return String::create(cx, bytes, Encoding::Binary); }
Value bytes_at(Context& cx, const void* start, size_t size) {
  return binary(cx, {static_cast<const char*>(start), size});
}

struct LookupResult {
  void keep(int result) {
    code = result;
    error = errno;
  }

  int code = 0;
  int error = 0;
};

void check(Context& cx, LookupResult result, std::string_view call) {
  if (result.code == 0) return;
  if (result.code == EAI_SYSTEM) raise_system_error(cx, result.error, call);
  Module& socket = get_constant(cx, cx.builtin(Builtin::Object), "Socket"_sym).as<Module>();
  Object& error = make_error_of(cx, get_constant(cx, socket, "ResolutionError"_sym).as<Module>(),
                                join_text(cx, call, ": ", gai_strerror(result.code)));
  set_field(cx, error, "error_code"_sym, Value::fixnum(result.code));
  raise(cx, error);
}

void fail_with(Context& cx, Value /*self*/, int64_t code) { check(cx, {static_cast<int>(code)}, "getaddrinfo"); }

struct AddressQuery {
  void run(int more_flags) {
    addrinfo asked = hints;
    asked.ai_flags |= more_flags;
    addrinfo* list = nullptr;
    result.keep(getaddrinfo(host ? host->c_str() : nullptr, service ? service->c_str() : nullptr, &asked, &list));
    found.reset(list);
  }

  std::optional<std::string> host;
  std::optional<std::string> service;
  addrinfo hints{};
  LookupResult result;
  std::unique_ptr<addrinfo, void (*)(addrinfo*)> found{nullptr, freeaddrinfo};
};

std::optional<std::string> to_name(Context& cx, const String* text, size_t most, std::string_view kind) {
  if (text == nullptr) return std::nullopt;
  if (text->size() >= most) raise(cx, Builtin::ArgumentError, kind, " too long (", text->size(), ")");
  return c_string(cx, *text);
}

// Each is `[address, family, type, protocol, canonical name]`. Null if the time ran out.
Array* find_addresses(Context& cx, Value /*self*/, Value family, Value type, Value protocol, Value flags, Value timeout,
                      String* host, String* service) {
  const auto query = std::make_shared<AddressQuery>();
  query->host = to_name(cx, host, NI_MAXHOST, "hostname");
  query->service = to_name(cx, service, NI_MAXHOST, "service name");
  query->hints.ai_family = to_int32(cx, family);
  query->hints.ai_socktype = to_int32(cx, type);
  query->hints.ai_protocol = to_int32(cx, protocol);
  query->hints.ai_flags = to_int32(cx, flags);
  const Deadline deadline = timeout_after(cx, timeout);
  query->run(AI_NUMERICHOST);
  const bool is_a_name =
      host != nullptr && query->result.code == EAI_NONAME && (query->hints.ai_flags & AI_NUMERICHOST) == 0;
  if (is_a_name && !run_aside(cx, [query] { query->run(0); }, deadline)) return nullptr;
  check(cx, query->result, "getaddrinfo");
  Array& entries = Array::create(cx);
  for (const addrinfo* entry = query->found.get(); entry != nullptr; entry = entry->ai_next)
    entries.push(cx, Array::of(cx, {bytes_at(cx, entry->ai_addr, entry->ai_addrlen), Value::fixnum(entry->ai_family),
                                    Value::fixnum(entry->ai_socktype), Value::fixnum(entry->ai_protocol),
                                    entry->ai_canonname != nullptr ? Value(binary(cx, entry->ai_canonname)) : nil}));
  return &entries;
}

struct NameQuery {
  void run() {
    result.keep(
        getnameinfo(reinterpret_cast<sockaddr*>(&address), size, host, sizeof host, service, sizeof service, flags));
  }

  sockaddr_storage address{};
  socklen_t size = 0;
  int flags = 0;
  LookupResult result;
  char host[NI_MAXHOST] = {};
  char service[NI_MAXSERV] = {};
};

Array& find_names(Context& cx, Value /*self*/, String& address, Value flags) {
  const auto query = std::make_shared<NameQuery>();
  query->flags = to_int32(cx, flags);
  query->size = address.view().copy(reinterpret_cast<char*>(&query->address), sizeof query->address);
  if ((query->flags & NI_NUMERICHOST) != 0)
    query->run();
  else
    run_aside(cx, [query] { query->run(); });
  check(cx, query->result, "getnameinfo");
  return Array::of(cx, {binary(cx, query->host), binary(cx, query->service)});
}

struct HostQuery {
  std::string address;
  int family = 0;
  hostent entry{};
  hostent* found = nullptr;
  char room[16384] = {};
};

// Its name, and then its aliases. Null if it has none.
Array* find_host_names(Context& cx, Value /*self*/, String& address, Value family) {
  const auto query = std::make_shared<HostQuery>();
  query->family = to_int32(cx, family);
  query->address = address.view();
  run_aside(cx, [query] {
    int error = 0;
    gethostbyaddr_r(query->address.data(), query->address.size(), query->family, &query->entry, query->room,
                    sizeof query->room, &query->found, &error);
  });
  if (query->found == nullptr) return nullptr;
  Array& names = Array::of(cx, {binary(cx, query->entry.h_name)});
  for (char** alias = query->entry.h_aliases; *alias != nullptr; ++alias) names.push(cx, binary(cx, *alias));
  return &names;
}

// `[name, port]`, by either. Null if there is no such service.
Array* find_service(Context& cx, Value /*self*/, Value key, String& protocol) {
  servent entry{};
  servent* found = nullptr;
  char room[4096];
  if (key.is_fixnum())
    getservbyport_r(htons(key.as_fixnum()), c_string(cx, protocol), &entry, room, sizeof room, &found);
  else
    getservbyname_r(c_string(cx, to_str(cx, key)), c_string(cx, protocol), &entry, room, sizeof room, &found);
  return found != nullptr ? &Array::of(cx, {binary(cx, entry.s_name), Value::fixnum(ntohs(entry.s_port))}) : nullptr;
}

String& host_name(Context& cx, Value /*self*/) {
  char name[HOST_NAME_MAX + 1] = {};
  if (gethostname(name, HOST_NAME_MAX) < 0) raise_system_error(cx, errno, "gethostname(3)");
  return binary(cx, name);
}

Value interface_address(Context& cx, const sockaddr* address) {
  if (address == nullptr) return nil;
  if (address->sa_family == AF_INET6) return bytes_at(cx, address, sizeof(sockaddr_in6));
  return bytes_at(cx, address, address->sa_family == AF_PACKET ? sizeof(sockaddr_ll) : sizeof(sockaddr));
}

// Each is `[name, index, flags, address, netmask, broadcast or destination address]`.
Array& list_interfaces(Context& cx, Value /*self*/) {
  ifaddrs* list = nullptr;
  if (getifaddrs(&list) < 0) raise_system_error(cx, errno, "getifaddrs");
  const ScopeExit release([&] { freeifaddrs(list); });
  Array& entries = Array::create(cx);
  for (const ifaddrs* entry = list; entry != nullptr; entry = entry->ifa_next)
    entries.push(
        cx, Array::of(cx, {binary(cx, entry->ifa_name), Value::fixnum(if_nametoindex(entry->ifa_name)),
                           Value::fixnum(entry->ifa_flags), interface_address(cx, entry->ifa_addr),
                           interface_address(cx, entry->ifa_netmask), interface_address(cx, entry->ifa_broadaddr)}));
  return entries;
}

String& interface_name(Context& cx, Value /*self*/, int64_t index) {
  char name[IF_NAMESIZE];
  return if_indextoname(index, name) != nullptr ? binary(cx, name) : join_text(cx, index);
}

constexpr MethodDefinition primitives[] = {
    method<find_addresses>("socket_find_addresses"), method<fail_with>("socket_fail_lookup"),
    method<find_names>("socket_find_names"),         method<find_host_names>("socket_find_host_names"),
    method<find_service>("socket_find_service"),     method<host_name>("socket_host_name"),
    method<list_interfaces>("socket_interfaces"),    method<interface_name>("socket_interface_name"),
};

}  // namespace

void define_name_lookup(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
