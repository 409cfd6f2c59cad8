# frozen_string_literal: true

require_relative "../support/host_project"

HostProject.open do |project|
  first_program, first_output = HostProject::EXAMPLES.first
  project.write("first.cpp", first_program)

  it "links the shared and the static library with GCC, and either can load a module" do
    project.write("yaml.cpp", <<~CPP)
      #include <carmine/carmine.h>
      int main() { return *carmine::Engine({.installation = INSTALLATION}).eval<int>("require 'yaml'; YAML.load('[') rescue 0"); }
    CPP
    project.describe(["find_package(carmine 0.1 REQUIRED)", "add_executable(first first.cpp)", "add_executable(yaml yaml.cpp)",
                      "target_link_libraries(first carmine::carmine)", "target_link_libraries(yaml carmine::static)",
                      'target_compile_definitions(yaml PRIVATE INSTALLATION="${carmine_INSTALLATION}")'])
    build = project.build(compiler: "g++")
    project.run("#{build}/first").should == first_output
    project.run("#{build}/yaml").should == ""
  end

  it "is found by pkg-config" do
    flags = project.run({ "PKG_CONFIG_PATH" => "#{project.prefix}/lib/pkgconfig" }, "pkg-config", "--cflags", "--libs", "carmine")
    project.run(HostProject::COMPILER, "-std=c++20", "first.cpp", "-o", "first", *flags.split)
    project.run("./first").should == first_output
  end

  # Building it would compile Carmine again.
  it "offers the same targets to add_subdirectory, and leaves the build type alone" do
    project.describe(["add_subdirectory(#{HostProject::ROOT} carmine EXCLUDE_FROM_ALL)", "add_executable(first first.cpp)",
                      "target_link_libraries(first carmine::carmine carmine::static carmine::frontend)"])
    File.read("#{project.configure}/CMakeCache.txt").should.match?(/^CMAKE_BUILD_TYPE:STRING=$/)
  end

  it "runs the pricing example, whose unruly plug-in harms no other" do
    example = "#{HostProject::ROOT}/examples/pricing"
    output = project.run("#{project.build(source: example, compiler: 'g++')}/pricing", *Dir["#{example}/*.rb"])
    output.scan(/to pay: (\d+)/).flatten.should == %w[4538 1600]
    output.scan(/failed: (.*)/).flatten.uniq.should ==
      ["a confined engine has no access to the system", "the deadline has passed", "the heap cap was reached"]
  end
end
