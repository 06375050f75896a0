// The parts of a wasm module that come from the functions that it defines.
#pragma once

#include "core/compiler/wasm_encoder.hpp"
#include "core/compiler/wasm_signature.hpp"

namespace clause::wasm {

enum Section : std::uint8_t {
    kCustom = 0,
    kTypes = 1,
    kImports = 2,
    kFunctions = 3,
    kTables = 4,
    kMemories = 5,
    kGlobals = 6,
    kExports = 7,
    kElements = 9,
    kBodies = 10,
    kData = 11,
    kDataCount = 12,
};
enum External : std::uint8_t { kFunction, kTable, kMemory, kGlobal };
inline constexpr std::uint8_t kFunctionReference = 0x70;
inline constexpr std::uint8_t kPreamble[] = {0, 'a', 's', 'm', 1, 0, 0, 0};
inline constexpr std::string_view kBranchHints = "metadata.code.branch_hint";

/// A vector of the format: so many encoded items.
struct Entries {
    std::uint32_t count = 0;
    Bytes bytes;

    /// Gives where the item is to be written.
    Bytes &add() {
        ++count;
        return bytes;
    }
    Bytes encoded() const;
};

void add_section(Bytes &module, std::uint8_t section, std::span<const std::uint8_t> contents);
void add_custom_section(Bytes &module, std::string_view name, std::span<const std::uint8_t> contents);

class Definitions {
  public:
    struct Definition {
        std::string name;
        std::uint32_t signature;
        Code code;
    };
    struct Sections {
        Entries types;
        Entries declarations;
        Entries hints;
        Entries bodies;
        Entries names;
    };

    /// The module has so many types already.
    explicit Definitions(std::uint32_t first_signature = 0) : first_signature_(first_signature) {}

    std::uint32_t index_of(const Signature &signature);
    /// Functions are numbered in the order in which they are added.
    void add(std::string name, const Signature &signature, Code code);
    std::uint32_t count() const { return functions_.size(); }
    std::span<const Definition> functions() const { return functions_; }
    const Signature &signature(std::uint32_t index) const { return signatures_[index - first_signature_]; }

    /// Adds to `sections`; the module has `first_index` other functions.
    void finish(std::uint32_t first_index, Sections &sections);

  private:
    std::uint32_t first_signature_;
    std::vector<Signature> signatures_;
    std::vector<Definition> functions_;
};

}  // namespace clause::wasm
