// Chooses the ops for a decoded function: the most specific one that exists for each instruction, or for
// a run of instructions that often come together. Private to the emit*.cpp files.
#pragma once

#include <cstring>

#include "core/interpreter/op_list.hpp"

namespace clause::ops {

/// Calls `use` with `operand` as an X, a Y or a Constant.
template <class Use>
bool with_place(const Operand &operand, Use use) {
    if (operand.kind == Operand::Kind::x) return use(X::from(operand));
    return operand.kind == Operand::Kind::y ? use(Y::from(operand)) : use(Constant::from(operand));
}

template <class Use, class... More>
bool with_places(Use use, const Operand &first, const More &...more) {
    return with_place(first, [&](auto place) {
        if constexpr (sizeof...(more) == 0) {
            return use(place);
        } else {
            return with_places([&](auto... rest) { return use(place, rest...); }, more...);
        }
    });
}

/// Calls `use` with `value`, which is below kCount, as a compile-time constant.
template <class Enumeration, std::size_t kCount, class Use>
void with_constant(std::size_t value, Use use) {
    if (value != kCount - 1) {
        if constexpr (kCount > 1) with_constant<Enumeration, kCount - 1>(value, use);
    } else {
        use.template operator()<Enumeration(kCount - 1)>();
    }
}

class Emitter {
  public:
    Emitter(const DecodedFunction &decoded, FunctionCode &code) : decoded_(decoded), code_(code) {}

    std::uint32_t run() {
        offsets_.resize(decoded_.instructions.size());
        for (; index_ < offsets_.size(); ++index_) {
            const Instruction &instruction = current();
            offsets_[index_] = code_.units.size();
            if (code_.lines.empty() || code_.lines.back().location != instruction.location) {
                code_.lines.push_back({offsets_[index_], instruction.location});
            }
            emit_instruction(instruction, decoded_.sources(instruction));
        }
        for (const std::uint32_t unit : jumps_) {
            code_.units[unit] = (offset_of(code_.units[unit]) - unit) * sizeof(std::uint32_t);
        }
        const std::uint32_t entry = offset_of(decoded_.entry);
        code_.units.shrink_to_fit();
        code_.offsets = std::move(offsets_);
        return entry;
    }

  private:
    using Sources = std::span<const Operand>;

    const Instruction &current() const { return decoded_.instructions[index_]; }
    const Instruction &ahead(std::size_t distance) const {
        return decoded_.instructions[std::min(index_ + distance, offsets_.size() - 1)];
    }
    const Operand &source_of(const Instruction &instruction) const {
        return decoded_.sources(instruction)[0];
    }
    std::uint32_t offset_of(Label label) const { return offsets_[decoded_.labels[label].position]; }
    static Jump to(Label label) { return {std::int32_t(label)}; }

    template <class T>
    void append(const T &item) {
        const std::size_t start = code_.units.size();
        code_.units.resize(start + (sizeof(T) + 3) / 4);
        std::memcpy(&code_.units[start], static_cast<const void *>(&item), sizeof(T));
        if constexpr (requires { item.jump; }) {
            const std::size_t within =
                reinterpret_cast<const char *>(&item.jump) - reinterpret_cast<const char *>(&item);
            if (item.jump.distance != 0) jumps_.push_back(start + within / 4);
        }
    }

    /// False if there is no such op.
    template <class T, class... Fields>
    bool emit_variant(std::uint8_t variant, Fields... fields) {
        if constexpr (kExists<T>) append(T{header_of<T>(variant), fields...});
        return kExists<T>;
    }
    template <class T, class... Fields>
    bool emit(Fields... fields) {
        return emit_variant<T>(0, fields...);
    }
    /// Emits the op of the template that fits the operands' places.
    template <template <class...> class T, class... Fields>
    bool emit_placed(std::uint8_t variant, const Operand &operand, Fields... fields) {
        return with_place(
            operand, [&]<class From>(From from) { return emit_variant<T<From>>(variant, from, fields...); });
    }

    void emit_instruction(const Instruction &instruction, Sources sources);
    void emit_label(Label label);
    void emit_move(const Operand &source, const Operand &destination);
    void emit_call(const Instruction &instruction, std::uint16_t frame);
    void emit_helper(const Instruction &instruction, Sources sources);
    void emit_type_test(const Instruction &instruction, const Operand &source);
    void emit_comparison(const Instruction &instruction, const Operand &left, const Operand &right);
    bool emit_load_pair(std::size_t distance, Label not_cons);
    void emit_put(const Instruction &instruction, std::uint8_t reserved);
    void emit_numeric(const Instruction &instruction, Sources sources);

    const DecodedFunction &decoded_;
    FunctionCode &code_;
    std::vector<std::uint32_t> offsets_;
    std::vector<std::uint32_t> jumps_;
    std::size_t index_ = 0;
};

}  // namespace clause::ops
