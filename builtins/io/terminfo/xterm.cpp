#include "builtins/io/terminfo/xterm.hpp"

#include <algorithm>

#include "core/support/text.hpp"

namespace clause::terminfo {
namespace {

/// Each word is name=text, with ^ for the escape character.
constexpr std::string_view kTexts =
    // The cursor
    "cr=\r ht=\t cub1=\b cud1=\n cuf1=^[C cuu1=^[A cub=^[%p1%dD cud=^[%p1%dB cuf=^[%p1%dC cuu=^[%p1%dA "
    "home=^[H cup=^[%i%p1%d;%p2%dH hpa=^[%i%p1%dG vpa=^[%i%p1%dd sc=^7 rc=^8 nel=^E u7=^[6n u9=^[c "
    "civis=^[?25l cnorm=^[?12l^[?25h cvvis=^[?12;25h cbt=^[Z hts=^H tbc=^[3g "
    // Erasing, inserting and scrolling
    "clear=^[H^[2J ed=^[J el=^[K el1=^[1K ech=^[%p1%dX dch1=^[P dch=^[%p1%dP dl1=^[M dl=^[%p1%dM "
    "ich=^[%p1%d@ il1=^[L il=^[%p1%dL ind=\n ri=^M indn=^[%p1%dS rin=^[%p1%dT csr=^[%i%p1%d;%p2%dr "
    // Modes
    "bel=\a smcup=^[?1049h^[22;0;0t rmcup=^[?1049l^[23;0;0t smkx=^[?1h^= rmkx=^[?1l^> smacs=^(0 rmacs=^(B "
    "smam=^[?7h rmam=^[?7l smir=^[4h rmir=^[4l "
    // Styles and colours
    "sgr0=^(B^[m bold=^[1m dim=^[2m sitm=^[3m ritm=^[23m smul=^[4m rmul=^[24m blink=^[5m rev=^[7m "
    "smso=^[7m rmso=^[27m invis=^[8m smxx=^[9m rmxx=^[29m op=^[39;49m "
    "setaf=^[%?%p1%{8}%<%t3%p1%d%e%p1%{16}%<%t9%p1%{8}%-%d%e38;5;%p1%d%;m "
    "setab=^[%?%p1%{8}%<%t4%p1%d%e%p1%{16}%<%t10%p1%{8}%-%d%e48;5;%p1%d%;m "
    // What keys send
    "kcuu1=^OA kcud1=^OB kcuf1=^OC kcub1=^OD khome=^OH kend=^OF kich1=^[2~ kdch1=^[3~ kpp=^[5~ knp=^[6~ "
    "kbs=\x7F kcbt=^[Z kf1=^OP kf2=^OQ kf3=^OR kf4=^OS kf5=^[15~ kf6=^[17~ kf7=^[18~ kf8=^[19~ kf9=^[20~ "
    "kf10=^[21~ kf11=^[23~ kf12=^[24~";

}  // namespace

Description describe_xterm() {
    Description description = {{Type::number, "cols", 80},
                               {Type::number, "lines", 24},
                               {Type::number, "it", 8},
                               {Type::number, "colors", 256},
                               {Type::number, "pairs", 65536}};
    for (const char *flag : {"am", "bce", "km", "mir", "msgr", "npc", "xenl"})
        description.push_back({Type::flag, flag, 1});
    for (const std::string_view word : split(kTexts, ' ')) {
        const std::size_t equals = word.find('=');
        std::string text(word.substr(equals + 1));
        std::ranges::replace(text, '^', '\x1B');
        description.push_back({Type::text, std::string(word.substr(0, equals)), 0, text});
    }
    return description;
}

}  // namespace clause::terminfo
