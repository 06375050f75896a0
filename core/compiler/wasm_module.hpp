// Puts function bodies together as a module of the form that CodeInstaller takes.
#pragma once

#include <string>
#include <type_traits>
#include <unordered_map>

#include "core/compiler/wasm_code.hpp"

namespace clause::wasm {

/// The wasm32 type of a C++ parameter or result: a pointer, a reference, a number, or a class around one
/// word.
template <class T>
constexpr Type type_of() {
    if constexpr (std::is_reference_v<T> || std::is_pointer_v<T>) {
        return Type::i32;
    } else {
        return std::is_same_v<T, double> ? Type::f64 : sizeof(T) == 8 ? Type::i64 : Type::i32;
    }
}

class Module {
  public:
    /// The index of the signature of a C++ function.
    template <class Returned, class... Parameters>
    std::uint32_t signature(Returned (* /*function*/)(Parameters...)) {
        std::string encoded{'\x60', char(sizeof...(Parameters)), char(type_of<Parameters>())...};
        if constexpr (std::is_void_v<Returned>)
            return intern_signature(encoded + '\0');
        else
            return intern_signature(encoded + '\1' + char(type_of<Returned>()));
    }

    /// In wasm a function pointer is a slot of the table, from which the function is imported.
    template <class Returned, class... Parameters>
    Callee import(Returned (*function)(Parameters...)) {
        const auto [entry, is_new] = imports_.try_emplace(std::uintptr_t(function), imports_.size());
        if (is_new) add_import(entry->first, signature(function));
        return {true, entry->second};
    }

    /// Functions are numbered, and exported, in the order in which they are added.
    void add_function(std::string name, std::uint32_t signature, Code code);
    std::uint32_t function_count() const { return functions_.size(); }
    Bytes finish();

  private:
    struct Definition {
        std::string name;
        std::uint32_t signature;
        Code code;
    };

    std::uint32_t intern_signature(const std::string &encoded);
    void add_import(std::uintptr_t slot, std::uint32_t signature);

    std::vector<std::string> signatures_;
    std::unordered_map<std::uintptr_t, std::uint32_t> imports_;
    Bytes import_entries_;
    std::vector<Definition> functions_;
};

}  // namespace clause::wasm
