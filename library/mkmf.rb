# frozen_string_literal: true

require "fileutils"
require "rbconfig"
require "shellwords"

# What an extconf.rb needs to decide that there is nothing to build on this engine. Whatever would compile C raises.
module MakeMakefile
  CONFIG = RbConfig::MAKEFILE_CONFIG

  $srcdir = File.dirname($0)
  $CFLAGS, $CXXFLAGS, $CPPFLAGS, $INCFLAGS, $LDFLAGS, $DLDFLAGS, $LOCAL_LIBS, $libs, $warnflags = Array.new(9) { +"" }
  $defs, $LIBPATH, $VPATH = Array.new(3) { [] }
  $configure_args = [*ENV.fetch("CONFIGURE_ARGS", "").shellsplit, *ARGV].to_h do |word|
    name, value = word.split("=", 2)
    [name.to_s.tr("_", "-"), value || true]
  end

  module_function

  # The lines of a Makefile that does nothing.
  def dummy_makefile(_source_folder) = ["all install clean:\n", "\t@:\n"]

  def message(text, *values) = printf(text, *values)

  def find_executable(name, path = nil)
    places = name.start_with?("/") ? [name] : (path || ENV.fetch("PATH", "")).split(":").map { |folder| File.join(folder, name) }
    places.find { |place| File.file?(place) && File.executable?(place) }
  end

  def arg_config(name, default = nil)
    $configure_args.fetch(name.tr("_", "-")) { block_given? ? yield(name, default) : default }
  end

  def with_config(name, default = nil)
    name = name.sub(/\A--with[-_]/, "")
    value = arg_config("--with-#{name}") do
      next false if arg_config("--without-#{name}")

      block_given? ? yield(name, default) : default
    end
    { "yes" => true, "no" => false }.fetch(value, value)
  end

  def enable_config(name, default = nil)
    return true if arg_config("--enable-#{name}")
    return false if arg_config("--disable-#{name}")

    block_given? ? yield(name, default) : default
  end

  %i[
    append_cflags append_cppflags append_ldflags append_library check_signedness check_sizeof checking_for convertible_int
    create_header create_makefile dir_config egrep_cpp find_header find_library find_type have_const have_framework have_func
    have_header have_library have_macro have_struct_member have_type have_var pkg_config try_cflags try_compile try_constant
    try_cpp try_cppflags try_func try_ldflags try_link try_run try_static_assert with_cflags with_cppflags with_ldflags
  ].each do |name|
    define_method(name) { |*| raise NotImplementedError, "Carmine cannot build C extensions (#{name})" }
    module_function name
  end
end

include MakeMakefile
