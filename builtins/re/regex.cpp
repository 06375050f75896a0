#include "builtins/re/regex.hpp"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "builtins/binary/characters.hpp"
#include "builtins/re/compile_errors.hpp"
#include "core/interpreter/machine.hpp"
#include "core/memory/heap.hpp"

namespace clause {
namespace {

constexpr std::size_t kCacheSize = 512;
constexpr std::size_t kLongestCachedSource = 1024;
/// PCRE2 compiles by recursion, and a WebAssembly engine has little stack.
constexpr std::uint32_t kDeepestNesting = kIsWasm ? 500 : 10'000;
/// So much of a long subject may settle the outcome, as it does for a lexer.
constexpr std::size_t kWindow = 4 << 10;

Mutex cache_mutex;
/// Each entry holds a reference.
Regex *cache[kCacheSize];

std::string_view text_of(Regex::Text bytes) {
    return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

std::size_t code_size(const pcre2_code *code) {
    std::size_t size = 0;
    pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
    return size;
}

}  // namespace

Regex::Regex(pcre2_code *code, Text source, RegexSyntax syntax)
    : ResourceOf(code_size(code)),
      code_(code),
      syntax_(syntax),
      all_flags_(property(PCRE2_INFO_ALLOPTIONS)),
      groups_(property(PCRE2_INFO_CAPTURECOUNT) + 1),
      has_verbs_(text_of(source).contains("(*")) {
    if (source.size() <= kLongestCachedSource) source_.assign(source.begin(), source.end());
}

Regex::~Regex() {
    pcre2_code_free(translated_.load());
    pcre2_code_free(code_);
}

Result Regex::compile(Heap &heap, Text source, RegexSyntax syntax) {
    const bool is_cached = source.size() <= kLongestCachedSource;
    Regex *&entry = cache[XXH32(source.data(), source.size(), syntax.flags) % kCacheSize];
    if (is_cached) {
        const Lock lock(cache_mutex);
        if (entry != nullptr && entry->syntax_ == syntax && std::ranges::equal(entry->source_, source)) {
            entry->retain();
            return heap.adopt_resource(*entry);
        }
    }

    pcre2_compile_context *settings = pcre2_compile_context_create(nullptr);
    if (settings == nullptr) return system_limit();
    pcre2_set_parens_nest_limit(settings, kDeepestNesting);
    if (syntax.newline != 0) pcre2_set_newline(settings, syntax.newline);
    if (syntax.line_break != 0) pcre2_set_bsr(settings, syntax.line_break);
    int error = 0;
    PCRE2_SIZE position = 0;
    pcre2_code *code = pcre2_compile(source.data(), source.size(), syntax.flags, &error, &position, settings);
    pcre2_compile_context_free(settings);
    charge_reductions(source.size());
    if (code == nullptr)
        return describe_compile_error(heap, text_of(source), syntax.is_unicode(), error, position);

    auto *regex = new Regex(code, source, syntax);
    if (is_cached) {
        regex->retain();
        const Lock lock(cache_mutex);
        if (Regex *evicted = std::exchange(entry, regex); evicted != nullptr) evicted->release();
    }
    return heap.adopt_resource(*regex);
}

std::uint32_t Regex::property(std::uint32_t which) const {
    std::uint32_t value = 0;
    pcre2_pattern_info(code_, which, &value);
    return value;
}

bool Regex::takes_crlf_as_newline() const {
    const std::uint32_t newline = property(PCRE2_INFO_NEWLINE);
    return newline == PCRE2_NEWLINE_CRLF || newline == PCRE2_NEWLINE_ANYCRLF || newline == PCRE2_NEWLINE_ANY;
}

Regex::GroupName Regex::name_at(std::size_t index) const {
    PCRE2_SPTR table = nullptr;
    pcre2_pattern_info(code_, PCRE2_INFO_NAMETABLE, static_cast<void *>(&table));
    const PCRE2_SPTR entry = table + index * property(PCRE2_INFO_NAMEENTRYSIZE);
    return {reinterpret_cast<const char *>(entry + 2), unsigned(entry[0] << 8 | entry[1])};
}

/// Null until interpreting has cost about what translating does, and for good if PCRE2 cannot translate.
const pcre2_code *Regex::machine_code(std::size_t work) {
    constexpr std::uint64_t kWorkOfTranslating = 1 << 14;
    if (work_.load() >= kWorkOfTranslating) return translated_.load();
    const std::uint64_t total = work_.add(work);
    if (total < kWorkOfTranslating || total - work >= kWorkOfTranslating) return nullptr;
    pcre2_code *copy = pcre2_code_copy(code_);
    if (pcre2_jit_compile(copy, PCRE2_JIT_COMPLETE) != 0) {
        pcre2_code_free(copy);
        return nullptr;
    }
    translated_.store(copy);
    return copy;
}

std::optional<Matching> Regex::for_machine_code(Text subject, const MatchRequest &request,
                                                bool must_be_quick) {
    constexpr std::size_t kWorkOfStarting = 32;
    constexpr std::uint32_t kFewSteps = 1 << 17;
    constexpr std::uint32_t kQuickStepsInAll = 1 << 22;
    if (kIsWasm || request.watches_limits || has_verbs_ || (request.flags & PCRE2_ANCHORED) != 0)
        return std::nullopt;
    const std::size_t rest = subject.size() - request.offset;
    Matching matching{machine_code(kWorkOfStarting + rest), groups_, subject, request};
    if (matching.code == nullptr) return std::nullopt;
    // A limit holds for each starting position, so the steps are shared out among them.
    const std::uint32_t positions = is_anchored(request) ? 1 : (rest > kShortSubject ? kWindow : rest) + 1;
    matching.request.match_limit =
        must_be_quick ? std::min(kFewSteps, kQuickStepsInAll / positions) : kFewSteps;
    return matching;
}

// A partial match in a window tells whether the outcome depends on what lies beyond.
bool Regex::may_read_much(Text subject, const MatchRequest &request) const {
    if (subject.size() - request.offset <= kShortSubject) return false;
    const std::size_t end = request.offset + kWindow;
    Matching trial = for_interpreter(
        subject.first(reads_utf8() ? next_character_start(text_of(subject), end) : end), request);
    trial.request.flags |= PCRE2_PARTIAL_HARD;
    std::int64_t units = 1 << 18;
    const int status = trial.interpret(units).status;
    return status < 0 && (status != PCRE2_ERROR_NOMATCH || !is_anchored(request));
}

}  // namespace clause
