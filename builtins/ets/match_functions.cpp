#include "builtins/ets/match_functions.hpp"

#include <string_view>

#include "builtins/term/relations.hpp"
#include "core/builtin/registry.hpp"

namespace clause::ets {
namespace {

/// By arity.
constexpr std::string_view kFunctions[] = {
    " node self ",
    " + - abs bit_size bnot byte_size ceil float floor hd is_atom is_binary is_bitstring is_boolean is_float"
    " is_function is_integer is_list is_map is_number is_pid is_port is_reference is_tuple length map_size"
    " node not round size tl trunc tuple_size ",
    " * + - / /= < =/= =:= =< == > >= and band binary_part bor bsl bsr bxor div element is_function"
    " is_map_key map_get max min or rem xor ",
    " binary_part is_integer is_record ",
};

bool is_among(std::string_view words, Atom name) {
    const std::string_view text = name.text();
    if (text.empty() || text.contains(' ')) return false;
    for (std::size_t at = words.find(text); at != std::string_view::npos; at = words.find(text, at + 1)) {
        if (words[at - 1] == ' ' && words[at + text.size()] == ' ') return true;
    }
    return false;
}

Result length_in_one_portion(Context & /*context*/, const Term *arguments) {
    const std::int64_t cells = list_length(arguments[0]);
    return cells < 0 ? badarg() : Term::small(cells);
}

}  // namespace

BuiltinFunction find_match_function(Atom name, std::size_t arity) {
    if (arity >= std::size(kFunctions) || !is_among(kFunctions[arity], name)) return nullptr;
    if (name == "length"_atom) return length_in_one_portion;
    if (const BuiltinFunction relation = relation_in_one_portion(name)) return relation;
    const BuiltinEntry *entry = find_builtin("erlang"_atom, name, arity);
    return entry == nullptr ? nullptr : entry->function;
}

}  // namespace clause::ets
