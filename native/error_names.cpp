#include "native/error_names.hpp"

#include <cerrno>

#include "core/host/host_error.hpp"

namespace clause {

// clang-format off
#define CLAUSE_OTHER_ERRORS(X) \
    X(esrch, ESRCH) X(eintr, EINTR) X(e2big, E2BIG) X(enoexec, ENOEXEC) X(echild, ECHILD) \
    X(efault, EFAULT) X(enotblk, ENOTBLK) X(edom, EDOM) X(erange, ERANGE) X(edeadlk, EDEADLK) \
    X(enolck, ENOLCK) X(enosys, ENOSYS) X(enomsg, ENOMSG) X(eidrm, EIDRM) X(echrng, ECHRNG) \
    X(el2nsync, EL2NSYNC) X(el3hlt, EL3HLT) X(el3rst, EL3RST) X(elnrng, ELNRNG) X(eunatch, EUNATCH) \
    X(enocsi, ENOCSI) X(el2hlt, EL2HLT) X(ebade, EBADE) X(ebadr, EBADR) X(exfull, EXFULL) \
    X(enoano, ENOANO) X(ebadrqc, EBADRQC) X(ebadslt, EBADSLT) X(ebfont, EBFONT) X(enostr, ENOSTR) \
    X(enodata, ENODATA) X(etime, ETIME) X(enosr, ENOSR) X(enonet, ENONET) X(enopkg, ENOPKG) \
    X(eremote, EREMOTE) X(enolink, ENOLINK) X(eadv, EADV) X(esrmnt, ESRMNT) X(ecomm, ECOMM) \
    X(eproto, EPROTO) X(emultihop, EMULTIHOP) X(edotdot, EDOTDOT) X(ebadmsg, EBADMSG) \
    X(enotuniq, ENOTUNIQ) X(ebadfd, EBADFD) X(eremchg, EREMCHG) X(elibacc, ELIBACC) X(elibbad, ELIBBAD) \
    X(elibscn, ELIBSCN) X(elibmax, ELIBMAX) X(elibexec, ELIBEXEC) X(erestart, ERESTART) \
    X(estrpipe, ESTRPIPE) X(eusers, EUSERS) X(enotsock, ENOTSOCK) X(edestaddrreq, EDESTADDRREQ) \
    X(emsgsize, EMSGSIZE) X(eprototype, EPROTOTYPE) X(enoprotoopt, ENOPROTOOPT) \
    X(eprotonosupport, EPROTONOSUPPORT) X(esocktnosupport, ESOCKTNOSUPPORT) X(epfnosupport, EPFNOSUPPORT) \
    X(eafnosupport, EAFNOSUPPORT) X(eaddrinuse, EADDRINUSE) X(eaddrnotavail, EADDRNOTAVAIL) \
    X(enetdown, ENETDOWN) X(enetunreach, ENETUNREACH) X(enetreset, ENETRESET) \
    X(econnaborted, ECONNABORTED) X(enobufs, ENOBUFS) X(eisconn, EISCONN) X(enotconn, ENOTCONN) \
    X(eshutdown, ESHUTDOWN) X(etoomanyrefs, ETOOMANYREFS) X(econnrefused, ECONNREFUSED) \
    X(ehostdown, EHOSTDOWN) X(ehostunreach, EHOSTUNREACH) X(ealready, EALREADY) \
    X(einprogress, EINPROGRESS) X(euclean, EUCLEAN) X(enotnam, ENOTNAM) X(enavail, ENAVAIL) \
    X(eisnam, EISNAM) X(eremoteio, EREMOTEIO) X(enomedium, ENOMEDIUM) X(emediumtype, EMEDIUMTYPE) \
    X(ecanceled, ECANCELED) X(enokey, ENOKEY) X(ekeyexpired, EKEYEXPIRED) X(ekeyrevoked, EKEYREVOKED) \
    X(ekeyrejected, EKEYREJECTED) X(eownerdead, EOWNERDEAD) X(enotrecoverable, ENOTRECOVERABLE) \
    X(erfkill, ERFKILL)
// clang-format on

const char *name_of_error(int number) {
    switch (number) {
#define CLAUSE_CASE(name, posix_name) \
    case posix_name:                  \
        return #name;
        CLAUSE_HOST_ERRORS(CLAUSE_CASE)
        CLAUSE_OTHER_ERRORS(CLAUSE_CASE)
#undef CLAUSE_CASE
        default:
            return "unknown";
    }
}

}  // namespace clause
