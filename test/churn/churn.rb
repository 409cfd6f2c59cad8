# frozen_string_literal: true

# Prints the peak resident memory after N and after 10 N steps of each kind of churn, each in a process of its own.
#
#   carmine test/churn/churn.rb [PATTERN]
require_relative "kinds"

def peak_megabytes = File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1].to_i / 1024

$stdout.sync = true
puts "kind                         N   at N  at 10 N"
Churn::KINDS.merge(Churn::OUTSIDE_KINDS).select { |name, _| name.match?(ARGV[0] || "") }.each do |name, kind|
  child = fork do
    kind.count.times(&kind.step)
    early = peak_megabytes
    (kind.count...10 * kind.count).each(&kind.step)
    printf "%-22s %7d %3d MB   %3d MB\n", name, kind.count, early, peak_megabytes
  end
  abort "#{name} failed" unless Process.wait2(child).last.success?
end
