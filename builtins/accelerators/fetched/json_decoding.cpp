// json:decode/1, and /3 without callbacks. Documents repeat their keys and the shapes of their objects, so
// both are remembered: a repeated object costs no sorting, and shares its keys with the earlier ones.
#include "builtins/accelerators/accelerator.hpp"
#include "builtins/accelerators/fetched/json_text.hpp"
#include "core/map/map.hpp"
#include "core/number/number_text.hpp"
#include "core/support/text.hpp"
#include "core/support/work_stack.hpp"

namespace clause::accelerators {
namespace {

class JsonReader {
  public:
    JsonReader(Heap &heap, Bytes source, Term null)
        : heap_(heap),
          null_(null),
          source_(source.term),
          start_(source.text().data()),
          next_(start_),
          end_(start_ + source.size()) {}

    Result read() {
        for (;;) {
            if (!open_.empty() && open_.top().closer == '}') {
                if (!take_token('"')) return decline();
                items_.push(TRY(read_string(true)));
                if (!take_token(':')) return decline();
            }
            skip_space();
            if (take('[') || take('{')) {
                open_.push({items_.size(), next_[-1] == '[' ? ']' : '}'});
                skip_space();
                if (peek() != open_.top().closer) continue;
            } else {
                items_.push(TRY(read_scalar()));
            }
            while (!open_.empty() && take_token(open_.top().closer)) items_.push(TRY(close()));
            if (open_.empty()) break;
            if (!take(',')) return decline();
        }
        skip_space();
        return next_ == end_ ? items_.top() : decline();
    }

  private:
    static constexpr std::size_t kMostSmallDigits = 17;
    static constexpr std::size_t kLongestNumber = 1000;
    static constexpr std::size_t kRememberedKeys = 64;
    static constexpr std::size_t kRememberedShapes = 16;

    /// An array or an object whose items, from `first` on, are being read.
    struct Container {
        std::size_t first;
        char closer;
    };
    struct Shape {
        Term items;   ///< A tuple of those of the object that it was made from.
        Term places;  ///< A flat map from each key to the index of its value among the items.
    };

    char peek() const { return next_ != end_ ? *next_ : '\0'; }
    bool take(char wanted) {
        if (peek() != wanted) return false;
        ++next_;
        return true;
    }
    bool take(std::string_view word) {
        if (!std::string_view(next_, end_).starts_with(word)) return false;
        next_ += word.size();
        return true;
    }
    void skip_space() {
        while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r') ++next_;
    }
    bool take_token(char wanted) {
        skip_space();
        return take(wanted);
    }
    bool take_digits() {
        const char *const first = next_;
        while (is_digit(peek())) ++next_;
        return next_ != first;
    }

    Result read_scalar() {
        if (take('"')) return read_string(false);
        if (peek() <= '9') return read_number();
        if (take("true")) return Term::boolean(true);
        if (take("false")) return Term::boolean(false);
        return take("null") ? null_ : decline();
    }

    Result read_number() {
        const char *const first = next_;
        const bool is_negative = take('-');
        if (!take('0') && !take_digits()) return decline();
        const std::string_view whole(first, next_);
        const bool has_fraction = take('.');
        if (has_fraction && !take_digits()) return decline();
        const bool has_exponent = take('e') || take('E');
        if (has_exponent && !take('+')) take('-');
        if (has_exponent && !take_digits()) return decline();
        const std::string_view text(first, next_);
        if (text.size() > kLongestNumber) return decline();
        if (has_fraction) return make_float(text);
        // OTP drops the sign of -0e0.
        if (has_exponent)
            return make_float(
                std::string(whole == "-0" ? "0" : whole).append(".0").append(text.substr(whole.size())));
        if (text.size() > kMostSmallDigits) return integer_from_text(heap_, text);
        std::int64_t value = 0;
        for (const char digit : text.substr(int(is_negative))) value = value * 10 + (digit - '0');
        return Term::small(is_negative ? -value : value);
    }

    Result make_float(std::string_view text) {
        const std::optional<double> value = float_from_text(text);
        return value ? heap_.make_float(*value) : decline();
    }

    /// After the opening quote.
    Result read_string(bool is_key) {
        const std::string_view plain = take_plain();
        if (!take('"')) return read_escaped(plain);
        const auto make = [&] {
            return make_sub_bitstring(heap_, source_, Word(plain.data() - start_) * 8,
                                      Word{plain.size()} * 8);
        };
        if (!is_key || plain.size() > HeapBits::kMaxBits / 8) return make();
        std::size_t hash = 0;
        for (const char byte : plain) hash = hash * 31 + std::uint8_t(byte);
        Term &known = keys_[hash % kRememberedKeys];
        if (!known.is_boxed() || text_of(known) != plain) known = make();
        return known;
    }

    static std::string_view text_of(Term key) {
        const BitSpan bits = Bitstring(key).bits();
        return {reinterpret_cast<const char *>(bits.data), std::size_t(bits.size / 8)};
    }

    std::string_view take_plain() {
        const char *const first = std::exchange(next_, skip_plain_json(next_, end_));
        return {first, next_};
    }

    Result read_escaped(std::string_view plain) {
        for (unescaped_ = plain; take('\\'); unescaped_ += take_plain()) {
            if (take('u')) {
                std::int64_t code = read_hex();
                if (is_high_surrogate(code) && take("\\u")) code = join_surrogates(code, read_hex());
                if (!is_code_point(code)) return decline();
                append_utf8(unescaped_, code);
            } else {
                const std::size_t index = kJsonEscapeLetters.find(peek());
                if (index == std::string_view::npos) return decline();
                unescaped_ += kJsonEscaped[index];
                ++next_;
            }
        }
        return take('"') ? make_binary(heap_, unescaped_) : decline();
    }

    /// Negative unless four digits follow.
    std::int64_t read_hex() {
        std::int64_t value = 0;
        for (int count = 0; count < 4; ++count, ++next_) {
            const unsigned digit = digit_value(std::uint8_t(peek()));
            if (digit >= 16) return -1;
            value = value * 16 + digit;
        }
        return value;
    }

    Term close() {
        const Container container = open_.pop();
        const std::span<Term> items(items_.data() + container.first, items_.size() - container.first);
        items_.truncate(container.first);
        return container.closer == ']' ? heap_.make_list(items) : make_object(items).value();
    }

    /// Of equal keys the first wins.
    Term map_of(std::span<Term> items) {
        for (std::size_t low = 0, high = items.size(); low + 2 < high; low += 2, high -= 2) {
            std::swap(items[low], items[high - 2]);
            std::swap(items[low + 1], items[high - 1]);
        }
        return make_map(heap_, items);
    }

    Result make_object(std::span<Term> items) {
        if (items.empty() || items.size() > 2 * FlatMap::kMaxSize || open_.empty()) return map_of(items);
        Shape &shape = shapes_[(items[0].word() / sizeof(Word) + items.size() / 2) % kRememberedShapes];
        bool is_known = Tuple::has_arity(shape.items, items.size());
        for (std::size_t index = 0; is_known && index < items.size(); index += 2)
            is_known = Tuple(shape.items)[index] == items[index];
        if (!is_known) {
            shape.items = TRY(heap_.make_tuple(items));
            for (std::size_t index = 1; index < items.size(); index += 2)
                items[index] = Term::small(std::int64_t(index));
            shape.places = TRY(map_of(items));
            items = Tuple(shape.items).elements();
        }
        const FlatMap places(shape.places);
        const Term object = TRY(heap_.try_object(Kind::flat_map, 1 + places.size()));
        Term *field = object.fields();
        *field = places.keys();
        for (const Term place : places.values()) *++field = items[place.small_value()];
        return object;
    }

    Heap &heap_;
    Term null_;
    Bitstring source_;
    const char *start_;
    const char *next_;
    const char *end_;
    WorkStack<Term, 128> items_;
    WorkStack<Container> open_;
    std::string unescaped_;
    Term keys_[kRememberedKeys]{};
    Shape shapes_[kRememberedShapes]{};
};

Result read_all(Heap &heap, Bytes source, Term null) {
    if (source.size() > kMostBytes) return decline();
    charge_work(source.size());
    return JsonReader(heap, source, null).read();
}

Result decode(Heap &heap, Bytes source) { return read_all(heap, source, "null"_atom); }

Result decode_with(Heap &heap, Bytes source, Term accumulator, Map decoders) {
    const Term null = decoders.size() == 0 ? "null"_atom : map_find(decoders, "null"_atom);
    if (decoders.size() > 1 || null.is_none()) return decline();
    return heap.tuple(TRY(read_all(heap, source, null)), accumulator, make_binary(heap, ""));
}

}  // namespace

BuiltinTable json_decoding_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<decode>("decode"),
                                                accelerator<decode_with>("decode")};
    return kEntries;
}

}  // namespace clause::accelerators
