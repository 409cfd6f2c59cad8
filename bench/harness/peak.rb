# frozen_string_literal: true

def peak_kibibytes = Integer(File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1])
