// Numbers, strings, symbols, regexps, arrays and hashes.
#include "frontend/lexer/indentation.h"
#include "stdlib/ripper/replay.h"

namespace carmine {

// The code inside a text, in order. The tree has joined the rest, so that comes from the tokens.
class Replay::Embeddings {
 public:
  explicit Embeddings(Node& text)
      : parts_(text.is<InterpolationNode>() ? text.as<InterpolationNode>().parts : NodeList{}) {}

  Node* next() {
    while (parts_.front()->is<StringNode>()) parts_ = parts_.subspan(1);
    return std::exchange(parts_, parts_.subspan(1)).front();
  }

  HeredocIndentation indentation;

 private:
  NodeList parts_;
};

Value Replay::number() { return accept(Kind::NegativeSign) ? send("on_unary"_sym, "-@"_sym, take()) : take(); }

Value Replay::contents(Embeddings& embeddings, Symbol start_handler, Symbol add_handler) {
  Value list = send(start_handler);
  while (at(Kind::StringContent) || at(Kind::InterpolationBegin) || at(Kind::InterpolatedVariable)) {
    if (peek().has(Token::LineStart)) embeddings.indentation.add_line(tree_.source.text(peek().range));
    list = send(add_handler, list, at(Kind::StringContent) ? take() : value_of(embeddings.next()));
  }
  return list;
}

// With its opening and closing.
Value Replay::quoted(Embeddings& embeddings, Symbol start_handler, Symbol add_handler) {
  take();
  embeddings.indentation = {};
  const Value list = contents(embeddings, start_handler, add_handler);
  take();
  const size_t width = embeddings.indentation.width();
  return width > 0 ? send("on_heredoc_dedent"_sym, list, Value::fixnum(static_cast<int64_t>(width))) : list;
}

Value Replay::strings(Node& text) {
  Embeddings embeddings(text);
  auto literal = [&] {
    return send("on_string_literal"_sym, quoted(embeddings, "on_string_content"_sym, "on_string_add"_sym));
  };
  Value joined = at(Kind::Character) ? take() : literal();
  while (at(Kind::StringBegin)) joined = send("on_string_concat"_sym, joined, literal());
  return joined;
}

Value Replay::replay(EmbeddedNode& node) {
  if (accept(Kind::InterpolatedVariable)) return send("on_string_dvar"_sym, value_of(node.body));
  take();
  const Value code = statements(node.body);
  take();
  return send("on_string_embexpr"_sym, code);
}

Value Replay::replay(SymbolNode& node) {
  if (at(Kind::Label)) return take();
  if (at(Kind::Symbol)) return send("on_symbol_literal"_sym, send("on_symbol"_sym, take()));
  if (!at(Kind::SymbolBegin) && !at(Kind::StringBegin)) return send("on_symbol_literal"_sym, take());
  return send("on_dyna_symbol"_sym, key_text(node));
}

Value Replay::key_text(SymbolNode& key) {
  pass(key.range.begin);
  Embeddings embeddings(*key.text);
  return at(Kind::Label) ? take() : quoted(embeddings, "on_string_content"_sym, "on_string_add"_sym);
}

Value Replay::replay(CommandNode& node) {
  Embeddings embeddings(*node.text);
  return send("on_xstring_literal"_sym, quoted(embeddings, "on_xstring_new"_sym, "on_xstring_add"_sym));
}

Value Replay::replay(RegexpNode& node) {
  Embeddings embeddings(*node.text);
  take();
  const Value list = contents(embeddings, "on_regexp_new"_sym, "on_regexp_add"_sym);
  return send("on_regexp_literal"_sym, list, take());
}

Value Replay::words(ArrayNode& node) {
  const bool are_symbols = at(Kind::SymbolsBegin);
  const bool interpolates = peek().value[1] == 'W' || peek().value[1] == 'I';
  const auto [start_handler, add_handler] =
      are_symbols ? (interpolates ? std::pair("on_symbols_new"_sym, "on_symbols_add"_sym)
                                  : std::pair("on_qsymbols_new"_sym, "on_qsymbols_add"_sym))
                  : (interpolates ? std::pair("on_words_new"_sym, "on_words_add"_sym)
                                  : std::pair("on_qwords_new"_sym, "on_qwords_add"_sym));
  take();
  Value list = send(start_handler);
  for (Node* word : node.elements) {
    while (accept(Kind::WordSeparator)) continue;
    Embeddings embeddings(are_symbols ? *word->as<SymbolNode>().text : *word);
    list = send(add_handler, list, interpolates ? contents(embeddings, "on_word_new"_sym, "on_word_add"_sym) : take());
  }
  return list;
}

Value Replay::replay(ArrayNode& node) {
  if (!node.brackets) return value_list(node.elements);
  if (!at(Kind::ArrayBracket)) return conclude(node, "on_array"_sym, words(node));
  return conclude(node, "on_array"_sym, node.elements.empty() ? nil : list(node.elements));
}

Value Replay::replay(HashNode& node) {
  const Value pairs = array_of(node.elements, [&](Node* pair) { return value_of(pair); });
  if (!node.braces) return send("on_bare_assoc_hash"_sym, pairs);
  return conclude(node, "on_hash"_sym, pairs.is_nil() ? nil : send("on_assoclist_from_args"_sym, pairs));
}

Value Replay::replay(PairNode& node) {
  const Value key = value_of(node.key);
  return send("on_assoc_new"_sym, key, node.value->range == node.key->range ? nil : value_of(node.value));
}

Value Replay::replay(DoubleSplatNode& node) { return send("on_assoc_splat"_sym, prefixed_value(node, node.value)); }

}  // namespace carmine
