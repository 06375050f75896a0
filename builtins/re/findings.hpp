// The captures of a global search. They wait outside every heap as plain positions, so the search can move to
// the blocking pool and back, and the result is built from its end, in portions and with no reversal.
#pragma once

#include "builtins/re/captures.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {

class Findings : public ResourceOf<Findings> {
  public:
    explicit Findings(CaptureType type) : type_(type) {}
    ~Findings() override;

    /// False if memory ran out.
    [[nodiscard]] bool add(Captures &captures, RegexMatch match);

    /// Ends a builtin with {match, Lists}. `handle` is this resource, and `later` what earlier portions
    /// built.
    static Result report(Context &context, Term handle, Bytes subject, Term later);

  private:
    CaptureType type_;
    /// The captures of each match, followed by an entry whose size is their number.
    Part *parts_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace clause
