// Joins values into BER. It writes from the last byte to the first, so that each length is known when it is
// due.
#include <algorithm>

#include "builtins/asn1/ber.hpp"
#include "core/memory/scratch_array.hpp"
#include "core/support/work_stack.hpp"

namespace clause::asn1 {
namespace {

class Encoder final : public TrapState {
  public:
    explicit Encoder(Term value) { tasks_.push({value, kUnopened}); }

    /// A binary, or {error, -1}.
    std::optional<Result> run(Heap &heap);

    void trace_roots(Collector &collector) override {
        for (std::size_t index = 0; index < tasks_.size(); ++index) collector.trace(tasks_[index].term);
    }

  private:
    static constexpr std::size_t kUnopened = SIZE_MAX;
    static constexpr std::size_t kLongestHeader = 16;

    /// A value to write, or else the tag of one whose contents began when `start` bytes were written.
    struct Task {
        Term term;
        std::size_t start;
    };

    std::uint8_t *front() const { return buffer_.data() + (buffer_.items().size() - size_); }
    void put(std::uint8_t byte) {
        ++size_;
        *front() = byte;
    }
    bool make_room(std::uint64_t count);
    void put_header(std::uint32_t tag, std::uint8_t form, std::size_t length);
    /// Gives whether `value` is well formed.
    Result open(Heap &heap, Term value, WorkBudget &budget);

    DeepStack<Task> tasks_;
    ScratchArray<std::uint8_t> buffer_;
    std::size_t size_ = 0;
};

bool Encoder::make_room(std::uint64_t count) {
    constexpr std::uint64_t kLeastCapacity = 256;
    if (count <= buffer_.items().size() - size_) return true;
    ScratchArray<std::uint8_t> larger(std::max(kLeastCapacity, std::uint64_t{size_} * 2 + count));
    if (!larger) return false;
    std::ranges::copy(buffer_.items().last(size_), larger.items().last(size_).begin());
    buffer_ = std::move(larger);
    return true;
}

void Encoder::put_header(std::uint32_t tag, std::uint8_t form, std::size_t length) {
    if (length >= kMore) {
        const std::size_t end = size_;
        for (; length != 0; length >>= 8) put(length);
        length = kMore | (size_ - end);
    }
    put(length);
    unsigned number = std::uint16_t(tag);
    if (number >= kLongNumber) {
        for (unsigned more = 0; number != 0; number >>= 7, more = kMore) put(number % kMore | more);
        number = kLongNumber;
    }
    put(tag >> kClassShift << kWireClassShift | form | number);
}

Result Encoder::open(Heap &heap, Term value, WorkBudget &budget) {
    if (!value.is_tuple() || Tuple(value).arity() < 2) return "false"_atom;
    const Term tag = Tuple(value)[0];
    Term contents = Tuple(value)[1];
    if (!tag.is_small() || Word(tag.small_value()) > UINT32_MAX) return "false"_atom;
    if (const std::optional<Bytes> bytes = bytes_of(heap, contents)) {
        if (!make_room(Word{bytes->size()} + kLongestHeader)) return out_of_memory();
        budget.spend(std::int64_t(bytes->size() / sizeof(Word)));
        size_ += bytes->size();
        std::ranges::copy(*bytes, front());
        put_header(tag.small_value(), 0, bytes->size());
        return "true"_atom;
    }
    tasks_.push({tag, size_});
    for (; contents.is_cons(); contents = contents.tail()) tasks_.push({contents.head(), kUnopened});
    return tasks_.has_given_up() ? out_of_memory() : Term::boolean(contents.is_nil());
}

std::optional<Result> Encoder::run(Heap &heap) {
    constexpr std::int64_t kUnitsPerTask = 4;
    for (WorkBudget budget; !tasks_.empty();) {
        if (!budget.spend(kUnitsPerTask)) return std::nullopt;
        const Task task = tasks_.pop();
        if (task.start == kUnopened) {
            if (!TRY(open(heap, task.term, budget)).is_true())
                return heap.tuple("error"_atom, Term::small(-1));
        } else {
            if (!make_room(kLongestHeader)) return out_of_memory();
            put_header(task.term.small_value(), kConstructed, size_ - task.start);
        }
    }
    return make_binary(heap, buffer_.items().last(size_));
}

Result encode(Context &context, Term value) { return start_walk(context, std::make_unique<Encoder>(value)); }

}  // namespace

BuiltinTable ber_encoding_builtins() {
    static constexpr BuiltinEntry kEntries[] = {nif<encode>("asn1rt_nif", "encode_ber_tlv")};
    return kEntries;
}

}  // namespace clause::asn1
