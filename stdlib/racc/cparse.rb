# frozen_string_literal: true

# Runs the LALR(1) tables that Racc generates. It is Ruby because nearly every step calls the parser's Ruby.
module Racc
  # CRuby keeps a parse's state in one of these, which no program can make or see.
  class CparseParams
    verbose = $VERBOSE # To undefine `initialize` warns.
    $VERBOSE = nil
    undef_method :initialize, :initialize_copy
    $VERBOSE = verbose
  end

  class Parser
    Racc_Runtime_Core_Version_C = "1.8.1"
    Racc_Runtime_Core_Id_C = "carmine"

    # Gives a lambda that takes the next token's number and value, runs until it needs another, and throws
    # :racc_end_parse at the end. Token 0 is the end of the input, and token 1 is `error`.
    Primitive.adopt def racc_machine(tables)
      actions, action_owners, default_actions, action_rows, gotos, goto_owners, default_gotos, goto_rows,
        first_nonterminal, rules, _, accept, rule_count, takes_result = tables
      states = [0]
      top = 0
      values = []
      # How many more tokens must be shifted before another error is reported. `yyerrok` clears it.
      Primitive.set_field(self, :@racc_error_status, 0)
      is_recovering = false

      # Gives 1 or 2 if the rule's action called `yyerror` or `yyaccept`.
      reduce = lambda do |rule|
        name = rules[3 * rule + 2]
        length = rules[3 * rule]
        top -= length
        unless length == 1 && name == :_reduce_none
          operands = values.pop(length)
          jump = catch(:racc_jump) do
            values << (takes_result ? __send__(name, operands, values, operands[0]) : __send__(name, operands, values))
            nil
          end
          return jump if jump
        end
        symbol = rules[3 * rule + 1] - first_nonterminal
        index = goto_rows[symbol]
        states[top + 1] = (index && (index += states[top]) >= 0 && goto_owners[index] == symbol && gotos[index]) || default_gotos[symbol]
        top += 1
        nil
      end

      # Goes back to a state that can go on with `error`, and does that.
      recover = lambda do |state, value|
        is_recovering = true
        Primitive.set_field(self, :@racc_error_status, 3)
        until (index = action_rows[state]) && (index += 1) >= 0 && action_owners[index] == state
          throw :racc_end_parse if top == 0
          values.pop
          state = states[top -= 1]
        end
        action = actions[index]
        return action == accept ? 2 : reduce.call(-action) unless action > 0 && action < accept

        states[top += 1] = action
        values << value
        nil
      end

      lambda do |token, value|
        while true
          state = states[top]
          index = action_rows[state]
          return if index && !token

          action = (index && (index += token) >= 0 && action_owners[index] == state && actions[index]) || default_actions[state]
          if action > 0 && action < accept
            states[top += 1] = action
            values << value
            token = nil unless token == 0
            next unless is_recovering

            status = Primitive.get_field(self, :@racc_error_status)
            Primitive.set_field(self, :@racc_error_status, status - 1) if (is_recovering = status > 0)
            next
          end

          jump = if action == accept then 2
                 elsif action > -rule_count then reduce.call(-action)
                 else
                   on_error(token, value, values) if Primitive.get_field(self, :@racc_error_status) == 0
                   1
                 end
          while jump == 1
            if Primitive.get_field(self, :@racc_error_status) == 3
              throw :racc_end_parse if token == 0
              token = nil
            end
            jump = recover.call(state, value)
          end
          throw :racc_end_parse, values[0] if jump
        end
      end
    end

    private

    def _racc_do_parse_c(tables, debugs)
      return _racc_do_parse_rb(tables, debugs) if Primitive.get_field(self, :@yydebug)

      machine = Primitive.racc_machine(tables)
      numbers = tables[10]
      catch(:racc_end_parse) do
        machine.call(nil, nil)
        while true
          token, value = next_token
          machine.call(token ? numbers[token] || 1 : 0, value)
        end
      end
    end

    def _racc_yyparse_c(lexer, name, tables, debugs)
      return _racc_yyparse_rb(lexer, name, tables, debugs) if Primitive.get_field(self, :@yydebug)

      machine = Primitive.racc_machine(tables)
      numbers = tables[10]
      catch(:racc_end_parse) do
        machine.call(nil, nil)
        lexer.__send__(name) { |token, value| machine.call(token ? numbers[token] || 1 : 0, value) }
        Primitive.raise(ArgumentError, "#{name}() is finished before EndOfToken")
      end
    end
  end
end
