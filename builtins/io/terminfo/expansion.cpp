#include "builtins/io/terminfo/expansion.hpp"

#include <cstdio>
#include <vector>

namespace clause::terminfo {
namespace {

/// In 64 bits no operation on two numbers overflows.
std::optional<std::int64_t> operate(char operation, std::int64_t left, std::int64_t right) {
    // clang-format off
    switch (operation) {
        case '+': return left + right;
        case '-': return left - right;
        case '*': return left * right;
        case '/': return right == 0 ? 0 : left / right;
        case 'm': return right == 0 ? 0 : left % right;
        case '&': return left & right;
        case '|': return left | right;
        case '^': return left ^ right;
        case '=': return left == right;
        case '<': return left < right;
        case '>': return left > right;
        case 'A': return left != 0 && right != 0;
        case 'O': return left != 0 || right != 0;
        default: return std::nullopt;
    }
    // clang-format on
}

class Expansion {
  public:
    Expansion(std::string_view text, Parameters parameters)
        : rest_(text), parameters_(parameters), takes_in_order_(!text.contains("%p")) {}

    std::optional<std::string> run() {
        while (!rest_.empty()) {
            const char character = take();
            if (character != '%') {
                output_ += character;
            } else if (!obey()) {
                return std::nullopt;
            }
        }
        return output_;
    }

  private:
    char take() {
        const char character = rest_.empty() ? '\0' : rest_.front();
        rest_.remove_prefix(rest_.empty() ? 0 : 1);
        return character;
    }
    std::string_view take_all_of(std::string_view characters) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void push(std::int64_t value) { stack_.push_back(std::int32_t(value)); }
    std::int32_t pop() {
        if (stack_.empty()) return takes_in_order_ ? parameter(next_parameter_++) : 0;
        const std::int32_t value = stack_.back();
        stack_.pop_back();
        return value;
    }
    std::int32_t parameter(std::size_t index) const {
        return index < parameters_.size() ? parameters_[index] : 0;
    }
    std::int32_t &variable() { return variables_[std::uint8_t(take()) % variables_.size()]; }

    /// Acts on what follows a %.
    bool obey() {
        const bool has_colon = rest_.starts_with(':');
        if (has_colon) take();
        const std::string style =
            std::string(take_all_of(has_colon ? "+-# " : "# ")).append(take_all_of(".0123456789"));
        const char command = take();
        // clang-format off
        switch (command) {
            case 's': case 'l': return false;
            case 'd': case 'o': case 'x': case 'X': print("%" + style + command); break;
            case '%': output_ += '%'; break;
            case 'c': print_character(char(pop())); break;
            case 'p': push(parameter(take() - '1')); break;
            case 'P': variable() = pop(); break;
            case 'g': push(variable()); break;
            case '\'': push(std::uint8_t(take())); take(); break;
            case '{': push(take_constant()); take(); break;
            case '!': push(pop() == 0 ? 1 : 0); break;
            case '~': push(~pop()); break;
            case 'i': count_from_one(); break;
            case 't': if (pop() == 0) skip_branch("e;"); break;
            case 'e': skip_branch(";"); break;
            default: combine(command);
        }
        // clang-format on
        return true;
    }

    void print(const std::string &format) {
        char text[64] = {};
        (void)std::snprintf(text, sizeof text, format.c_str(), pop());
        output_ += text;
    }
    /// A NUL could be dropped on the way.
    void print_character(char character) { output_ += character == '\0' ? '\x80' : character; }

    std::uint32_t take_constant() {
        std::uint32_t value = 0;
        for (const char digit : take_all_of("0123456789")) value = 10 * value + (digit - '0');
        return value;
    }

    void count_from_one() {
        for (const std::size_t index : {0, 1}) parameters_[index] = std::int32_t(parameters_[index] + 1LL);
    }

    /// Goes past the next of `ends` that belongs to the same condition.
    void skip_branch(std::string_view ends) {
        for (int depth = 0; !rest_.empty();) {
            if (take() != '%') continue;
            const char command = take();
            if (depth == 0 && ends.contains(command)) return;
            if (command == '?') ++depth;
            if (command == ';') --depth;
        }
    }

    /// What is no operation, such as the marks around a condition, does nothing.
    void combine(char operation) {
        if (!operate(operation, 0, 0)) return;
        const std::int32_t right = pop();
        push(operate(operation, pop(), right).value_or(0));
    }

    std::string_view rest_;
    Parameters parameters_;
    /// As in termcap, where nothing is pushed.
    bool takes_in_order_;
    std::size_t next_parameter_ = 0;
    std::vector<std::int32_t> stack_;
    std::array<std::int32_t, 128> variables_{};
    std::string output_;
};

}  // namespace

std::optional<std::string> expand(std::string_view text, Parameters parameters) {
    return Expansion(text, parameters).run();
}

std::string without_delays(std::string_view text) {
    std::string kept;
    while (!text.empty()) {
        const std::size_t end = text.starts_with("$<") ? text.find_first_not_of("0123456789.*/", 2) : 0;
        const bool is_delay = end > 2 && end < text.size() && text[end] == '>';
        if (!is_delay) kept += text.front();
        text.remove_prefix(is_delay ? end + 1 : 1);
    }
    return kept;
}

}  // namespace clause::terminfo
