# frozen_string_literal: true

# Objects as lines of JSON.
module ObjectSpace
  Primitive.adopt def objspace_json(value)
    case value
    when Hash then "{#{value.map { |key, field| "\"#{key}\":#{Primitive.objspace_json(field)}" }.join(', ')}}"
    when Array then "[#{value.map { |element| Primitive.objspace_json(element) }.join(', ')}]"
    when String, Symbol then "\"#{value.to_s.scrub.gsub(/["\\]/) { |sign| "\\#{sign}" }.gsub(/[\0-\x1f\x7f]/) { |control| format('\\u%04x', control.ord) }}\""
    when Float then value.finite? ? format("%#g", value) : "null"
    when nil then "null"
    else value.to_s
    end
  end

  Primitive.adopt def objspace_reference(object) = format("0x%x", Primitive.objspace_address(object))

  # An object's own methods may be anything, so these are the core's.
  Primitive.adopt def objspace_details(object)
    ask = ->(owner, name) { owner.instance_method(name).bind_call(object) }
    case object
    when String
      text = String.new(object)
      { bytesize: text.bytesize, value: (text if text.ascii_only?), encoding: text.encoding.name }
    when Array then { length: ask.call(Array, :size) }
    when Hash then { size: ask.call(Hash, :size) }
    when Module then { name: ask.call(Module, :name), singleton: (true if ask.call(Module, :singleton_class?)) }
    when Float then { value: format("%#g", object) }
    else { ivars: ask.call(Kernel, :instance_variables).size }
    end
  end

  Primitive.adopt def objspace_description(object)
    return { type: "SYMBOL", value: object } if Primitive.is_a(object, Symbol)
    return object unless Primitive.objspace_address(object)

    klass = ObjectSpace.internal_class_of(object)
    references = ObjectSpace.reachable_objects_from(object).reject { |other| Primitive.identical(other, klass) }
    {
      address: Primitive.objspace_reference(object),
      type: Primitive.objspace_type(object).name.delete_prefix("T_"),
      shape_id: Primitive.objspace_shape_id(object),
      class: Primitive.objspace_reference(klass),
      frozen: (true if Kernel.instance_method(:frozen?).bind_call(object)),
      **Primitive.objspace_details(object),
      references: (references.map { |other| Primitive.objspace_reference(other) } unless references.empty?),
      file: ObjectSpace.allocation_sourcefile(object),
      line: ObjectSpace.allocation_sourceline(object),
      method: ObjectSpace.allocation_method_id(object),
      generation: ObjectSpace.allocation_generation(object),
      memsize: ObjectSpace.memsize_of(object)
    }.compact
  end

  Primitive.adopt def objspace_write(description, output) = output << Primitive.objspace_json(description) << (Primitive.is_a(description, Hash) ? "\n" : "")
  Primitive.adopt def objspace_finish(output) = Primitive.is_a(output, IO) ? output.flush : output

  # A shape comes after the one that it extends.
  Primitive.adopt def objspace_write_shapes(since, output)
    origins = {}
    Primitive.objspace_shapes.each_with_index do |(address, memsize, edges), id|
      parent_id, depth, edge_name = origins.fetch(id, [nil, 1])
      edges.each { |name, longer| origins[longer] = [id, depth + 1, name] }
      description = { address: format("0x%x", address), type: "SHAPE", id:, parent_id:, depth:, shape_type: parent_id ? "IVAR" : "ROOT",
                      edge_name:, edges: edges.size, memsize: }
      Primitive.objspace_write(description.compact, output) if id >= since
    end
    output
  end

  module_function

  def _dump(object, output)
    Primitive.objspace_finish(Primitive.objspace_write(Primitive.objspace_description(object), output))
  end

  def _dump_all(output, _with_empty_slots, since, shapes_since)
    objects = Primitive.objspace_objects
    if since
      objects.select! { |object| (ObjectSpace.allocation_generation(object) || -1) >= since }
    else
      ObjectSpace.reachable_objects_from_root.each do |root, referred|
        Primitive.objspace_write({ type: "ROOT", root:, references: referred.map { |object| Primitive.objspace_reference(object) } }, output)
      end
    end
    Primitive.objspace_write_shapes(Primitive.to_long(shapes_since), output) if shapes_since
    objects.each { |object| Primitive.objspace_write(Primitive.objspace_description(object), output) }
    Primitive.objspace_finish(output)
  end

  def _dump_shapes(output, since) = Primitive.objspace_finish(Primitive.objspace_write_shapes(Primitive.to_long(since), output))
end
