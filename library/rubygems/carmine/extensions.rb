# frozen_string_literal: true

module Gem
  module Carmine
    # Extends a Gem::Installer. A C extension that Carmine has in itself is not built, and any other is refused.
    module Extensions
      # The bundled gems whose extension is Carmine's own. Those of the default gems are too.
      BUNDLED = { "bigdecimal" => "4.0.1", "fiddle" => "1.1.8", "racc" => "1.8.1", "syslog" => "0.3.0" }.freeze

      # Tells RubyGems that there is nothing left to build.
      def self.mark_as_built(spec)
        FileUtils.mkdir_p(spec.extension_dir)
        FileUtils.touch(spec.gem_build_complete_path)
      end

      # Many an extconf.rb builds nothing on an engine that it does not know, so each gets its turn.
      def build_extensions
        return super if spec.extensions.empty?
        return Extensions.mark_as_built(spec) if spec.version.to_s == built_in_version

        super
      rescue Gem::Ext::BuildError => e
        raise e.class, "#{refusal}\n\n#{e.message}", e.backtrace, cause: nil
      end

      # A gem for this platform comes with its extension compiled, and a Rakefile can compile one without mkmf.
      def run_post_build_hooks
        return super unless spec.platform != Gem::Platform::RUBY || spec.extensions.any?
        return super unless [gem_dir, spec.extension_dir].any? { |folder| holds_c_extension?(folder) }

        FileUtils.rm_rf([gem_dir, spec.extension_dir])
        raise Gem::InstallError, refusal
      end

      private

      def built_in_version
        BUNDLED.fetch(spec.name) { Gem::Specification.default_stubs("#{spec.name}-[0-9]*.gemspec").first&.version&.to_s }
      end

      # Other shared objects are for Fiddle or for another program.
      def holds_c_extension?(folder)
        Dir.glob("**/*.so", base: folder).any? do |name|
          path = File.join(folder, name)
          File.file?(path) && File.binread(path).include?("Init_#{File.basename(name, '.so')}\0".b)
        end
      end

      def refusal
        cause = "#{spec.full_name} needs a C extension, and Carmine cannot build or load C extensions."
        version = built_in_version or return cause
        %(#{cause}\nCarmine has #{spec.name} #{version} built in. To use that in a Gemfile: gem "#{spec.name}", "#{version}")
      end
    end
  end
end
