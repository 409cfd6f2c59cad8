// The users and groups as which this process acts.
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "core/io/file/file.h"
#include "core/process/process.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

id_t to_user(Context& cx, Value user) {
  if (!user.is<String>()) return to_int64(cx, user);
  const passwd* entry = getpwnam(c_string(cx, user.as<String>()));
  if (entry == nullptr) raise(cx, Builtin::ArgumentError, "can't find user for ", user.as<String>());
  return entry->pw_uid;
}

id_t to_group(Context& cx, Value name) {
  if (!name.is<String>()) return to_int64(cx, name);
  const group* entry = getgrnam(c_string(cx, name.as<String>()));
  if (entry == nullptr) raise(cx, Builtin::ArgumentError, "can't find group for ", name.as<String>());
  return entry->gr_gid;
}

void check(Context& cx, int result) {
  if (result < 0) raise_system_error(cx, errno);
}

template <id_t (*Get)()>
id_t get(Context& /*cx*/, Value /*self*/) {
  return Get();
}

template <auto Convert>
id_t from_name(Context& cx, Value /*self*/, Value name) {
  return Convert(cx, name);
}

template <auto Convert, auto Set, typename... Ids>
void set(Context& cx, Value /*self*/, Ids... ids) {
  check(cx, Set(Convert(cx, ids)...));
}

template <auto Convert, int (*Set)(id_t, id_t, id_t), bool IsEffective>
Value set_one(Context& cx, Value /*self*/, Value name) {
  constexpr auto unchanged = static_cast<id_t>(-1);
  const id_t id = Convert(cx, name);
  check(cx, Set(IsEffective ? unchanged : id, IsEffective ? id : unchanged, unchanged));
  return name;
}

Array& groups(Context& cx, Value /*self*/) {
  std::vector<gid_t> ids(getgroups(0, nullptr));
  check(cx, getgroups(static_cast<int>(ids.size()), ids.data()));
  Array& list = Array::create(cx);
  for (const gid_t id : ids) list.push(cx, Value::fixnum(id));
  return list;
}

struct GroupLimit {
  int64_t most = sysconf(_SC_NGROUPS_MAX);
};

int64_t most_groups(Context& cx, Value /*self*/) { return cx.state<GroupLimit>().most; }

int64_t set_most_groups(Context& cx, Value /*self*/, int64_t most) {
  if (most <= 0) raise(cx, Builtin::ArgumentError, "maxgroups ", most, " should be positive");
  return cx.state<GroupLimit>().most = std::min(most, GroupLimit().most);
}

Array& set_groups(Context& cx, Value self, Array& list) {
  if (std::cmp_greater(list.size(), most_groups(cx, self)))
    raise(cx, Builtin::ArgumentError, "too many groups, ", most_groups(cx, self), " max");
  std::vector<gid_t> ids;
  for (size_t i = 0; i < list.size(); ++i) ids.push_back(to_group(cx, list[i]));
  check(cx, setgroups(ids.size(), ids.data()));
  return groups(cx, self);
}

Array& initialize_groups(Context& cx, Value self, String& user, Value first) {
  const gid_t id = to_group(cx, first);
  check(cx, initgroups(c_string(cx, user), id));
  return groups(cx, self);
}

constexpr MethodDefinition functions[] = {
    method<get<getuid>>("uid"),
    method<get<geteuid>>("euid"),
    method<get<getgid>>("gid"),
    method<get<getegid>>("egid"),
    method<set_one<to_user, setresuid, false>>("uid="),
    method<set_one<to_user, setresuid, true>>("euid="),
    method<set_one<to_group, setresgid, false>>("gid="),
    method<set_one<to_group, setresgid, true>>("egid="),
    method<groups>("groups"),
    method<set_groups>("groups="),
    method<initialize_groups>("initgroups"),
    method<most_groups>("maxgroups"),
    method<set_most_groups>("maxgroups="),
};

// Only the BSDs have them.
void refuse(Context& cx, Value /*self*/, Arguments /*arguments*/) {
  raise(cx, Builtin::NotImplementedError, "this function is unimplemented on this machine");
}

constexpr MethodDefinition system_calls[] = {
    method<refuse>("setruid", "setrgid", "issetugid"),
    method<get<getuid>>("getuid"),
    method<get<geteuid>>("geteuid"),
    method<get<getgid>>("getgid"),
    method<get<getegid>>("getegid"),
    method<set<to_user, setuid, Value>>("setuid"),
    method<set<to_user, seteuid, Value>>("seteuid"),
    method<set<to_user, setreuid, Value, Value>>("setreuid"),
    method<set<to_user, setresuid, Value, Value, Value>>("setresuid"),
    method<set<to_group, setgid, Value>>("setgid"),
    method<set<to_group, setegid, Value>>("setegid"),
    method<set<to_group, setregid, Value, Value>>("setregid"),
    method<set<to_group, setresgid, Value, Value, Value>>("setresgid"),
};

template <auto Convert, int (*Set)(id_t, id_t, id_t)>
Value change_privilege(Context& cx, Value self, Value name) {
  set<Convert, Set>(cx, self, name, name, name);
  return name;
}

template <id_t (*Real)(), id_t (*Effective)(), int (*Set)(id_t, id_t, id_t)>
id_t exchange(Context& cx, Value /*self*/) {
  check(cx, Set(Effective(), Real(), Real()));
  return Effective();
}

// Between the real identity and the saved one. With a block, only while that runs.
template <int (*Get)(id_t*, id_t*, id_t*), int (*Set)(id_t, id_t, id_t)>
Value switch_identity(Context& cx, Value /*self*/, Block block) {
  constexpr auto unchanged = static_cast<id_t>(-1);
  id_t real = 0;
  id_t effective = 0;
  id_t saved = 0;
  check(cx, Get(&real, &effective, &saved));
  if (real == effective && saved == effective) raise_system_error(cx, EPERM);
  check(cx, Set(unchanged, effective != real ? real : saved, unchanged));
  if (!block.given()) return Value::fixnum(effective);
  const ScopeExit restore([&] { Set(unchanged, effective, unchanged); });
  return yield(cx, block);
}

bool is_supported(Context& /*cx*/, Value /*self*/) { return true; }

template <auto Convert, auto Real, auto Effective, auto Get, auto Set>
constexpr MethodDefinition identity_functions[] = {
    method<get<Real>>("rid"),
    method<get<Effective>>("eid"),
    method<set_one<Convert, Set, true>>("eid=", "grant_privilege"),
    method<change_privilege<Convert, Set>>("change_privilege"),
    method<exchange<Real, Effective, Set>>("re_exchange"),
    method<switch_identity<Get, Set>>("switch"),
    method<is_supported>("re_exchangeable?", "sid_available?"),
    method<from_name<Convert>>("from_name"),
};

}  // namespace

void define_identities(Context& cx, Module& process) {
  define_module_functions(cx, process, functions);
  define_module_functions(cx, define_module(cx, process, "Sys"_sym), system_calls);
  define_module_functions(cx, define_module(cx, process, "UID"_sym),
                          identity_functions<to_user, getuid, geteuid, getresuid, setresuid>);
  define_module_functions(cx, define_module(cx, process, "GID"_sym),
                          identity_functions<to_group, getgid, getegid, getresgid, setresgid>);
}

}  // namespace carmine
