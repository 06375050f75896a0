// An image is what `clause build` appends to a WASI runtime: a library archive, and code that was compiled
// ahead of time. A native program can write one, so all fields are 32 bits wide, addresses too.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace clause {

template <class Item>
struct ImageArray {
    std::uint32_t address;
    std::uint32_t count;

    /// Only in the runtime that the image is attached to.
    std::span<Item> items() const {
        return {reinterpret_cast<Item *>(std::uintptr_t{address}), count};  // NOLINT(*-no-int-to-ptr)
    }
};

class Symbol;

struct ImageFunction {
    std::uint32_t index;  ///< Among the functions of its module.
    std::uint32_t fingerprint;
    // Slots of the function table; 0 for a variant that it lacks.
    std::uint32_t entry;
    std::uint32_t resume;
    std::uint32_t closure;
    /// The code reads the values of its symbols from `values`, which the first call fills. The first is
    /// the function itself, and so is zero until then.
    ImageArray<const Symbol> symbols;
    ImageArray<std::uint64_t> values;
};

struct ImageModule {
    std::array<std::uint8_t, 16> md5;
    ImageArray<const ImageFunction> functions;  ///< By ascending index.
    /// The loaded Module that the code serves. Another with the same MD5 is interpreted meanwhile.
    std::uint32_t owner;
};

struct Image {
    ImageArray<const std::uint8_t> archive;
    /// The atoms that the code names, which get the indexes after the fixed ones: their texts, and the sizes
    /// of those.
    ImageArray<const char> atom_texts;
    ImageArray<const std::uint16_t> atom_sizes;
    ImageArray<ImageModule> modules;  ///< By ascending MD5.
    /// Compiled code tells enter_unlinked here whom it stands for: a module's place above, and an index.
    std::uint32_t wanted_module;
    std::uint32_t wanted_function;

    void for_each_atom(auto visit) const {
        const char *text = atom_texts.items().data();
        for (const std::uint16_t size : atom_sizes.items()) {
            visit(std::string_view(text, size));
            text += size;
        }
    }
};

/// Empty, unless a data segment that was appended to the runtime fills it in.
extern Image attached_image;  // NOLINT(*-dynamic-static-initializers)

}  // namespace clause
