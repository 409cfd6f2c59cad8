# frozen_string_literal: true

discount "Three for two" do |order|
  order.items.sum { |item| item.count / 3 * item.cents }
end

discount "Members' 5%" do |order|
  order.total / 20 if order.customer == "member"
end
