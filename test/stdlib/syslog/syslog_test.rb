# frozen_string_literal: true

require "syslog"

# Nothing here reaches the system's log.

it "keeps its settings only while it is open" do
  Syslog.open("name", Syslog::LOG_PID, Syslog::LOG_LOCAL0) do |log|
    [log.ident, log.options, log.facility].should == ["name", Syslog::LOG_PID, Syslog::LOG_LOCAL0]
    -> { Syslog.open }.should_raise RuntimeError
  end
  [Syslog.opened?, Syslog.ident].should == [false, nil]
  -> { Syslog.info("closed") }.should_raise RuntimeError
end

it "formats a message even if the mask drops it" do
  Syslog.open("name", 0) do |log|
    log.mask = Syslog::LOG_UPTO(Syslog::LOG_ERR)
    log.mask.should == 15
    log.debug("%d", 1).should.equal?(Syslog)
    -> { log.debug("%d") }.should_raise ArgumentError
  end
end
