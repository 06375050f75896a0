#include "native/abi/shared_library.hpp"

#include <dlfcn.h>

#include "native/abi/abi.hpp"

namespace clause {
namespace {

using ErrorHandler = void (*)(void *argument, const char *text);

void *reported(void *result, ErrorHandler handler, void *argument) {
    if (result == nullptr && handler != nullptr) handler(argument, SharedLibrary::last_error().c_str());
    return result;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string &path)
    : handle_(enif_dlopen(path.c_str(), nullptr, nullptr)) {}

SharedLibrary::~SharedLibrary() {
    if (handle_ != nullptr) dlclose(handle_);
}

void *SharedLibrary::find(const char *symbol) const { return dlsym(handle_, symbol); }

std::string SharedLibrary::last_error() {
    const char *text = dlerror();
    return text != nullptr ? text : "unknown error";
}

extern "C" {

void *enif_dlopen(const char *path, ErrorHandler handler, void *argument) {
    return reported(dlopen((std::string(path) + ".so").c_str(), RTLD_NOW), handler, argument);
}

void *enif_dlsym(void *handle, const char *symbol, ErrorHandler handler, void *argument) {
    return reported(dlsym(handle, symbol), handler, argument);
}

void *driver_dl_open(char *path) { return dlopen(path, RTLD_NOW); }
void *driver_dl_sym(void *handle, char *symbol) { return dlsym(handle, symbol); }
int driver_dl_close(void *handle) { return dlclose(handle); }
char *driver_dl_error() { return dlerror(); }

}  // extern "C"

}  // namespace clause
