# frozen_string_literal: true

# Other people's Ruby, which stays outside the repository.
module Corpus
  CACHE = File.join(ENV.fetch("XDG_CACHE_HOME") { File.join(Dir.home, ".cache") }, "carmine")
  CRUBY = ENV.fetch("CRUBY", File.join(CACHE, "cruby/bin/ruby"))
  FOLDERS = %w[cruby/lib/ruby suites/spec suites/ruby-bench gems].map { |folder| File.join(CACHE, folder) }.freeze

  # Each path is a file, or a folder whose `.rb` files are wanted. With none, it is the whole corpus.
  def self.files(paths)
    files = (paths.empty? ? FOLDERS : paths).flat_map do |path|
      abort "There is no #{path}." unless File.exist?(path)
      File.directory?(path) ? Dir.glob("**/*.rb", File::FNM_DOTMATCH, base: path).map { |name| File.join(path, name) } : path
    end
    files.select { |file| File.file?(file) }
  end

  def self.read(file) = File.binread(file).force_encoding(Encoding::UTF_8)
end
