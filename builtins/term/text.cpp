// Pids, ports, references and funs to and from text, and the printing that bypasses the I/O system.
#include <algorithm>
#include <utility>

#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/host/host.hpp"
#include "core/term/identity.hpp"
#include "core/term/print.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

template <bool (Term::*kTest)() const>
Result printed(Heap &heap, Term term) {
    return (term.*kTest)() ? heap.make_string(print_term(term)) : badarg();
}

/// The numbers in a text of the form <0.N.N> that follows a prefix. The 0 stands for this node.
class DottedNumbers {
  public:
    DottedNumbers(Term text, std::string_view prefix) : rest_(text) {
        if (!skip(prefix) || !skip("<0")) return;
        std::size_t count = 0;
        while (count < std::size(numbers_) && skip(".")) {
            if (!read_number(numbers_[count++])) return;
        }
        if (skip(">") && rest_.is_nil()) count_ = count;
    }

    /// Empty if the text has another form.
    std::span<const Word> numbers() const { return {numbers_, count_}; }

  private:
    bool skip(std::string_view expected) {
        for (const char character : expected) {
            if (!rest_.is_cons() || rest_.head() != Term::small(character)) return false;
            rest_ = rest_.tail();
        }
        return true;
    }
    bool read_number(Word &number) {
        const Term start = rest_;
        for (; rest_.is_cons() && rest_.head().is_small(); rest_ = rest_.tail()) {
            const Word digit = rest_.head().small_value() - '0';
            if (digit > 9) break;
            if (number > (UINT64_MAX - digit) / 10) return false;
            number = number * 10 + digit;
        }
        return rest_ != start;
    }

    Term rest_;
    Word numbers_[Identity::kMaxIdentifiers] = {};
    std::size_t count_ = 0;
};

bool fit_identifiers(std::span<const Word> numbers) {
    return std::ranges::all_of(numbers, std::in_range<std::uint32_t, Word>);
}

Result list_to_pid(Heap &heap, Term text) {
    const DottedNumbers parsed(text, "");
    if (parsed.numbers().size() != 2 || !fit_identifiers(parsed.numbers())) return badarg();
    Identity identity{Identity::Type::pid};
    for (const Word number : parsed.numbers()) identity.add(number);
    const Term pid = make_identified(heap, identity);
    return pid.is_local_pid() ? pid : badarg();
}

Result list_to_port(Heap &heap, Term text) {
    const DottedNumbers parsed(text, "#Port");
    if (parsed.numbers().size() != 1) return badarg();
    Identity identity{Identity::Type::port};
    identity.add_halves(parsed.numbers()[0]);
    const Term port = make_identified(heap, identity);
    return port.is_local_port() ? port : badarg();
}

Result list_to_ref(Heap &heap, Term text) {
    const DottedNumbers parsed(text, "#Ref");
    const std::span<const Word> numbers = parsed.numbers();
    if ((numbers.size() != 3 && numbers.size() != Identity::kMaxIdentifiers) || !fit_identifiers(numbers) ||
        numbers.back() >> Identity::kFirstReferenceBits != 0) {
        return badarg();
    }
    Identity identity{Identity::Type::reference};
    for (std::size_t index = numbers.size(); index-- > 0;) identity.add(numbers[index]);
    return make_identified(heap, identity);
}

Result term_to_string(Heap &heap, Term term, Term limit) {
    const bool is_limited = limit != "undefined"_atom;
    if (is_limited && (!limit.is_small() || limit.small_value() <= 0)) return badarg();
    const std::size_t most = is_limited ? std::min<Word>(limit.small_value(), SIZE_MAX) : SIZE_MAX;
    std::string text = print_term(term, most);
    charge_work(text.size());
    if (text.size() > most) text.replace(most, text.npos, "... ");
    return heap.make_string(text);
}

bool display(Term term) {
    const std::string text = print_term(term) + "\r\n";
    charge_work(text.size());
    if (!machine.out_of_memory) host().print(kStandardOutput, text);
    return true;
}

std::optional<std::string> text_of(Term string) {
    std::string text;
    for (; string.is_cons(); string = string.tail()) {
        if (!string.head().is_small() || !is_code_point(string.head().small_value())) return std::nullopt;
        append_utf8(text, string.head().small_value());
    }
    return string.is_nil() ? std::optional(text) : std::nullopt;
}

Result display_string(Context &context, Atom device, Term string) {
    const std::optional<Bytes> bytes = bytes_of(context.heap, string);
    const std::optional<std::string> encoded = text_of(bytes ? Term::nil() : string);
    if (!encoded) return badarg();
    const std::string_view text = bytes ? bytes->text() : *encoded;
    // OTP types into the terminal for `stdin`, which no host can.
    if (device == "stdin"_atom) return context.badarg_because("enotsup"_atom);
    if (device != "stdout"_atom && device != "stderr"_atom) return badarg();
    charge_work(text.size());
    host().print(device == "stdout"_atom ? kStandardOutput : kStandardError, text);
    return Term::boolean(true);
}

}  // namespace

BuiltinTable term_text_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<printed<&Term::is_pid>>("erlang", "pid_to_list"),
        bif<printed<&Term::is_port>>("erlang", "port_to_list"),
        bif<printed<&Term::is_reference>>("erlang", "ref_to_list"),
        bif<printed<&Term::is_fun>>("erlang", "fun_to_list"),
        bif<list_to_pid>("erlang", "list_to_pid"),
        bif<list_to_port>("erlang", "list_to_port"),
        bif<list_to_ref>("erlang", "list_to_ref"),
        bif<term_to_string>("erts_internal", "term_to_string"),
        bif<display>("erlang", "display"),
        bif<display_string>("erlang", "display_string"),
    };
    return kEntries;
}

}  // namespace clause
