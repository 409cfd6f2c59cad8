# frozen_string_literal: true

module RbConfig
  TOPDIR = Primitive.installation_prefix || "/usr/local"
  DESTDIR = ""

  major, minor, teeny = RUBY_VERSION.split(".")
  cpu, system = RUBY_PLATFORM.split("-")
  MAKEFILE_CONFIG = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "RUBY_API_VERSION" => "$(MAJOR).$(MINOR)", "ruby_version" => "$(MAJOR).$(MINOR).0",
    "RUBY_BASE_NAME" => "ruby", "RUBY_INSTALL_NAME" => "ruby", "ruby_install_name" => "ruby", "RUBY_SO_NAME" => RUBY_ENGINE,
    "prefix" => TOPDIR, "exec_prefix" => "$(prefix)", "bindir" => "$(libdir)/carmine/bin", "libdir" => "$(prefix)/lib", "libdirname" => "libdir",
    "datadir" => "$(prefix)/share", "mandir" => "$(datadir)/man", "ridir" => "$(datadir)/ri", "sysconfdir" => "/etc",
    "includedir" => "$(prefix)/include", "rubylibprefix" => "$(libdir)/ruby", "rubylibdir" => "$(rubylibprefix)/$(ruby_version)",
    "rubyarchdir" => "$(rubylibdir)/$(arch)", "archdir" => "$(rubyarchdir)", "topdir" => "$(rubyarchdir)",
    "sitedir" => "$(rubylibprefix)/site_ruby", "sitelibdir" => "$(sitedir)/$(ruby_version)", "sitearchdir" => "$(sitelibdir)/$(arch)",
    "vendordir" => "$(rubylibprefix)/vendor_ruby", "vendorlibdir" => "$(vendordir)/$(ruby_version)", "vendorarchdir" => "$(vendorlibdir)/$(arch)",
    "arch" => RUBY_PLATFORM, "sitearch" => "$(arch)", "host_cpu" => cpu, "host_vendor" => "pc", "host_os" => "#{system}-gnu",
    "host" => "$(host_cpu)-$(host_vendor)-$(host_os)", "build" => "$(host)", "target_cpu" => cpu, "target_os" => system,
    "EXEEXT" => "", "DLEXT" => "so", "SOEXT" => "so", "LIBEXT" => "a", "OBJEXT" => "o", "PATH_SEPARATOR" => ":",
    "ENABLE_SHARED" => "no", "CROSS_COMPILING" => "no", "EXECUTABLE_EXTS" => "", "configure_args" => "",
    "target_vendor" => "$(host_vendor)", "target" => "$(host)", "build_cpu" => cpu, "build_vendor" => "$(host_vendor)",
    "build_os" => "$(host_os)", "host_alias" => "", "build_alias" => "", "target_alias" => "", "platform" => RUBY_PLATFORM,
    "DESTDIR" => DESTDIR, "sbindir" => "$(prefix)/sbin", "libexecdir" => "$(prefix)/libexec", "datarootdir" => "$(datadir)",
    "localstatedir" => "/var", "localedir" => "$(datadir)/locale", "docdir" => "$(datadir)/doc/#{RUBY_ENGINE}",
    "rubyhdrdir" => "$(includedir)/#{RUBY_ENGINE}", "rubyarchhdrdir" => "$(rubyhdrdir)/$(arch)", "RI_BASE_NAME" => "ri",
    "RUBYW_INSTALL_NAME" => "", "rubyw_install_name" => "", "RUBY_VERSION_NAME" => "$(RUBY_BASE_NAME)-$(ruby_version)",
    # The executable uses no shared Ruby library, and libcarmine.so has no C API, so this names a file that is not there.
    "LIBRUBY" => "$(LIBRUBY_A)", "LIBRUBY_A" => "lib$(RUBY_SO_NAME).a", "LIBRUBY_SO" => "lib$(RUBY_SO_NAME).so.$(ruby_version)",
    "LIBRUBY_RELATIVE" => "yes", "LIBPATHENV" => "LD_LIBRARY_PATH", "PRELOADENV" => "LD_PRELOAD", "THREAD_MODEL" => "pthread", "SHELL" => "/bin/sh",
    "CC" => "cc", "CXX" => "c++", "AR" => "ar", "NM" => "nm", "RANLIB" => "ranlib", "STRIP" => "strip -S -x", "NULLCMD" => ":",
    "CFLAGS" => "", "CXXFLAGS" => "", "CPPFLAGS" => "", "LDFLAGS" => "", "LIBS" => "",
    "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0"
  }.transform_values(&:dup)

  # Replaces each `$(name)` in `text`, in place.
  def self.expand(text, config = CONFIG)
    text.replace(text.gsub(/\$[({](\w+)[)}]/) { |whole| config.key?($1) ? expand(config[$1].dup, config) : whole })
  end

  CONFIG = MAKEFILE_CONFIG.transform_values { |text| text.include?("$") ? expand(text.dup, MAKEFILE_CONFIG) : text.dup }

  # Sets `key`, expands anew whatever depends on it, and gives those keys. Nil if it had that value.
  def self.fire_update!(key, value, unexpanded = MAKEFILE_CONFIG, expanded = CONFIG)
    return if unexpanded[key] == value

    unexpanded[key] = value
    changed = [key]
    changed.each do |name|
      changed.concat(unexpanded.select { |_, text| text.include?("$(#{name})") || text.include?("${#{name}}") }.keys - changed)
    end
    changed.each { |name| expanded[name] = expand(unexpanded[name].dup, unexpanded) }
  end

  def self.ruby = "#{CONFIG['bindir']}/#{CONFIG['ruby_install_name']}"
end

CROSS_COMPILING = nil
