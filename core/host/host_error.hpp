// How a host says that something failed. The numbers are ours, so they are the same on every target.
#pragma once

#include <cstdint>

namespace clause {

// clang-format off
/// X(name in Erlang, name in <errno.h>). The first is number 1. Add only at the end: js/ has the numbers.
#define CLAUSE_HOST_ERRORS(X) \
    X(eperm, EPERM) X(enoent, ENOENT) X(eio, EIO) X(enxio, ENXIO) X(ebadf, EBADF) X(eagain, EAGAIN) \
    X(enomem, ENOMEM) X(eacces, EACCES) X(ebusy, EBUSY) X(eexist, EEXIST) X(exdev, EXDEV) \
    X(enodev, ENODEV) X(enotdir, ENOTDIR) X(eisdir, EISDIR) X(einval, EINVAL) X(enfile, ENFILE) \
    X(emfile, EMFILE) X(enotty, ENOTTY) X(etxtbsy, ETXTBSY) X(efbig, EFBIG) X(enospc, ENOSPC) \
    X(espipe, ESPIPE) X(erofs, EROFS) X(emlink, EMLINK) X(epipe, EPIPE) X(enametoolong, ENAMETOOLONG) \
    X(enotempty, ENOTEMPTY) X(eloop, ELOOP) X(eoverflow, EOVERFLOW) X(enotsup, ENOTSUP) X(edquot, EDQUOT) \
    X(estale, ESTALE) X(eilseq, EILSEQ) X(econnreset, ECONNRESET) X(etimedout, ETIMEDOUT)
// clang-format on

enum class HostError : std::uint8_t {
    none,
#define CLAUSE_ENUMERATOR(name, posix_name) name,
    CLAUSE_HOST_ERRORS(CLAUSE_ENUMERATOR)
#undef CLAUSE_ENUMERATOR
};

/// As in "enoent".
const char *name_of(HostError error);

/// A number that is not negative, or an error.
class [[nodiscard]] Outcome {
  public:
    // NOLINTBEGIN(*-explicit-constructor)
    /// A negative `value` is a HostError negated.
    constexpr Outcome(std::int64_t value) : value_(value) {}
    constexpr Outcome(HostError error) : value_(-std::int64_t(error)) {}
    // NOLINTEND(*-explicit-constructor)

    constexpr bool failed() const { return value_ < 0; }
    constexpr std::int64_t value() const { return value_; }
    constexpr HostError error() const { return failed() ? HostError(-value_) : HostError::none; }

  private:
    std::int64_t value_;
};

}  // namespace clause
