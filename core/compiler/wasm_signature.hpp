// The wasm32 types of C++ functions.
#pragma once

#include <string>
#include <type_traits>

#include "core/compiler/wasm_code.hpp"

namespace clause::wasm {

/// As the type section has it.
using Signature = std::string;

/// Of a pointer, a reference, a number of a fixed width, or a class around one word.
template <class T>
constexpr Type type_of() {
    if constexpr (std::is_reference_v<T> || std::is_pointer_v<T>) {
        return Type::i32;
    } else {
        return std::is_same_v<T, double> ? Type::f64 : sizeof(T) == 8 ? Type::i64 : Type::i32;
    }
}

template <class Returned, class... Parameters>
Signature signature_of(Returned (* /*function*/)(Parameters...)) {
    const Signature start{'\x60', char(sizeof...(Parameters)), char(type_of<Parameters>())...};
    if constexpr (std::is_void_v<Returned>) {
        return start + '\0';
    } else {
        return start + '\1' + char(type_of<Returned>());
    }
}

}  // namespace clause::wasm
