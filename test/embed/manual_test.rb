# frozen_string_literal: true

require_relative "../support/host_project"

HostProject.open do |project|
  it "prints what docs/embedding.md says, for each of its examples" do
    names = HostProject::EXAMPLES.each_index.map { |index| "example_#{index}" }
    includes = %w[carmine/carmine.h future iostream thread].map { |header| "#include <#{header}>\n" }.join
    names.zip(HostProject::EXAMPLES) { |name, (source, _)| project.write("#{name}.cpp", includes + source) }
    project.describe(["find_package(carmine REQUIRED)", "link_libraries(carmine::carmine)",
                      *names.map { |name| "add_executable(#{name} #{name}.cpp)" }])
    build = project.build
    names.size.should > 5
    names.map { |name| project.run("#{build}/#{name}") }.should == HostProject::EXAMPLES.map(&:last)
  end
end
