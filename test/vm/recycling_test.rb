# frozen_string_literal: true

# Each of these allocates enough for dead blocks to come round again several times.
it "never hands out the storage of a living String or Array" do
  random = Random.new(1)
  kept = Array.new(200)
  30_000.times do |turn|
    place = random.rand(kept.size)
    if (entry = kept[place])
      text, list, mark = entry
      [text.count(mark.to_s), list.count(mark), text.size / 8].should == [text.size, list.size, list.size]
    end
    size = [60, 128, 200, 700, 3000][random.rand(5)]
    kept[place] = [(turn % 10).to_s * (8 * size), Array.new(size, turn % 10), turn % 10]
  end
end

it "shows nothing of what a block held before" do
  8000.times do
    Array.new(500, :stale)
    list = [1] * 100
    list[499] = 2
    list.compact.size.should == 101
  end
end
