// What a function has once it has been called: its ops, and what ties them to lines and to compiled code.
#pragma once

#include <vector>

#include "core/code/instruction.hpp"

namespace clause {

struct FunctionCode {
    struct Line {
        std::uint32_t offset;  ///< Of the first op that has this location.
        std::uint32_t location;
    };

    /// Ops are whole numbers of these units, and offsets count them.
    std::vector<std::uint32_t> units;
    std::vector<Line> lines;
    Attachments attachments;
    std::uint32_t stack_words = 0;
    /// What the function had before a NIF replaced it. Processes may still be in there.
    FunctionCode *former = nullptr;

    // The rest is used only where there is compiled code.

    /// Whether it has the ops that count its use and lead to compiled code.
    bool has_enter_op = false;
    bool has_resume_ops = false;
    /// For each instruction of the decoded form, where its op is.
    std::vector<std::uint32_t> offsets;
    /// How often the interpreter has entered it, and has resumed it.
    Atomic<std::uint32_t> heat;
    Atomic<std::uint32_t> resume_heat;
    /// Takes a resume index in place of x3, and leaves machine.frame_base set.
    Atomic<CompiledCode> resume;
    /// For the body of a fun that captures values: takes the fun in their place.
    CompiledCode closure = nullptr;
    /// The memory of the units that it has code in.
    std::vector<std::shared_ptr<void>> machine_code;
    Atomic<bool> is_refused;
    /// How many units were made because it was hot.
    std::uint8_t units_caused = 0;

    const Op *op_at(std::uint32_t offset) const { return reinterpret_cast<const Op *>(&units[offset]); }
};

/// Decodes `function` and sets its entry, unless that has been done.
void prepare(Function &function);

/// Makes `builtin` the body of a NIF stub. Only while the other schedulers are paused.
void replace_with_builtin(Function &stub, const BuiltinEntry &builtin);

/// Translates `decoded` to ops, and gives the offset of its entry.
std::uint32_t emit_ops(DecodedFunction &decoded, FunctionCode &code);

/// The function that `address` is in; null for the interpreter's own ops, and for code that has been purged.
const Function *function_containing(const void *address);

struct DecodedComparison {
    DecodedFunction function;
    std::size_t index;  ///< Of the instruction.
};
/// Decodes anew the function that has the comparison `op`.
DecodedComparison decode_comparison(const Op *op);

/// An index into the module's locations.
std::uint32_t location_at(const Function &function, const void *address);

}  // namespace clause
