// An open shared object.
#pragma once

#include <string>
#include <utility>

namespace clause {

class SharedLibrary {
  public:
    SharedLibrary() = default;
    /// `path` lacks its extension.
    explicit SharedLibrary(const std::string &path);
    SharedLibrary(SharedLibrary &&other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    ~SharedLibrary();

    explicit operator bool() const { return handle_ != nullptr; }
    /// Null if there is none.
    void *find(const char *symbol) const;
    /// Why this thread has just failed to open a library or to find a symbol.
    static std::string last_error();

  private:
    void *handle_ = nullptr;
};

}  // namespace clause
