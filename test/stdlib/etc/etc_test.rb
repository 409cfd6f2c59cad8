# frozen_string_literal: true

require "etc"

it "finds a user and a group by number and by name" do
  Etc.getpwnam(Etc.getpwuid(0).name).uid.should == 0
  Etc.getgrnam(Etc.getgrgid(0).name).gid.should == 0
  -> { Etc.getpwnam("no such user") }.should_raise ArgumentError, "can't find user for no such user"
end

it "goes through the users, one iteration at a time" do
  -> { Etc.passwd { Etc.passwd { nil } } }.should_raise RuntimeError, "parallel passwd iteration"
  Etc::Passwd.map(&:uid).should.include?(0)
end

it "agrees with the system's own tools" do
  Etc.sysconf(Etc::SC_PAGESIZE).should == Integer(`getconf PAGESIZE`)
  Etc.uname[:machine].should == `uname -m`.chomp
end
