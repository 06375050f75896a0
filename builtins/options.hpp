// Reading lists of options. Each reader is false or none if it is given anything else.
#pragma once

#include "core/interpreter/context.hpp"

namespace clause {

/// Whether `options` is a proper list of which `accept` takes every element.
template <class Accept>
bool read_options(Term options, Accept accept) {
    for (; options.is_cons(); options = options.tail()) {
        if (!accept(options.head())) return false;
    }
    return options.is_nil();
}

/// The Value of {`name`, Value}; none for any other term.
inline Term value_of_option(Term option, Atom name) {
    return Tuple::has_arity(option, 2) && Tuple(option)[0] == name ? Tuple(option)[1] : Term::none();
}

/// Sets `flag` if `option` is the atom `name`.
inline bool read_flag(Term option, Atom name, bool &flag) {
    if (option == name) flag = true;
    return option == name;
}

inline bool read_boolean(Term value, bool &flag) {
    if (value.is_boolean()) flag = value.is_true();
    return value.is_boolean();
}

inline bool is_count(Term term) { return term.is_small() && term.small_value() >= 0; }

inline Result bad_option(Context &context) { return context.badarg_because("badopt"_atom); }

}  // namespace clause
