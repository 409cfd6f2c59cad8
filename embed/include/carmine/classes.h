#pragma once

#include <carmine/functions.h>

#include <typeinfo>

// C++ classes in Ruby. Ruby owns an object that it made, or was given by value or in a `std::unique_ptr`. It shares
// one in a `std::shared_ptr`, and only borrows one in a `std::ref`.
namespace carmine {

namespace detail {

struct Instance {
  template <typename T>
  static Instance of(std::shared_ptr<T> object) {
    static_assert(!std::is_const_v<T>, "Ruby has no const objects. Pass a copy.");
    Instance instance{object, &typeid(T), sizeof(T)};
    if constexpr (std::is_polymorphic_v<T>) {
      if (T* pointer = object.get()) instance.whole = {dynamic_cast<void*>(pointer), &typeid(*pointer)};
    }
    return instance;
  }

  std::shared_ptr<void> object;
  const std::type_info* type;
  size_t size;
  std::pair<void*, const std::type_info*> whole = {};  // Preferred, if that class is bound too.
};

struct BaseClass {
  const std::type_info* type = nullptr;
  void* (*from_derived)(void*) = nullptr;
};

Handle define_class(Engine& engine, std::string_view path, const std::type_info& type, BaseClass base);
// Nil for a null pointer.
Handle wrap(Engine& engine, Instance instance);
void initialize(const Handle& blank, Instance instance);
void* unwrap(const Handle& value, const std::type_info& type, bool will_change = false);
std::shared_ptr<void> owner_of(const Handle& value);

template <typename T>
T& unwrap(const Handle& value) {
  return *static_cast<T*>(unwrap(value, typeid(T)));
}

template <typename T>
concept Bound = requires { Converter<T>::is_bound_class; };

}  // namespace detail

template <typename T>
struct Converter {
  static_assert(std::is_class_v<T>, "This type needs a carmine::Converter.");
  static constexpr bool is_bound_class = true;

  static Handle to_ruby(Engine& ruby, T object) {
    return detail::wrap(ruby, detail::Instance::of(std::make_shared<T>(std::move(object))));
  }
  static T& from_ruby(const Handle& value) { return detail::unwrap<T>(value); }
};

// It is good for as long as the Ruby object lives. A pointer says nothing of ownership, so Ruby takes none.
template <detail::Bound T>
struct Converter<T*> {
  static T* from_ruby(const Handle& value) { return value.is_nil() ? nullptr : &detail::unwrap<T>(value); }
};

template <typename T>
struct Converter<std::shared_ptr<T>> {
  static Handle to_ruby(Engine& ruby, std::shared_ptr<T> object) {
    return detail::wrap(ruby, detail::Instance::of(std::move(object)));
  }
  static std::shared_ptr<T> from_ruby(const Handle& value) {
    T* object = Converter<T*>::from_ruby(value);
    return object != nullptr ? std::shared_ptr<T>(detail::owner_of(value), object) : nullptr;
  }
};

template <typename T, typename Deleter>
struct Converter<std::unique_ptr<T, Deleter>> {
  static Handle to_ruby(Engine& ruby, std::unique_ptr<T, Deleter> object) {
    return detail::to_ruby(ruby, std::shared_ptr<T>(std::move(object)));
  }
};

template <typename T>
struct Converter<std::reference_wrapper<T>> {
  static Handle to_ruby(Engine& ruby, T& object) {
    return detail::to_ruby(ruby, std::shared_ptr<T>(std::shared_ptr<T>(), &object));
  }
};

template <typename T>
class BoundClass {
 public:
  explicit BoundClass(Handle klass) : class_(std::move(klass)) {}

  template <typename... Parameters>
  BoundClass& constructor() {
    return constructor(
        [](Parameters... arguments) { return std::make_shared<T>(std::forward<Parameters>(arguments)...); });
  }

  // The function returns a `T`, or a smart pointer to one.
  template <typename Function>
  BoundClass& constructor(Function factory) {
    return add_factory("initialize", std::move(factory), detail::SignatureOf<Function>());
  }

  // Has `dup` and `clone` use the copy constructor. Otherwise they raise.
  BoundClass& copyable() {
    auto copy = [](const T& original) { return std::make_shared<T>(original); };
    return add_factory("initialize_copy", copy, detail::SignatureOf<decltype(copy)>());
  }

  // The function's first parameter is a reference to the receiver. Unless that is const, a frozen one is refused.
  template <detail::Callable Function>
  BoundClass& method(std::string_view name, Function function) {
    return add_method(name, std::move(function), detail::SignatureOf<Function>());
  }

  template <typename Returned, typename Owner, typename... Parameters>
  BoundClass& method(std::string_view name, Returned (Owner::*member)(Parameters...)) {
    return add_method(name, member, static_cast<std::function<Returned(T&, Parameters...)>*>(nullptr));
  }

  template <typename Returned, typename Owner, typename... Parameters>
  BoundClass& method(std::string_view name, Returned (Owner::*member)(Parameters...) const) {
    return add_method(name, member, static_cast<std::function<Returned(const T&, Parameters...)>*>(nullptr));
  }

  // A field of a bound class is not copied, and keeps its owner alive.
  template <typename Field, typename Owner>
  BoundClass& reader(std::string_view name, Field Owner::* field) {
    return add(name, detail::make_function<>([field](const detail::HostCall& call) {
                 const Handle self = call.receiver();
                 Field& value = detail::unwrap<T>(self).*field;
                 if constexpr (detail::Bound<std::remove_const_t<Field>> && !std::is_const_v<Field>) {
                   return detail::to_ruby(self.engine(), std::shared_ptr<Field>(detail::owner_of(self), &value));
                 } else {
                   return detail::to_ruby(self.engine(), value);
                 }
               }));
  }

  template <typename Field, typename Owner>
  BoundClass& attribute(std::string_view name, Field Owner::* field) {
    return reader(name, field).method(std::string(name) + "=", [field](T& self, Field value) {
      self.*field = std::move(value);
    });
  }

  template <typename Function>
  BoundClass& class_method(std::string_view name, Function function) {
    class_.engine().define(class_, name, std::move(function));
    return *this;
  }

  const Handle& handle() const { return class_; }

 private:
  BoundClass& add(std::string_view name, std::shared_ptr<detail::HostFunction> function) {
    detail::define_method(class_, detail::Placement::Instances, name, std::move(function));
    return *this;
  }

  template <typename Function, typename Made, typename... Parameters>
  BoundClass& add_factory(std::string_view name, Function factory, std::function<Made(Parameters...)>* /*signature*/) {
    auto body = [factory = std::move(factory)]<typename... Given>(const detail::HostCall& call,
                                                                  Given&&... arguments) mutable {
      std::shared_ptr<T> object;
      if constexpr (std::is_same_v<Made, T>) {
        object = std::make_shared<T>(factory(std::forward<Given>(arguments)...));
      } else {
        object = factory(std::forward<Given>(arguments)...);
      }
      detail::initialize(call.receiver(), detail::Instance::of(std::move(object)));
      return Handle();
    };
    return add(name, detail::make_function<Parameters...>(std::move(body)));
  }

  // A reference that it returns is copied, unless it is to the receiver.
  template <typename Function, typename Returned, typename Self, typename... Parameters>
  BoundClass& add_method(std::string_view name, Function function,
                         std::function<Returned(Self&, Parameters...)>* /*signature*/) {
    auto body = [function = std::move(function)]<typename... Given>(const detail::HostCall& call,
                                                                    Given&&... arguments) mutable {
      Handle receiver = call.receiver();
      Self& self = *static_cast<T*>(detail::unwrap(receiver, typeid(T), !std::is_const_v<Self>));
      auto work = [&]() -> Returned { return std::invoke(function, self, std::forward<Given>(arguments)...); };
      using Plain = std::remove_cvref_t<Returned>;
      if constexpr (std::is_lvalue_reference_v<Returned> && std::is_base_of_v<Plain, std::remove_const_t<Self>>) {
        const Plain& returned = work();
        if (&returned == &self) return receiver;
        if constexpr (std::is_copy_constructible_v<Plain>) return detail::to_ruby(receiver.engine(), returned);
        throw Error("TypeError", "a method returned a reference to an object that cannot be copied");
      } else {
        return detail::convert_returned(receiver.engine(), work);
      }
    };
    return add(name, detail::make_function<Parameters...>(std::move(body)));
  }

  Handle class_;
};

template <typename T, typename Base>
BoundClass<T> Engine::define_class(std::string_view path) {
  detail::BaseClass base;
  if constexpr (!std::is_void_v<Base>)
    base = {&typeid(Base), [](void* object) -> void* { return static_cast<Base*>(static_cast<T*>(object)); }};
  return BoundClass<T>(detail::define_class(*this, path, typeid(T), base));
}

}  // namespace carmine
